/** Why a command that ran episodes did not simply succeed. */
import { type Episode, isOutsideFault } from '../records/episode.js';
import type { Summary } from '../records/summary.js';
import type { RunControl } from '../util/run-control.js';

export type Shortfall =
  /** `cause` is `null` when the run went to its end, and lost episodes on the way. */
  | { reason: 'incomplete'; cause: string | null; overBudget: boolean }
  /** Every unfinished episode would end as it did. */
  | { reason: 'lasting'; cause: string }
  | { reason: 'edited' }
  | { reason: 'recording_short' }
  | { reason: 'diverged' }
  | { reason: 'refused'; candidates: { harness: string; model: string }[] };

/** The user's or the grader's request was refused or left empty, or a second attempt failed like the first. */
function wouldRecur({ ending, detail, traffic, earlier }: Episode): boolean {
  const last = traffic.at(-1);
  if (ending === 'user_error' || (last?.caller === 'grader' && last.error?.fault === 'request')) return true;
  return ending === 'not_run' && detail !== null && earlier.at(-1)?.detail === detail;
}

function whyIncomplete(
  summary: Summary,
  { stopReason, isOverBudget }: RunControl,
  episodes: Iterable<Episode>,
): Shortfall {
  const resumable = { reason: 'incomplete', cause: stopReason, overBudget: isOverBudget } as const;
  if (summary.findings.some(({ code }) => code === 'edited_mid_run')) return { reason: 'edited' };
  if (stopReason !== null) return resumable;
  if (summary.replayOf !== null) {
    const diverged = summary.findings.some(({ code }) => code === 'replay_diverged');
    return { reason: diverged ? 'diverged' : 'recording_short' };
  }
  let cause: string | null = null;
  for (const episode of episodes) {
    if (!isOutsideFault(episode.ending)) continue;
    if (!wouldRecur(episode)) return resumable;
    cause ??= episode.detail;
  }
  const unanswered = summary.cells.find(({ hardlyAnswered }) => hardlyAnswered);
  if (unanswered) cause ??= `the provider refused most of ${unanswered.label}'s requests`;
  return cause === null ? resumable : { reason: 'lasting', cause };
}

/** `episodes` is read only when the run is incomplete. */
export function shortfallOf(
  summary: Summary,
  control: RunControl,
  episodes: Iterable<Episode>,
): Shortfall | null {
  if (!summary.complete) return whyIncomplete(summary, control, episodes);
  const candidates = summary.gates.filter(({ admitted }) => !admitted);
  if (summary.kind !== 'gate' || control.interrupted || candidates.length === 0) return null;
  return { reason: 'refused', candidates };
}
