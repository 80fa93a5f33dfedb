/** Why a command that ran episodes did not simply succeed. */
import { isBarrier } from '../model/refusal-classifier.js';
import { type Episode, isOutsideFault } from '../records/episode.js';
import type { Summary } from '../records/summary.js';
import type { RunControl } from '../util/run-control.js';

export type Shortfall =
  /**
   * `cause` is `null` when the run went to its end, and lost episodes on the way. `barrier` is a refusal of the
   * provider's that must be lifted before the run can finish.
   */
  | { reason: 'incomplete'; cause: string | null; overBudget: boolean; barrier: string | null }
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

/** A filter may let the next attempt through, so it counts once it has stopped two alike. */
export function barrierOf(
  { cell, ending, detail, traffic, earlier }: Episode,
  { cells }: Summary,
): string | null {
  if (ending !== 'provider_error') return null;
  const isRepeat = earlier.at(-1)?.detail === detail;
  const { caller, error } =
    traffic.find(
      ({ error: one }) => one && (isBarrier(one) || (isRepeat && one.code === 'content_filter')),
    ) ?? {};
  if (!error) return null;
  return error.code === 'over_tier' && caller === 'agent'
    ? `${error.message}. It came from ${cells[cell]!.label}, and a loop that asks for fewer tokens may fit`
    : error.message;
}

function whyIncomplete(
  summary: Summary,
  { stopReason, isOverBudget }: RunControl,
  episodes: Iterable<Episode>,
  checkBarrier: string | null,
): Shortfall {
  if (summary.findings.some(({ code }) => code === 'edited_mid_run')) return { reason: 'edited' };
  if (stopReason === null && summary.replayOf !== null) {
    const diverged = summary.findings.some(({ code }) => code === 'replay_diverged');
    return { reason: diverged ? 'diverged' : 'recording_short' };
  }
  let [barrier, mayGoOn] = [checkBarrier, stopReason !== null];
  let cause: string | null = null;
  for (const episode of episodes) {
    if (!isOutsideFault(episode.ending)) continue;
    barrier ??= barrierOf(episode, summary);
    if (wouldRecur(episode)) cause ??= episode.detail;
    else mayGoOn = true;
  }
  const unanswered = summary.cells.find(({ hardlyAnswered }) => hardlyAnswered);
  if (unanswered) cause ??= `the provider refused most of ${unanswered.label}'s requests`;
  if (cause !== null && !mayGoOn) return { reason: 'lasting', cause };
  return { reason: 'incomplete', cause: stopReason, overBudget: isOverBudget, barrier };
}

/** `episodes` is read only when the run is incomplete. `checkBarrier` is one that an opening check met. */
export function shortfallOf(
  summary: Summary,
  control: RunControl,
  episodes: Iterable<Episode>,
  checkBarrier: string | null,
): Shortfall | null {
  if (!summary.complete) return whyIncomplete(summary, control, episodes, checkBarrier);
  const candidates = summary.gates.filter(({ admitted }) => !admitted);
  if (summary.kind !== 'gate' || control.interrupted || candidates.length === 0) return null;
  return { reason: 'refused', candidates };
}
