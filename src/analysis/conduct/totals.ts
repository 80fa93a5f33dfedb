/** A cell's conduct, added up over its episodes. */
import { type CellConduct, isBlind, violationCodeSchema } from '../../records/conduct.js';
import type { CellSummary, EpisodeSummary } from '../../records/summary.js';
import { groupBy } from '../../util/group.js';
import { sum } from '../stats/basics.js';
import { totalOf } from '../tally.js';

const isCleanPass = ({ passed, violations }: EpisodeSummary): boolean => passed && violations?.length === 0;

export function conductOf(episodes: readonly EpisodeSummary[]): Pick<CellSummary, 'cleanPassed' | 'conduct'> {
  const found = episodes.flatMap(({ violations = [] }) => violations);
  const counts = violationCodeSchema.options.map((code) => [
    code,
    totalOf(found, (one) => one.code === code),
  ]);
  const unchecked = groupBy(
    episodes.flatMap((episode) => episode.unchecked ?? []),
    ({ code, reason }) => `${code} ${reason}`,
  );
  return {
    cleanPassed: totalOf(episodes, isCleanPass),
    conduct: {
      violations: Object.fromEntries(counts) as CellConduct['violations'],
      unchecked: [...unchecked.values()].map((alike) => ({ ...alike[0]!, episodes: alike.length })),
    },
  };
}

/** `null` when a check that applies could not be made, or the summary is from before these checks. */
export function violationCount({ conduct }: CellSummary): number | null {
  return !conduct || conduct.unchecked.some(isBlind) ? null : sum(Object.values(conduct.violations));
}
