/** A suite's named sets, from tau2's splits, and what `--tasks` means for them. */
import { EmptySetError } from '../../../src/records/suite.js';
import { UsageError } from '../../../src/util/errors.js';
import { counted, findName } from '../../../src/util/text.js';
import type { Task } from '../../../src/records/task.js';

const SHOWN_IDS = 12;
/** The control sets of tau2's airline. */
const TAU2_SETS = { dev3: ['0', '1', '2'], write3: ['7', '20', '40'] };
/** Splits that become `dev`, `heldout` and `full`, by tau2's names and by ours. */
const STANDARD_SPLITS = ['train', 'test', 'base', 'dev', 'heldout', 'full'];

type Splits = Readonly<Record<string, string[]>>;

/** Tasks 0 to 49 with no control set of their own are tau2's airline, of this version or another. */
export function looksLikeTau2(ids: readonly string[], splits: Splits): boolean {
  return !splits.dev3 && ids.length === 50 && ids.every((id, index) => id === String(index));
}

/** Without splits, every task is in `dev`. Any other split becomes a set of its own name. */
export function namedSets(ids: readonly string[], given: Splits, tau2: boolean): Map<string, string[]> {
  // A split written "Test" must still be held out.
  const spelled = (name: string): string => findName(name, [...STANDARD_SPLITS, 'dev3']) ?? name.trim();
  const splits = Object.fromEntries(Object.entries(given).map(([name, members]) => [spelled(name), members]));
  const known = new Set(ids);
  const present = (members: string[]): string[] => [...new Set(members)].filter((id) => known.has(id));
  const heldout = new Set(present(splits.test ?? splits.heldout ?? []));
  const dev = present(splits.train ?? splits.dev ?? ids.filter((id) => !heldout.has(id)));
  const sets = new Map<string, string[]>([
    ...Object.entries(tau2 ? TAU2_SETS : { dev3: (dev.length > 0 ? dev : ids).slice(0, 3) }),
    ['dev', dev],
    ['heldout', [...heldout]],
    ['full', [...ids]],
  ]);
  for (const [name, members] of Object.entries(splits)) {
    if (!STANDARD_SPLITS.includes(name)) sets.set(name, present(members));
  }
  return sets;
}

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
