import { dollars } from '../util/format.js';
import { counted } from '../util/text.js';
import type { CellSpec } from '../records/manifest.js';
import type { GateVerdict } from './admissions.js';

/** What a wide run should take, scaled from each cell's latest gate run. A cell without one is named, not guessed. */
export function describeEstimate(
  cells: readonly CellSpec[],
  episodesPerCell: number,
  verdicts: readonly GateVerdict[],
  budgetUsd: number | undefined,
): string {
  const samples = verdicts.flatMap(({ perEpisode }) => perEpisode);
  const sampled = cells.map((cell) =>
    samples.findLast(({ fingerprint }) => fingerprint === cell.fingerprint),
  );
  const known = sampled.filter((sample) => sample !== undefined);
  const size = counted(cells.length * episodesPerCell, 'episode');
  if (known.length === 0) return `No estimate for these ${size}: none of the harnesses has a gate run.`;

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
  return [
    `Estimate for ${size}, from the gate run: ${figures.join(', ')}`,
    without.length > 0 ? `, plus ${[...new Set(without)].join(', ')} (no gate run)` : '',
    costUsd !== null && budgetUsd !== undefined && costUsd > budgetUsd ? '. That is over --max-cost' : '',
    '.',
  ].join('');
}
