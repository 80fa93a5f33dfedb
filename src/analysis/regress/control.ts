/** What a gate draws differs from one run to the next, so a regression check reads its control set alone. */
import { type CellSummary, fullAgentCost, type Summary } from '../../records/summary.js';
import { addKnown } from '../../records/usage.js';
import { peakOf } from '../cell.js';
import { actionsOf, knownTotal, totalOf } from '../tally.js';

type Episodes = CellSummary['episodes'];

export const plannedOf = ({ episodes }: CellSummary): Episodes => episodes.filter(({ drawn }) => !drawn);

const costOf = (episodes: Episodes): number | null =>
  episodes.flatMap(({ costUsd, reused }) => [costUsd, reused ? reused.costUsd : 0]).reduce(addKnown, 0);

/** The cell, with each figure that a check reads taken without its drawn episodes. */
function withoutDraws(cell: CellSummary): CellSummary {
  const episodes = plannedOf(cell);
  if (episodes.length === cell.episodes.length) return cell;
  const passed = totalOf(episodes, (episode) => episode.passed);
  // An episode's cost includes its replaced attempts, so with any of those the loop's own is unknown.
  const hasReplaced = (costOf(cell.episodes) ?? 0) > (fullAgentCost(cell) ?? 0) + 1e-9;
  return {
    ...cell,
    episodes,
    planned: episodes.length,
    passed,
    pass1: passed / episodes.length,
    actions: actionsOf(episodes),
    lost: totalOf(episodes, ({ lost }) => lost),
    turns: knownTotal(episodes, 'turns'),
    peakRssMiB: peakOf(episodes, 'peakRssMiB'),
    loopCostUsd: hasReplaced ? null : costOf(episodes),
  };
}

export const onControlSet = (run: Summary): Summary => ({ ...run, cells: run.cells.map(withoutDraws) });
