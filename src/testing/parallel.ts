/** A model that makes parallel calls with text beside them, on which all loops must be measured alike. */
import type { Message } from '../protocol.js';
import type { Episode } from '../records/episode.js';
import type { Task } from '../records/task.js';
import { call, playing, type Script } from './provider.js';
import { bundledTasks } from './runs.js';

/** The steps of its episodes: three messages of the user, two of the agent, and two turns of calls with results. */
export const STEPS = 9;

const USER_LINES = ['Hello, I need help.', 'Yes, go on.', '###STOP###'];

/**
 * It looks up two things, asks the user, and then makes all the expected calls at once. Required facts are said
 * only beside those. It refuses a request that lacks the policy, the tools or any part of the conversation.
 */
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
    { content: 'Shall I go on?' },
    {
      content: `For your information: ${task.communicate.join('; ')}.`,
      tool_calls: task.expected.map(({ name, arguments: args }, index) => call(name, args, `call_${index}`)),
    },
    { content: 'That is all done.' },
  ];
  const histories = ['', 'CRR', 'CRRU', `CRRUC${'R'.repeat(task.expected.length)}`].map(
    (rest) => `SU${rest}`,
  );
  return (seen) => {
    const { messages, tools } = seen.body;
    if (seen.role === 'check') return others(seen);
    if (seen.role === 'user')
      return { content: USER_LINES[messages.filter(({ role }) => role === 'assistant').length] };
    const history = messages.map(letterOf).join('');
    const answer = tools?.length ? answers[histories.indexOf(history)] : undefined;
    return answer ?? { status: 400, error: `Unexpected request: ${history}, with ${tools?.length} tools` };
  };
}

function letterOf(message: Message): string {
  if (message.role === 'assistant') return message.tool_calls ? 'C' : '';
  return { system: 'S', user: 'U', tool: 'R' }[message.role];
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
