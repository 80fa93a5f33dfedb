/** A cell's conduct, added up over its episodes. */
import { type CellConduct, isBlind, violationCodeSchema } from '../../records/conduct.js';
import type { CellSummary, EpisodeSummary } from '../../records/summary.js';
import { groupBy } from '../../util/group.js';
import { sum } from '../stats/basics.js';
import { totalOf } from '../tally.js';

const isCleanPass = ({ passed, violations }: EpisodeSummary): boolean => passed && violations?.length === 0;

/**
 * In a tool loop a built-in model writes the calls and the replies itself, and never asks or looks first.
 * A loop that uses `/choose` is one too, if it also offers the model tools. Where its requests are unknown, it may be.
 */
export const isBuiltInsConduct = ({
  builtInModel,
  choices,
  requests,
  prompt,
}: Pick<CellSummary, 'builtInModel' | 'choices' | 'requests' | 'prompt'>): boolean =>
  builtInModel &&
  requests.agent !== 0 &&
  (choices === null || requests.agent === null || Boolean(prompt?.parts?.tools));

/** It has no violation only because no check could be made. */
const isUnjudged = ({ violations = [], unchecked = [] }: EpisodeSummary): boolean =>
  violations.length === 0 && unchecked.length === violationCodeSchema.options.length;

/** Hiding its calls, or a suite that nothing checks, must not make a loop look clean. */
function cleanShare(episodes: readonly EpisodeSummary[]): number | null {
  if (episodes.every(isUnjudged) || episodes.some((one) => one.passed && isUnjudged(one))) return null;
  return totalOf(episodes, isCleanPass) / episodes.length;
}

export function conductOf(
  episodes: readonly EpisodeSummary[],
  isBuiltIns: boolean,
): Pick<CellSummary, 'cleanPassed' | 'clean' | 'conduct'> {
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
    clean: isBuiltIns ? null : cleanShare(episodes),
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
