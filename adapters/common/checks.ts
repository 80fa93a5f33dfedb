/** The checks that more than one kind of suite makes, and the reward that follows from checks. */
import type { Grade } from '../../src/records/episode.js';
import { unstated } from '../../src/records/match.js';
import type { Task } from '../../src/records/task.js';
import type { Turn } from '../../src/records/transcript.js';
import { counted } from '../../src/util/text.js';

export type Check = Grade['checks'][number];

export function checkOf(name: string, failure: string | null): Check {
  return { name, ok: failure === null, detail: failure };
}

export function communicated(task: Task, transcript: readonly Turn[], failure: string = 'never said'): Check {
  const missing = unstated(task, transcript);
  return checkOf('COMMUNICATE', missing.length > 0 ? `${failure}: ${missing.join('; ')}` : null);
}

export function sameState(differences: number): Check {
  return checkOf('DB', differences > 0 ? `differs in ${counted(differences, 'place')}` : null);
}

export function rewardOf(checks: readonly Check[]): Grade['reward'] {
  const outcomes = checks.map(({ ok }) => ok);
  return outcomes.includes(false) ? 0 : outcomes.includes(null) ? null : 1;
}
