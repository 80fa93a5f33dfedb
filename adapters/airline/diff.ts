/** Where two end states of one database differ. Only records that either side changed are looked at. */
import type { Grade } from '../../src/records/episode.js';
import { differences, storedDiff } from '../common/state-diff.js';
import { TABLES, type State } from './state.js';

/** An absent field equals a null one. */
export function compareStates(
  expected: State,
  actual: State,
): { count: number } & Pick<Grade, 'stateDiff' | 'orderOnly'> {
  const found = TABLES.flatMap((table) => {
    const ids = new Set([...expected[table].changed.keys(), ...actual[table].changed.keys()]);
    return [...ids].flatMap((id) => [
      ...differences(expected[table].find(id), actual[table].find(id), [table, id]),
    ]);
  }).filter((one) => one.expected != null || one.actual != null);
  return { count: found.length, ...storedDiff(found) };
}
