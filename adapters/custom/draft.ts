/** A new task from an episode, for its author to edit. */
import { dump } from 'js-yaml';
import { type Episode, isPass } from '../../src/records/episode.js';
import type { Task } from '../../src/records/task.js';
import { agentCallsOf } from '../../src/records/transcript.js';
import { isObject } from '../../src/util/json.js';
import { clip, printable } from '../../src/util/text.js';
import { tau2TaskSchema } from '../tau2/data/task.js';
import type { SuiteTask } from './define.js';

export interface TaskDraft {
  task: SuiteTask;
  /** The task as an item of a YAML list, under comments, so that it can be appended to a task file. */
  yaml: string;
}

/** `origin` says which episode this is, as a phrase. */
export function draftTask(
  original: Task,
  episode: Episode,
  writeTools: readonly string[],
  origin: string,
): TaskDraft {
  const writes = agentCallsOf(episode.transcript).filter(({ name }) => writeTools.includes(name));
  const made = writes.filter(({ result }) => result?.error === false);
  const assertions = tau2TaskSchema.safeParse(original.source).data?.evaluation_criteria?.nl_assertions ?? [];
  const task: SuiteTask = {
    id: `${original.id.replaceAll(',', '-')}-draft`,
    scenario: original.scenario,
    actions: made.map(({ name, arguments: args }) => ({ name, arguments: isObject(args) ? args : {} })),
    communicate: original.communicate,
    ...(assertions.length > 0 && { nl_assertions: assertions }),
    ...(original.family !== null && { family: original.family }),
    ...(original.heldout && { split: 'heldout' }),
  };
  const comments = [
    `Drafted from ${origin}, which ${isPass(episode.reward) ? 'passed' : 'did not pass'}.`,
    `The actions are the writes that it made${isPass(episode.reward) ? '' : ', so correct them to what it should have done'}.`,
    ...writes
      .filter((call) => !made.includes(call))
      .map((call) => `Left out, as it failed: ${call.name} ${JSON.stringify(call.arguments)}`),
  ];
  const head = comments.map((comment) => `# ${printable(clip(comment, 300))}\n`).join('');
  // The file may lack its last line end, and a comment that touches a value is read as part of it.
  return { task, yaml: `\n${head}${dump([task], { lineWidth: 110, noRefs: true })}` };
}
