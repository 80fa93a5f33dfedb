/** What `--tasks` means for a suite's named sets. */
import { EmptySetError } from '../../src/records/suite.js';
import { UsageError } from '../../src/util/errors.js';
import { counted, findName } from '../../src/util/text.js';
import type { Task } from '../../src/records/task.js';

const SHOWN_IDS = 12;

/** What is wrong with these tasks as `dev3`. */
export function controlNotes(tasks: readonly Task[], writeTools: readonly string[]): string[] {
  const writes = tasks.some(({ expected }) => expected.some(({ name }) => writeTools.includes(name)));
  const heldout = tasks.filter((task) => task.heldout).map(({ id }) => id);
  const subject =
    heldout.length === 1 ? `Task ${heldout[0]} of dev3 is` : `${counted(heldout.length, 'task')} of dev3 are`;
  return [
    ...(writes ? [] : ['No task of dev3 needs a write, so it cannot show that a loop can change anything.']),
    ...(heldout.length > 0 ? [`${subject} held out: debugging on dev3 spends held-out data.`] : []),
  ];
}

export const CONTROL_TASKS = 3;

/**
 * The named sets of tasks that each name their split, as ids. Any split but `dev3`, `dev` and `heldout` is a set of
 * its own. `pickControl` fills `dev3` when no task names it, given those in `dev`. Only `runnable` tasks are in those two.
 */
export function setsBySplit<T extends { task: Task; split: string }>(
  all: readonly T[],
  pickControl: (dev: readonly T[]) => readonly T[],
  runnable: readonly T[] = all,
): Map<string, string[]> {
  const having = (among: readonly T[], ...splits: string[]): T[] =>
    among.filter(({ split }) => splits.includes(split));
  const [named, dev] = [having(runnable, 'dev3'), having(runnable, 'dev3', 'dev')];
  const sets = new Map<string, readonly T[]>([
    ['dev3', named.length > 0 ? named : pickControl(dev)],
    ['dev', dev],
    ['heldout', having(all, 'heldout')],
    ['full', all],
  ]);
  if (runnable.length < all.length) sets.set('supported', runnable);
  for (const { split } of all) if (!sets.has(split)) sets.set(split, having(all, split));
  return new Map([...sets].map(([name, members]) => [name, members.map(({ task }) => task.id)]));
}

function idChoices(ids: readonly string[]): string {
  if (ids.length > 1 && ids.every((id, index) => id === String(index))) return `0 to ${ids.length - 1}`;
  const more = ids.length > SHOWN_IDS ? ` and ${ids.length - SHOWN_IDS} more` : '';
  return `${ids.slice(0, SHOWN_IDS).join(', ')}${more}`;
}

export interface Catalogue {
  suite: string;
  sets: ReadonlyMap<string, readonly string[]>;
  ids: readonly string[];
  /** Other forms that the suite accepts, for the error message. */
  also?: string;
}

/** The set that `spec` names, or the ids that it lists, each once. */
export function resolveSpec(spec: string, catalogue: Catalogue): { set: string | null; ids: string[] } {
  const { suite, sets, ids, also } = catalogue;
  const refuse = (fact: string, Refusal = UsageError): never => {
    const names = [...sets.keys()].join(', ');
    throw new Refusal(
      `${fact}. Choose a set (${names}), ${also ? `${also}, ` : ''}or ids joined by commas (${idChoices(ids)}).`,
    );
  };
  const set = findName(spec, [...sets.keys()]);
  if (set !== undefined) {
    const members = sets.get(set) ?? [];
    return members.length > 0
      ? { set, ids: [...members] }
      : refuse(`The set ${set} of ${suite} is empty`, EmptySetError);
  }
  const named = spec.split(',').filter((part) => part.trim() !== '');
  if (named.length === 0) refuse('--tasks names no task');
  const found = named.map(
    (id) => findName(id, ids) ?? refuse(`Suite ${suite} has no task or set "${id.trim()}"`),
  );
  return { set: null, ids: [...new Set(found)] };
}
