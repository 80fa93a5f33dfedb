import { UsageError } from '../util/errors.js';
import { dollars } from '../util/format.js';
import { counted } from '../util/text.js';
import type { CellSpec } from '../records/manifest.js';
import type { GateVerdict } from './admissions.js';
import type { RunContext } from './setup.js';

/** What a wide run should take, scaled from each cell's latest gate run. A cell without one is named, not guessed. */
function estimateOf(
  cells: readonly CellSpec[],
  episodesPerCell: number,
  verdicts: readonly GateVerdict[],
): { text: string; costUsd: number | null } {
  const samples = verdicts.flatMap(({ perEpisode }) => perEpisode);
  const sampled = cells.map((cell) =>
    samples.findLast(({ fingerprint }) => fingerprint === cell.fingerprint),
  );
  const known = sampled.filter((sample) => sample !== undefined);
  const size = counted(cells.length * episodesPerCell, 'episode');
  if (known.length === 0)
    return { text: `No estimate for these ${size}: none of the harnesses has a gate run.`, costUsd: null };

  const total = (key: 'requests' | 'costUsd'): number | null =>
    known.some((sample) => sample[key] === null)
      ? null
      : known.reduce((sum, sample) => sum + (sample[key] ?? 0), 0) * episodesPerCell;
  const [requests, costUsd] = [total('requests'), total('costUsd')];
  const without = cells.filter((_, index) => !sampled[index]).map(({ harness }) => harness);
  const figures = [
    requests === null ? 'requests unknown' : `about ${counted(Math.round(requests), 'model request')}`,
    costUsd === null ? 'cost unknown (no price, or no usage reported)' : `about ${dollars(costUsd)}`,
  ];
  const text = [
    `Estimate for ${size}, from the gate run: ${figures.join(', ')}`,
    without.length > 0 ? `, plus ${[...new Set(without)].join(', ')} (no gate run)` : '',
    '.',
  ].join('');
  return { text, costUsd };
}

/** Tells the estimate. When the budget would stop the run half-way, whoever is there is asked first. */
export async function announceEstimate(
  cells: readonly CellSpec[],
  episodesPerCell: number,
  verdicts: readonly GateVerdict[],
  { control, reporter }: RunContext,
): Promise<void> {
  const { text, costUsd } = estimateOf(cells, episodesPerCell, verdicts);
  const leftUsd = control.budgetUsd === null ? Infinity : Math.max(0, control.budgetUsd - control.spentUsd);
  if (costUsd === null || costUsd <= leftUsd) return reporter.notice(text);
  reporter.notice(`${text} That is over --max-cost, of which ${dollars(leftUsd)} is left.`);
  if ((await reporter.confirm?.('The run will probably stop incomplete. Start it anyway?')) === false)
    throw new UsageError('The run was not started. Raise --max-cost, or choose fewer tasks or trials.');
}
