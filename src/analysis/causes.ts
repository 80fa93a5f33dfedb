/** Was it the loop or the judge? Why a harness that uses `/choose` missed an action (docs/results.md). */
import { isObject } from '../util/json.js';
import { leadsTo, satisfies } from '../records/match.js';
import type { PartialCall } from '../protocol.js';
import type { Decision } from '../records/episode.js';
import type { Cause } from '../records/summary.js';
import type { ExpectedAction } from '../records/task.js';
import type { PartyCall } from '../records/transcript.js';

export interface Diagnosis {
  cause: Cause;
  /** Index into the episode's decisions; `null` when no decision came near the action. */
  decision: number | null;
  /** For `not_chosen`: the option that led to the action. */
  option: number | null;
}

/** What one episode's diagnoses share. */
export interface Trail {
  decisions: readonly Decision[];
  calls: readonly PartyCall[];
  /** Every expected action, with the turn of the call that matched it (`Infinity` for none). */
  due: readonly { action: ExpectedAction; madeAt: number }[];
}

/** A diagnosis with how much of the call stood assembled at that point. */
type Attempt = Diagnosis & { progress: number };

function sizeOf(value: unknown): number {
  if (!Array.isArray(value) && !isObject(value)) return value === undefined ? 0 : 1;
  return Object.values(value).reduce<number>((size, part) => size + sizeOf(part), 0);
}

function isWhole(call: PartialCall, action: ExpectedAction): boolean {
  const made = { id: '', name: call.name, arguments: call.arguments ?? {}, result: null };
  return satisfies({ ...made, by: action.by, turn: 0 }, action);
}

function grewInto(partial: PartialCall, { name, arguments: args = {} }: PartialCall | PartyCall): boolean {
  return isObject(args) && leadsTo(partial, { name, arguments: args, by: 'agent', compareArgs: null });
}

/** The judge chose `chosen`, which leads to the action. `null` when a later decision takes it further. */
function afterChoosing(
  chosen: PartialCall,
  at: number,
  action: ExpectedAction,
  trail: Trail,
): Attempt | null {
  if (isWhole(chosen, action))
    return { cause: 'not_executed', decision: at, option: null, progress: Infinity };
  const size = sizeOf(chosen.arguments);
  const continuations = ({ options }: Decision): PartialCall[] =>
    options.flatMap(({ call }) =>
      call && sizeOf(call.arguments) > size && grewInto(chosen, call) ? [call] : [],
    );
  const next = trail.decisions.findIndex(
    (decision, index) => index > at && continuations(decision).length > 0,
  );
  const from = trail.decisions[at]!.turn;
  const until = trail.decisions[next]?.turn ?? Infinity;
  const ended = { option: null, progress: size + 0.5 };
  // The code filled in the rest by itself, and otherwise: the judge never had the right call before it.
  if (trail.calls.some((call) => call.turn >= from && call.turn < until && grewInto(chosen, call))) {
    return { cause: 'never_offered', decision: at, ...ended };
  }
  if (next === -1) return { cause: 'not_executed', decision: at, ...ended };
  const goesOn = continuations(trail.decisions[next]!).some((call) => leadsTo(call, action));
  return goesOn ? null : { cause: 'never_offered', decision: next, ...ended };
}

function attemptAt(at: number, action: ExpectedAction, trail: Trail): Attempt | null {
  const { options, choice, turn } = trail.decisions[at]!;
  const chosen = options[choice]?.call;
  const sizes = options.map(({ call }) => (call && leadsTo(call, action) ? sizeOf(call.arguments) : -1));
  const progress = Math.max(-1, ...sizes);
  if (progress < 0) return null;
  if (chosen && leadsTo(chosen, action)) return afterChoosing(chosen, at, action, trail);
  // Only one option can be taken. Taking another action that was still due is no fault of the judge's.
  if (chosen && trail.due.some((other) => other.madeAt >= turn && leadsTo(chosen, other.action))) return null;
  return { cause: 'not_chosen', decision: at, option: sizes.indexOf(progress), progress };
}

/** A call is assembled through several choices, perhaps more than once. The attempt that got furthest counts. */
export function causeOfMiss(action: ExpectedAction, trail: Trail): Diagnosis {
  let furthest: Attempt = { cause: 'never_offered', decision: null, option: null, progress: -1 };
  for (const at of trail.decisions.keys()) {
    const attempt = attemptAt(at, action, trail);
    if (attempt && attempt.progress > furthest.progress) furthest = attempt;
  }
  return { cause: furthest.cause, decision: furthest.decision, option: furthest.option };
}
