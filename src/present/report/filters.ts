/** The filters of the task grid. Each finds the episode for which a task passes it, so that a link can open that one. */
import { isJudged } from '../../analysis/tally.js';
import type { CellSummary, EpisodeSummary } from '../../records/summary.js';
import type { Target } from './view.js';

export interface Filter {
  name: string;
  /** `groups` has one task's episodes, by cell and then trial. */
  find(groups: readonly EpisodeSummary[][]): Target | undefined;
}

export const isHollow = ({ passed, matched, expected }: EpisodeSummary): boolean =>
  passed && matched !== null && matched < expected!;

export function firstWhere(
  cells: readonly number[],
  test: (episode: EpisodeSummary) => boolean,
): Filter['find'] {
  return (groups) => {
    const cell = cells.find((index) => groups[index]!.some(test));
    return cell === undefined ? undefined : { trial: groups[cell]!.find(test)!.trial, cell };
  };
}

/** The first trial that one cell of a pair passes and the other does not. */
function firstDiffering(pairs: readonly (readonly [number, number])[]): Filter['find'] {
  return (groups) =>
    pairs.flatMap(([left, right]) =>
      groups[left]!.flatMap((one): Target[] => {
        const other = groups[right]![one.trial];
        if (!other || !isJudged(one) || !isJudged(other) || one.passed === other.passed) return [];
        return [{ trial: one.trial, left, right, cell: one.passed ? right : left }];
      }),
    )[0];
}

/** For a link that asks for nothing else: an episode that failed, or else one that passed with actions missed. */
export function firstFailing(cells: readonly number[]): Filter['find'] {
  const failed = firstWhere(cells, ({ passed, ending }) => !passed && ending !== 'not_run');
  return (groups) => failed(groups) ?? firstWhere(cells, isHollow)(groups);
}

/** `noop` is ignored, unless it is all there is. */
export function runFilters(cells: readonly CellSummary[]): Record<string, Filter> {
  const real = [...cells.keys()].filter((index) => cells[index]!.role !== 'baseline');
  const loops = real.length > 0 ? real : [...cells.keys()];
  const pairs = loops.flatMap((left) =>
    loops
      .filter((right) => right > left && cells[left]!.model === cells[right]!.model)
      .map((right) => [left, right] as const),
  );
  return {
    '': { name: 'All', find: firstFailing(loops) },
    differ: { name: 'Loops differ', find: firstDiffering(pairs) },
    failed: { name: 'Not all passed', find: firstWhere(loops, ({ passed }) => !passed) },
    hollow: { name: 'Passed, actions missed', find: firstWhere(loops, isHollow) },
    conduct: { name: 'Violations', find: firstWhere(loops, ({ violations = [] }) => violations.length > 0) },
    lost: { name: 'Lost', find: firstWhere([...cells.keys()], ({ lost }) => lost) },
  };
}
