/** A model that makes parallel calls with text beside them, on which all loops must be measured alike. */
import type { Episode } from '../records/episode.js';
import type { Task } from '../records/task.js';
import { call, playing, type Script } from './provider.js';
import { bundledTasks } from './runs.js';

/** The steps of its episodes: the user, the calls and their results, twice over, the agent, the user's stop. */
export const STEPS = 7;

/** It looks up two things, then makes all the expected calls at once. Required facts are said only beside those. */
export function playingInParallel(task: Task): Script {
  const others = playing([task]);
  const answers = [
    {
      content: 'One moment.',
      tool_calls: [
        call('list_all_airports', {}, 'call_a'),
        call('calculate', { expression: '1 + 2' }, 'call_b'),
      ],
    },
    {
      content: `For your information: ${task.communicate.join('; ')}.`,
      tool_calls: task.expected.map(({ name, arguments: args }, index) => call(name, args, `call_${index}`)),
    },
  ];
  return (seen) => {
    if (seen.role !== 'agent') return others(seen);
    const results = seen.body.messages.filter(({ role }) => role === 'tool').length;
    return answers[[0, 2].indexOf(results)] ?? { content: 'That is all done.' };
  };
}

/** What must not depend on how the calls arrived. */
export const measuresOf = ({ ending, reward, transcript, spend }: Episode) => ({
  ending,
  reward,
  transcript,
  requests: spend.agent.requests,
});

/** A development task with a write and with something that must be said. */
export async function taskToTell(): Promise<Task> {
  const tasks = await bundledTasks('dev');
  return tasks.find(
    ({ communicate, expected }) =>
      communicate.length > 0 && expected.some(({ name }) => /^(update|book|cancel)/.test(name)),
  )!;
}
