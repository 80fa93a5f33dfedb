/** Notices conversations that were filed under the wrong task id, as happens when files are merged or edited. */
import { canonical } from '../../../src/util/json.js';
import type { Task } from '../../../src/records/task.js';
import type { Simulation } from './format.js';

/** Words that mix letters and digits, such as user ids, booking codes and e-mail names, but not `10am` or `25th`. */
function identifiersIn(text: string): string[] {
  const words = text.toLowerCase().match(/\w{6,}/g) ?? [];
  return words.filter((word) => /[a-z]/.test(word) && /\d/.test(word));
}

const signatureOf = (actions: readonly { name: string; arguments: unknown }[]): string =>
  canonical(actions.map((action) => canonical([action.name, action.arguments])).sort());

/**
 * A conversation does not fit when tau2 checked it against other actions than its task's, or when the user
 * gives identifiers from another task's scenario and none from their own.
 */
export function makeFitTest(tasks: readonly Task[]): (simulation: Simulation, task: Task) => boolean {
  const own = new Map(tasks.map(({ id, scenario }) => [id, new Set(identifiersIn(scenario))]));
  const anyones = new Set([...own.values()].flatMap((identifiers) => [...identifiers]));
  return ({ messages, reward_info: rewardInfo }, task) => {
    const checked = rewardInfo?.action_checks?.map(({ action }) => action) ?? [];
    if (checked.length > 0 && signatureOf(checked) !== signatureOf(task.expected)) return false;
    const said = (messages ?? []).flatMap(({ role, content }) =>
      role === 'user' ? identifiersIn(content ?? '') : [],
    );
    const mine = own.get(task.id) ?? new Set();
    return mine.size === 0 || said.some((word) => mine.has(word)) || !said.some((word) => anyones.has(word));
  };
}
