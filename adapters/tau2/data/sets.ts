/** A suite's named sets, from tau2's splits. */
import { findName } from '../../../src/util/text.js';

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
