/** Why a command that ran episodes did not simply succeed. */
import type { Summary } from '../records/summary.js';
import type { RunControl } from '../util/run-control.js';

export type Shortfall =
  /** `cause` is `null` when the run went to its end, and lost episodes on the way. */
  | { reason: 'incomplete'; cause: string | null }
  | { reason: 'recording_short' }
  | { reason: 'refused'; candidates: { harness: string; model: string }[] };

export function shortfallOf(summary: Summary, { stopReason, interrupted }: RunControl): Shortfall | null {
  if (!summary.complete) {
    const isShort = summary.replayOf !== null && stopReason === null;
    return isShort ? { reason: 'recording_short' } : { reason: 'incomplete', cause: stopReason };
  }
  const candidates = summary.gates.filter(({ admitted }) => !admitted);
  if (summary.kind !== 'gate' || interrupted || candidates.length === 0) return null;
  return { reason: 'refused', candidates };
}
