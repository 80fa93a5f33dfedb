/** How well a judge's probabilities match its accuracy (docs/results.md). */
import { leadsTo } from '../records/match.js';
import type { Decision } from '../records/episode.js';
import type { CalibrationBand } from '../records/summary.js';
import type { Task } from '../records/task.js';
import type { EpisodeScore } from './score.js';
import { totalOf } from './tally.js';

/** A decision whose right options are known. `probability` is that of the option taken. */
export interface MarkedDecision {
  probability: number;
  right: boolean;
}

const BAND_STARTS = [0, 0.5, 0.75, 0.9];

/**
 * The right options are known where one leads to an expected write that is still to be made. Elsewhere they are
 * not: a judge may rightly take up a request that is then refused, or skip a read.
 */
export function markDecisions(
  decisions: readonly Decision[],
  { expected }: Pick<Task, 'expected'>,
  { calls, pairing }: Pick<EpisodeScore, 'calls' | 'pairing'>,
  writeTools: readonly string[],
): MarkedDecision[] {
  return decisions.flatMap(({ method, turn, options, choice, probabilities }) => {
    if (method !== 'logprobs') return [];
    const open = expected.filter(
      ({ name }, at) => writeTools.includes(name) && (calls[pairing[at] ?? -1]?.turn ?? Infinity) >= turn,
    );
    const leads = options.map(
      ({ call }) => call !== undefined && open.some((action) => leadsTo(call, action)),
    );
    const isTelling = leads.includes(true) && leads.includes(false);
    return isTelling ? { probability: probabilities[choice]!, right: leads[choice]! } : [];
  });
}

/** The bands that hold a decision. */
export function calibrationOf(marked: readonly MarkedDecision[]): CalibrationBand[] {
  return BAND_STARTS.flatMap((from, index) => {
    const next = BAND_STARTS[index + 1];
    const inBand = marked.filter(
      ({ probability }) => probability >= from && probability < (next ?? Infinity),
    );
    if (inBand.length === 0) return [];
    return {
      from,
      to: next ?? 1,
      decisions: inBand.length,
      right: totalOf(inBand, ({ right }) => right),
      meanProbability: totalOf(inBand, ({ probability }) => probability) / inBand.length,
    };
  });
}
