/** When a call counts as an expected action (docs/results.md). */
import type { PartialCall } from '../protocol.js';
import type { ExpectedAction, Task } from './task.js';
import { type Call, callsOf, type PartyCall, type Turn } from './transcript.js';
import { isObject, nestsDeeperThan, own, sameJson, tryParse } from '../util/json.js';

const MAX_DEPTH = 64;

/** An argument may be JSON in a string, whose spacing and key order mean nothing. */
function sameArgument(a: unknown, b: unknown): boolean {
  if (sameJson(a, b)) return true;
  if (typeof a !== 'string' || typeof b !== 'string' || !/^\s*[{[]/.test(a)) return false;
  const parsed = tryParse(a);
  return parsed !== undefined && !nestsDeeperThan(parsed, MAX_DEPTH) && sameJson(parsed, tryParse(b));
}

/** Whether the tool did its work, whatever the caller was told. */
export const tookEffect = ({ result }: Pick<Call, 'result'>): boolean =>
  result?.error === false || result?.staged === 'ran';

/** In solo mode the agent is both parties. */
export function satisfies(call: PartyCall, action: ExpectedAction, solo: boolean = false): boolean {
  const args = call.arguments;
  if (call.result?.staged === 'not run') return false;
  if (call.name !== action.name || !isObject(args) || (!solo && call.by !== action.by)) return false;
  const keys = action.compareArgs ?? [...Object.keys(args), ...Object.keys(action.arguments)];
  return keys.every((key) => sameArgument(own(args, key), own(action.arguments, key)));
}

/**
 * The largest one-to-one pairing, by augmenting paths (Kuhn, 1955): `compareArgs` lets one call fit
 * several actions, so a greedy pass can fall short. Gives each action's index into `calls`, or `null`.
 */
export function pairActions(
  expected: readonly ExpectedAction[],
  calls: readonly PartyCall[],
  solo: boolean = false,
): (number | null)[] {
  // Successful calls go first, so that a write that failed once and then worked is not "unexpected".
  const failed = (index: number): number => Number(!tookEffect(calls[index]!));
  const fits = expected.map((action) =>
    calls
      .flatMap((call, index) => (satisfies(call, action, solo) ? [index] : []))
      .sort((a, b) => failed(a) - failed(b)),
  );
  const actionOfCall = new Map<number, number>();
  const place = (action: number, tried: Set<number>): boolean => {
    const candidates = fits[action] ?? [];
    const call =
      candidates.find((index) => !actionOfCall.has(index)) ??
      candidates.find((index) => !tried.has(index) && place(actionOfCall.get(index)!, tried.add(index)));
    if (call !== undefined) actionOfCall.set(call, action);
    return call !== undefined;
  };
  expected.forEach((_, action) => place(action, new Set()));

  const pairing: (number | null)[] = expected.map(() => null);
  for (const [call, action] of actionOfCall) pairing[action] = call;
  return pairing;
}

function isPartOf(part: unknown, whole: unknown): boolean {
  if (Array.isArray(part)) {
    if (!Array.isArray(whole) || part.length > whole.length) return false;
    return part.every((item, index) => isPartOf(item, whole[index]));
  }
  if (!isObject(part)) return part === whole;
  // An empty object fixes nothing, so in a list it stands for any item.
  return (
    whole !== undefined &&
    Object.keys(part).every((key) => isObject(whole) && isPartOf(part[key], whole[key]))
  );
}

/** Whether a partial call can still grow into the action: objects by more keys, lists by more items. */
export function leadsTo(partial: PartialCall, action: ExpectedAction): boolean {
  if (partial.name !== action.name) return false;
  return Object.entries(partial.arguments ?? {}).every(
    ([key, value]) => action.compareArgs?.includes(key) === false || isPartOf(value, action.arguments[key]),
  );
}

/** Whether a text states a required piece of information, by tau2's rule. */
export function states(text: string, information: string): boolean {
  return text.toLowerCase().replaceAll(',', '').includes(information.toLowerCase());
}

/** The task's required information that the agent has not stated in these turns. */
export function unstated({ communicate }: Task, turns: readonly Turn[]): string[] {
  const said = turns.flatMap(({ by, text }) => (by === 'agent' && text !== null ? text : []));
  return communicate.filter((information) => !said.some((text) => states(text, information)));
}

/** The turns in which a task's required information counts. */
export function timelyTurns(
  task: Task,
  transcript: readonly Turn[],
  writeTools: readonly string[],
): readonly Turn[] {
  if (!task.communicateFirst) return transcript;
  const write = callsOf(transcript).find((call) => writeTools.includes(call.name) && tookEffect(call));
  return transcript.slice(0, write?.turn);
}
