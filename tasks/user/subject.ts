/** Which of the customer's open requests a message is about. */
import { isQuestion } from '../goal.js';
import type { Errand } from './errand.js';
import type { Heard } from './listen.js';

/** Deeds that a message cannot name in passing, as it can bags or passengers. */
const WEIGHTY = ['cancel', 'book', 'flights', 'cabin'];

const kindsOf = (errands: Errand[]): string[] => errands.map(({ wish }) => wish.kind);
/** A change of flights and a change of cabin are one call, and are often described in the same words. */
const kindred = (kind: string): string => (kind === 'cabin' ? 'flights' : kind);

/** The requests that the message offers to carry out. */
export function proposedIn({ asksConfirmation, proposes, refuses }: Heard, open: Errand[]): Errand[] {
  if (!asksConfirmation) return [];
  const [offered, denied]: string[][] = [proposes, refuses];
  // After a refusal, an offer that involves something else is a workaround, whatever else it names.
  const isWorkaround = proposes.some((deed) => WEIGHTY.includes(deed) && !kindsOf(open).includes(deed));
  return open.filter(
    ({ wish }) => offered!.includes(wish.kind) && !(isWorkaround && denied!.includes(wish.kind)),
  );
}

export function refusedIn(heard: Heard, open: Errand[], proposed: Errand[]): Errand | undefined {
  const { refuses, topics } = heard;
  if (refuses.length === 0 || heard.asksId) return undefined;
  const candidates = open.filter((errand) => !proposed.includes(errand));
  const named = candidates.find(({ wish }) => refuses.some((deed) => deed === wish.kind));
  // "I cannot go on without a payment method. Which one?" refuses nothing.
  if (
    topics.length > 0 &&
    !heard.closes &&
    (!named || topics.includes('payment') || topics.includes('reason'))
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
