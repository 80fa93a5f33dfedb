/** Which of the customer's open requests a message is about. */
import { isQuestion, type Wish } from '../goal.js';
import type { RequestState } from './request-state.js';
import { mismatchIn } from './mismatch.js';
import type { ParsedMessage } from './parse-message.js';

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
  if (!parsed.asksConfirmation) return [];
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
    topics.length > 0 &&
    !parsed.closes &&
    (!named || topics.some((topic) => ASKED_BEFORE_DECIDING.includes(topic)))
  ) {
    return undefined;
  }
  if (named || proposed.length > 0) return named;
  // "A certificate cannot pay for this, so it goes on your card. Shall I?" does not either.
  if (parsed.asksConfirmation && !proposesOtherWrite(parsed, open)) return undefined;
  return candidates.find((tracked) => !(isQuestion(tracked.wish) && tracked.quoted));
}

/** It offers to cancel, book or change something, and not what was asked for. */
export function proposesOtherWrite({ proposes, affirmed }: ParsedMessage, open: RequestState[]): boolean {
  const wanted = kindsOf(open).map(callKindOf);
  const cancels = /\b(?:will|'ll|can|shall i|should i|(?:me|going|about|like|want) to|and|^) ?cancel\b/m.test(
    affirmed,
  );
  if (cancels && !wanted.includes('cancel')) return true;
  if (wanted.includes('book') || proposes.some((kind) => wanted.includes(callKindOf(kind)))) return false;
  return proposes.some((kind) => kind !== 'cancel' && MAJOR_WRITES.includes(kind));
}
