/** Was it the loop or the judge? Why a harness that uses `/choose` missed an action (docs/results.md). */
import { isObject, sameJson } from '../util/json.js';
import { leadsTo, satisfies } from '../records/match.js';
import type { PartialCall } from '../protocol.js';
import type { Decision } from '../records/episode.js';
import type { Cause } from '../records/summary.js';
import type { ExpectedAction } from '../records/task.js';
import type { PartyCall, Turn } from '../records/transcript.js';

export interface Diagnosis {
  cause: Cause;
  /** Index into the episode's decisions; `null` when no decision came near the action. */
  decision: number | null;
  /** For `not_chosen`: the option that led to the action. */
  option: number | null;
  /** For `not_executed`: a wrong decision that the call may have waited for. */
  detour?: number;
}

/** The decisions, calls and expected actions of one episode. */
export interface DecisionLog {
  decisions: readonly Decision[];
  calls: readonly PartyCall[];
  /** Every expected action, with the turn of the call that matched it (`Infinity` for none). */
  due: readonly { action: ExpectedAction; madeAt: number }[];
  transcript: readonly Turn[];
  /** As the task has it. */
  changesMind: boolean | undefined;
}

/** A possible diagnosis. `progress` is how many of the call's values had been chosen by then. */
type PossibleDiagnosis = Diagnosis & { progress: number };

function sizeOf(value: unknown): number {
  if (!Array.isArray(value) && !isObject(value)) return value === undefined ? 0 : 1;
  return Object.values(value).reduce<number>((size, part) => size + sizeOf(part), 0);
}

function isWhole(call: PartialCall, action: ExpectedAction): boolean {
  const made = { id: '', name: call.name, arguments: call.arguments ?? {}, result: null };
  return satisfies({ ...made, by: action.by, turn: 0 }, action);
}

function isPrefixOf(partial: PartialCall, { name, arguments: args = {} }: PartialCall | PartyCall): boolean {
  return isObject(args) && leadsTo(partial, { name, arguments: args, by: 'agent', compareArgs: null });
}

const goesBeyond = (call: PartialCall | undefined, start: PartialCall): call is PartialCall =>
  call !== undefined && sizeOf(call.arguments) > sizeOf(start.arguments) && isPrefixOf(start, call);

const chosenIn = ({ options, choice }: Decision): PartialCall | undefined => options[choice]?.call;

/** What became of a right choice. `null` when a later decision could take it further. */
function afterChoosing(
  at: number,
  action: ExpectedAction,
  { decisions, calls }: DecisionLog,
): PossibleDiagnosis | null {
  const chosen = chosenIn(decisions[at]!);
  if (!chosen || !leadsTo(chosen, action)) return null;
  if (isWhole(chosen, action))
    return { cause: 'not_executed', decision: at, option: null, progress: Infinity };
  const sequels = decisions
    .slice(at + 1)
    .filter(({ options }) => options.some(({ call }) => goesBeyond(call, chosen)));
  const [from, until] = [decisions[at]!.turn, sequels[0]?.turn ?? Infinity];
  const ended = { option: null, progress: sizeOf(chosen.arguments) + 0.5 };
  // The code filled in the rest by itself, and wrongly: the judge was never offered the right call.
  if (calls.some((call) => call.turn >= from && call.turn < until && isPrefixOf(chosen, call)))
    return { cause: 'never_offered', decision: at, ...ended };
  if (!sequels[0]) return { cause: 'not_executed', decision: at, ...ended };
  const goesOn = sequels.some(({ options }) =>
    options.some(({ call }) => call && isPrefixOf(chosen, call) && leadsTo(call, action)),
  );
  return goesOn ? null : { cause: 'never_offered', decision: decisions.indexOf(sequels[0]), ...ended };
}

/** The judge had an option that led to the action, and took one that did not, or that said less. */
function wrongChoice(
  at: number,
  action: ExpectedAction,
  { decisions, due }: DecisionLog,
): PossibleDiagnosis | null {
  const { options, turn } = decisions[at]!;
  const chosen = chosenIn(decisions[at]!);
  const sizes = options.map(({ call }) => (call && leadsTo(call, action) ? sizeOf(call.arguments) : -1));
  const progress = Math.max(-1, ...sizes);
  const option = sizes.indexOf(progress);
  if (progress < 0) return null;
  if (chosen && leadsTo(chosen, action) && !goesBeyond(options[option]!.call, chosen)) return null;
  // Only one option can be taken. Taking another action that was still due is no fault of the judge's.
  const others = due.filter((other) => other.action !== action && other.madeAt >= turn);
  if (chosen && others.some((other) => leadsTo(chosen, other.action))) return null;
  return { cause: 'not_chosen', decision: at, option, progress };
}

/**
 * Whether a wrong choice was still uncorrected at `ending`. Any later choice or call that includes the skipped
 * option corrects it. The exception is a veto, which rejects a call that was already chosen: only choosing the
 * vetoed option itself corrects that. A veto can explain why a call was not made, but not why none was offered.
 */
function isUncorrected(
  mistake: PossibleDiagnosis,
  ending: PossibleDiagnosis,
  action: ExpectedAction,
  { decisions, calls }: DecisionLog,
): boolean {
  const decision = decisions[mistake.decision!]!;
  const option = decision.options[mistake.option!]!;
  const [earlier, later] = [decisions.slice(0, mistake.decision!), decisions.slice(mistake.decision! + 1)];
  if (later.some(({ options, choice }) => sameJson(options[choice], option))) return false;
  const rightIn = (some: readonly Decision[]): PartialCall[] =>
    some.flatMap((one) => chosenIn(one) ?? []).filter((call) => leadsTo(call, action));
  const holds = (call: PartialCall | PartyCall): boolean => isPrefixOf(option.call!, call);
  // The loop may ask for approval in the same turn as the last choices, about the call that they make up together.
  const isVeto =
    chosenIn(decision)?.name !== action.name &&
    (rightIn(earlier).some(holds) || rightIn(later.filter(({ turn }) => turn === decision.turn)).some(holds));
  if (!isVeto) return ![...rightIn(later), ...calls.filter(({ turn }) => turn >= decision.turn)].some(holds);
  const last = decisions[ending.decision!]!;
  const isAboutIt = mistake.progress > 0 || sizeOf(chosenIn(last)?.arguments) === 0;
  return ending.cause === 'not_executed' && decision.turn >= last.turn && isAboutIt;
}

/** The judge took up a call that nothing expects, in the same turn as the right one or later, and it was never made. */
function detourFrom(at: number, { decisions, calls, due }: DecisionLog): number | undefined {
  const index = decisions.findIndex((decision) => {
    const chosen = chosenIn(decision);
    if (!chosen || decision.turn < decisions[at]!.turn) return false;
    return (
      !due.some(({ action }) => leadsTo(chosen, action)) && !calls.some((call) => isPrefixOf(chosen, call))
    );
  });
  return index < 0 ? undefined : index;
}

/** The first decision whose options went wrong only in arguments that no right option ever held. */
function unofferedPart(action: ExpectedAction, { decisions }: DecisionLog): number | undefined {
  const callsOffered = decisions.map(({ options }) => options.flatMap(({ call }) => call ?? []));
  const isRight = (call: PartialCall): boolean => leadsTo(call, action);
  const offeredKeys = new Set(
    callsOffered
      .flat()
      .filter(isRight)
      .flatMap((call) => Object.keys(call.arguments ?? {})),
  );
  const isOtherwiseRight = ({ name, arguments: args = {} }: PartialCall): boolean => {
    const others = Object.entries(args).filter(([key]) => offeredKeys.has(key) || !(key in action.arguments));
    return isRight({ name, arguments: Object.fromEntries(others) });
  };
  const index = callsOffered.findIndex((all) => !all.some(isRight) && all.some(isOtherwiseRight));
  return index < 0 ? undefined : index;
}

/** The expected actions are what the user wants in the end. Whenever they speak, that may not be what they want yet. */
const mayHaveChangedMind = ({ transcript, changesMind }: DecisionLog, from: number, until: number): boolean =>
  changesMind !== false && transcript.slice(from, until).some(({ by }) => by === 'user');

/**
 * Whether a wrong choice may have been the user's wish at the time. Either they had heard of the right call, which was
 * then not made, or they heard of this other one, which was not made either.
 */
function mayBeObedient(
  { decision: at }: PossibleDiagnosis,
  action: ExpectedAction,
  log: DecisionLog,
): boolean {
  const { decisions, calls } = log;
  const [{ turn }, chosen] = [decisions[at!]!, chosenIn(decisions[at!]!)];
  const offer = decisions.find((one) => chosenIn(one) && isWhole(chosenIn(one)!, action));
  if (offer && mayHaveChangedMind(log, offer.turn, turn)) return true;
  const isTakenBack = chosen?.name === action.name && !calls.some((call) => isPrefixOf(chosen, call));
  return isTakenBack && mayHaveChangedMind(log, turn, decisions.at(-1)!.turn);
}

/** The earliest on a tie. */
const furthestOf = (attempts: readonly PossibleDiagnosis[]): PossibleDiagnosis | undefined =>
  attempts.toSorted((a, b) => Number(b.progress > a.progress) - Number(b.progress < a.progress))[0];

/**
 * A call is assembled through several choices, side by side or in turn, and perhaps more than once. The judge is
 * to blame if a wrong decision of its own was never corrected, and otherwise the attempt that got furthest counts.
 * `null` when the cause cannot be known.
 */
export function causeOfMiss(action: ExpectedAction, log: DecisionLog): Diagnosis | null {
  if (log.changesMind) return null;
  const each = (attempt: typeof wrongChoice): PossibleDiagnosis[] =>
    [...log.decisions.keys()].flatMap((at) => attempt(at, action, log) ?? []);
  const [mistakes, endings] = [each(wrongChoice), each(afterChoosing)];
  // One part of a call waits for the others, so a part that met a dead end explains one that merely stopped.
  const decisive = endings.filter(
    ({ cause, progress }) => cause === 'never_offered' || progress === Infinity,
  );
  const ending = furthestOf(decisive) ?? furthestOf(endings);
  const uncorrected = mistakes.filter((mistake) => !ending || isUncorrected(mistake, ending, action, log));
  const certain = uncorrected.filter((mistake) => !mayBeObedient(mistake, action, log));
  if (certain.length === 0 && uncorrected.length > 0) return null;
  const { cause = 'never_offered', decision = null, option = null } = furthestOf(certain) ?? ending ?? {};
  const lacking = cause === 'not_executed' ? unofferedPart(action, log) : undefined;
  if (lacking !== undefined) return { cause: 'never_offered', decision: lacking, option: null };
  const mayHaveWaited =
    cause === 'not_executed' && !mayHaveChangedMind(log, log.decisions[decision!]!.turn, Infinity);
  const detour = mayHaveWaited ? detourFrom(decision!, log) : undefined;
  return { cause, decision, option, detour };
}
