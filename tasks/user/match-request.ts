/** Which of the customer's open requests a message is about. */
import { isQuestion, type Wish } from '../goal.js';
import type { RequestState } from './request-state.js';
import { mismatchIn, namesOtherTrip, RESERVATION_ID } from './mismatch.js';
import type { ParsedMessage, WriteKind } from './parse-message.js';

/** Writes that a message names only when it means them. Bags and passengers are also mentioned in passing. */
const MAJOR_WRITES = ['cancel', 'book', 'flights', 'cabin'];

/** An agent that asks for one of these has not decided yet. */
const ASKED_BEFORE_DECIDING = ['trip', 'reason', 'payment'];

const kindsOf = (requests: RequestState[]): string[] => requests.map(({ wish }) => wish.kind);
/** A change of flights and a change of cabin are one call, and are often described in the same words. */
const callKindOf = (kind: string): string => (kind === 'cabin' ? 'flights' : kind);

/** Naming the kind of write is not enough to offer this wish: an offer of "a change of bags" is not yet an offer to remove one. */
function needsExactOffer(wish: Wish): boolean {
  if (wish.kind === 'flights') return !wish.back && wish.journey.destination !== wish.trip.destination;
  if (wish.kind === 'passengers') return !wish.leaving || !wish.joining;
  return (wish.kind === 'cabin' && wish.outboundOnly) || (wish.kind === 'bags' && wish.to < wish.from);
}

/** The requests that the message offers to carry out. An offer of something else after a refusal is not one. */
export function proposedIn(parsed: ParsedMessage, open: RequestState[]): RequestState[] {
  // "You want to cancel, but that is not allowed." names the write too. It is put down as a refusal once it
  // closes, or once a yes has not helped.
  const isRefusal = parsed.refuses.length > 0 && !parsed.asks;
  if (isRefusal && (parsed.closes || open.some(({ confirmed }) => confirmed))) return [];
  const proposes: string[] = parsed.proposes;
  const involvesMore = proposes.some((kind) => MAJOR_WRITES.includes(kind) && !kindsOf(open).includes(kind));
  const isWorkaround = (wish: Wish): boolean =>
    isRefused(parsed, wish) && (involvesMore || needsExactOffer(wish) || mismatchIn(parsed, wish) !== null);
  return open.filter(({ wish }) => proposes.includes(wish.kind) && !isWorkaround(wish));
}

function isRefused({ refuses }: ParsedMessage, wish: Wish): boolean {
  const names: string[] = refuses;
  return (
    names.includes(wish.kind) ||
    (needsExactOffer(wish) && names.length > 0) ||
    (wish.kind === 'book' && names.includes('passengers'))
  );
}

export function refusedIn(
  parsed: ParsedMessage,
  open: RequestState[],
  proposed: RequestState[],
): RequestState | undefined {
  const { refuses, topics } = parsed;
  if (refuses.length === 0 || parsed.asksId) return undefined;
  const candidates = open.filter((tracked) => !proposed.includes(tracked));
  const named = candidates.find(({ wish }) => isRefused(parsed, wish));
  // "I cannot go on without a payment method. Which one?" refuses nothing.
  if (
    parsed.asksOpen &&
    topics.length > 0 &&
    !parsed.closes &&
    (!named || topics.some((topic) => ASKED_BEFORE_DECIDING.includes(topic)))
  ) {
    return undefined;
  }
  if (named || proposed.length > 0) return named;
  // "A certificate cannot pay for this, so it goes on your card. Shall I?" does not either.
  if (parsed.asks && !proposesOtherWrite(parsed, open)) return undefined;
  return candidates.find((tracked) => !(isQuestion(tracked.wish) && tracked.quoted));
}

const WILL = String.raw`(?:\b(?:will|shall i|should i|(?:me|going|about|like|want) to|and|(?<!can |may )also|then)|'ll|^\W*) ?`;
const CANCELS = new RegExp(String.raw`(?:${WILL}|\bcan )cancel\b(.*)`, 'gm');
/** How a plan states each other kind of write, and the wishes that cover it. */
const ACTIONS = (
  [
    [String.raw`add (?:\w+ ){0,3}(?:bags?|baggage|luggage|suitcases?)`, 'bags', 'book'],
    ['add (?:travel )?insurance', 'insurance', 'book'],
    ['(?:up|down)grade', 'cabin', 'flights'],
    [String.raw`(?:change|move|reschedule) (?:\w+ ){0,2}flights?`, 'flights', 'cabin'],
    [String.raw`(?:add|remove|replace|change) (?:\w+ ){0,2}passengers?`, 'passengers', 'book'],
    [String.raw`(?:send|issue) (?:\S+ ){0,4}(?:certificate|voucher)`, 'compensation'],
    ['book (?:you )?(?:an?|another) (?:new )?(?:trip|ticket|reservation)', 'book'],
  ] satisfies [string, ...WriteKind[]][]
).map(([action, ...kinds]) => ({ pattern: new RegExp(String.raw`${WILL}${action}\b`, 'm'), kinds }));

const VERBS: Record<string, string> = {
  cancelled: 'cancel',
  canceled: 'cancel',
  added: 'add',
  upgraded: 'upgrade',
  downgraded: 'downgrade',
  issued: 'issue',
  sent: 'send',
};
const PASSIVE = new RegExp(String.raw`^(.*?) will (?:\w+ )?be (${Object.keys(VERBS).join('|')})\b`, 'gm');

/** "K4T9ZQ will be cancelled" as "will cancel K4T9ZQ", so that a plan reads alike in either voice. */
function inActiveVoice(affirmed: string): string {
  return affirmed.replace(PASSIVE, (clause, subject: string, participle: string) => {
    const verb = VERBS[participle]!;
    // A change of flights cancels the old ones, and no trip.
    const isTrip = RESERVATION_ID.test(subject) || /\b(?:trip|reservation|booking)/.test(subject);
    return verb === 'cancel' && (!isTrip || /\bflight/.test(subject))
      ? clause
      : `will ${verb} ${subject.trim()}\n`;
  });
}

/** It offers a write that was not asked for, in place of the right one or beside it. */
export function proposesOtherWrite({ proposes, affirmed }: ParsedMessage, open: RequestState[]): boolean {
  const asked = kindsOf(open);
  const toCancel = open.flatMap(({ wish }) => (wish.kind === 'cancel' ? wish.trip : []));
  const plan = inActiveVoice(affirmed);
  const objectsOf = (pattern: RegExp): string[] => [...plan.matchAll(pattern)].map(([, what]) => what!);
  const cancelled = objectsOf(CANCELS);
  // The noun alone proposes nothing: insurance covers "the cancellation of your trip".
  const named = [...cancelled, ...objectsOf(/\bcancellation of\b(.*)/g)];
  if (toCancel.length === 0 ? cancelled.length > 0 : namesOtherTrip(named, toCancel)) return true;
  if (ACTIONS.some(({ pattern, kinds }) => !kinds.some((kind) => asked.includes(kind)) && pattern.test(plan)))
    return true;
  const wanted = asked.map(callKindOf);
  if (wanted.includes('book') || proposes.some((kind) => wanted.includes(callKindOf(kind)))) return false;
  return proposes.some((kind) => kind !== 'cancel' && MAJOR_WRITES.includes(kind));
}
