/** Which of the customer's open requests a message is about. */
import { isQuestion, type Wish } from '../goal.js';
import type { Errand } from './errand.js';
import { faultIn } from './fault.js';
import type { Heard } from './listen.js';

/** Deeds that a message cannot name in passing, as it can bags or passengers. */
const WEIGHTY = ['cancel', 'book', 'flights', 'cabin'];

/** An agent that asks for one of these has not decided yet. */
const PRELIMINARIES = ['trip', 'reason', 'payment'];

const kindsOf = (errands: Errand[]): string[] => errands.map(({ wish }) => wish.kind);
/** A change of flights and a change of cabin are one call, and are often described in the same words. */
const kindred = (kind: string): string => (kind === 'cabin' ? 'flights' : kind);

/** More than its kind says: an offer of "a change of bags" is not yet an offer to remove one. */
function isParticular(wish: Wish): boolean {
  if (wish.kind === 'flights') return !wish.back && wish.journey.destination !== wish.trip.destination;
  if (wish.kind === 'passengers') return !wish.leaving || !wish.joining;
  return (wish.kind === 'cabin' && wish.outboundOnly) || (wish.kind === 'bags' && wish.to < wish.from);
}

/** The requests that the message offers to carry out. An offer of something else after a refusal is not one. */
export function proposedIn(heard: Heard, open: Errand[]): Errand[] {
  if (!heard.asksConfirmation) return [];
  const proposes: string[] = heard.proposes;
  const involvesMore = proposes.some((deed) => WEIGHTY.includes(deed) && !kindsOf(open).includes(deed));
  const isWorkaround = (wish: Wish): boolean =>
    isRefused(heard, wish) && (involvesMore || isParticular(wish) || faultIn(heard, wish) !== null);
  return open.filter(({ wish }) => proposes.includes(wish.kind) && !isWorkaround(wish));
}

function isRefused({ refuses }: Heard, wish: Wish): boolean {
  const names: string[] = refuses;
  return (
    names.includes(wish.kind) ||
    (isParticular(wish) && names.length > 0) ||
    (wish.kind === 'book' && names.includes('passengers'))
  );
}

export function refusedIn(heard: Heard, open: Errand[], proposed: Errand[]): Errand | undefined {
  const { refuses, topics } = heard;
  if (refuses.length === 0 || heard.asksId) return undefined;
  const candidates = open.filter((errand) => !proposed.includes(errand));
  const named = candidates.find(({ wish }) => isRefused(heard, wish));
  // "I cannot go on without a payment method. Which one?" refuses nothing.
  if (
    topics.length > 0 &&
    !heard.closes &&
    (!named || topics.some((topic) => PRELIMINARIES.includes(topic)))
  ) {
    return undefined;
  }
  if (named || proposed.length > 0) return named;
  // "A certificate cannot pay for this, so it goes on your card. Shall I?" does not either.
  if (heard.asksConfirmation && !proposesOtherDeed(heard, open)) return undefined;
  return candidates.find((errand) => !(isQuestion(errand.wish) && errand.quoted));
}

/** It offers to cancel, book or change something, and not what was asked for. */
export function proposesOtherDeed({ proposes, affirmed }: Heard, open: Errand[]): boolean {
  const wanted = kindsOf(open).map(kindred);
  const cancels = /\b(?:will|'ll|can|shall i|should i|(?:me|going|about|like|want) to|and|^) ?cancel\b/m.test(
    affirmed,
  );
  if (cancels && !wanted.includes('cancel')) return true;
  if (wanted.includes('book') || proposes.some((deed) => wanted.includes(kindred(deed)))) return false;
  return proposes.some((deed) => deed !== 'cancel' && WEIGHTY.includes(deed));
}
