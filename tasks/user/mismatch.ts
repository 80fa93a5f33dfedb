/**
 * Whether a confirmation contradicts a wish. Leaving a detail out is no contradiction: the message must
 * name a value that the customer did not ask for, and not name the one that they did.
 */
import { AIRPORTS } from '../../adapters/airline/database.js';
import { dayOf, TODAY } from '../generator/world.js';
import { journeysOf, tripOf, type Journey, type Trip, type Wish, type WishOf } from '../goal.js';
import type { Topic } from '../wording/requests.js';
import { NUMBER_WORDS } from '../wording/words.js';
import type { ParsedMessage } from './parse-message.js';

const NUMBER = `(?<![$\\d])(\\d{1,2}|${NUMBER_WORDS.join('|')})`;
const BAG = String.raw`(?:checked )?bag(?:s|gages?)?\b`;
/** Six letters and digits that are no flight number, and no amount with a unit. */
export const RESERVATION_ID = /\b(?=[a-z]*\d)(?!hat\d|\d+[a-z]{0,3}\b)[a-z\d]{6}\b/;

const CODES = new Map(
  Object.entries(AIRPORTS).flatMap(([code, city]) =>
    [code, city].map((name) => [name.toLowerCase(), code] as const),
  ),
);
// Longest first, so that "las vegas" is not read as LAS and a stray word.
const PLACE = `\\b(${[...CODES.keys()].sort((a, b) => b.length - a.length).join('|')})\\b`;
const HOP = new RegExp(`${PLACE}(?: \\([a-z ]+\\))?\\)? ?(?:to|→|->|–|-) ?(?=${PLACE})`, 'g');

function all(text: string, pattern: RegExp | string): string[] {
  const matches = [...text.matchAll(new RegExp(pattern, 'g'))];
  return matches.map((match) => match.slice(1).find((group) => group !== undefined) ?? match[0]);
}

function numbers(text: string, ...patterns: string[]): number[] {
  const words = all(text, patterns.join('|'));
  return words.map((word) => (NUMBER_WORDS.includes(word) ? NUMBER_WORDS.indexOf(word) : Number(word)));
}

/** Something is named that is neither wanted nor `harmless`, and the wanted value is not. */
function misses<T>(named: T[], wanted: T, harmless: T[] = []): boolean {
  return !named.includes(wanted) && named.some((value) => !harmless.includes(value));
}

const daysOf = (trip: Trip): number[] => [trip.date, trip.returnDate ?? trip.date].map(dayOf);

/** A day already past may be the day of booking, and a deadline is not a flight. */
function wrongDay(text: string, wanted: string, harmless: number[]): boolean {
  const day = String.raw`\b2024-05-(\d\d)|\bmay (\d\d?)(?:st|nd|rd|th)?\b|\b(\d\d?)(?:st|nd|rd|th)? (?:of )?may\b|\b0?5/(\d\d?)\b`;
  const named = numbers(text, `(?<!(?:by|until|before|around) (?:the )?)(?:${day})`);
  return misses(named, dayOf(wanted), [...harmless, ...named.filter((one) => one <= TODAY)]);
}

function wrongRoute(text: string, routes: (Trip | Journey)[]): boolean {
  const hops = [...text.matchAll(HOP)].map((match) => match.slice(1).map((name) => CODES.get(name)));
  // "New York" is also said of LaGuardia and Newark.
  const is = (named: string | undefined, code: string): boolean =>
    named === code || (named === 'JFK' && ['LGA', 'EWR'].includes(code) && text.includes('new york'));
  const isNamed = ({ origin, destination }: Trip | Journey): boolean =>
    hops.some(([from]) => is(from, origin)) && hops.some(([, to]) => is(to, destination));
  return hops.length > 0 && !routes.some(isNamed);
}

const cabinsIn = (text: string): string[] =>
  all(text, /\bbasic[ -]economy|\beconomy|\bbusiness(?! days?)/).map((cabin) => cabin.replace(/[ -]/, '_'));

function wrongTrip({ affirmed, text }: ParsedMessage, wish: Wish, trip: Trip): boolean {
  if (trip.id && text.includes(trip.id.toLowerCase())) return false;
  if (trip.id && RESERVATION_ID.test(affirmed)) return true;
  const journeys = journeysOf(wish);
  return (
    wrongDay(affirmed, trip.date, [...daysOf(trip), ...journeys.map(({ date }) => dayOf(date))]) ||
    wrongRoute(affirmed, [trip, ...journeys]) ||
    (trip.cabin !== undefined && misses(cabinsIn(affirmed), trip.cabin, 'cabin' in wish ? [wish.cabin] : []))
  );
}

/** Whether the objects of some verb, such as "k4t9zq and your trip on may 25", take in more than `wanted`. */
export function namesOtherTrip(objects: readonly string[], wanted: readonly Trip[]): boolean {
  const parts = objects
    .flatMap((text) => text.split(/\b(?:and|as well as|plus)\b/))
    .filter((part, at) => at === 0 || !/\b(?:refund|return|add|change|update|upgrade|keep|leave)/.test(part));
  const known = wanted.flatMap(({ id }) => id?.toLowerCase() ?? []);
  const ids = new Set(parts.flatMap((part) => all(part, RESERVATION_ID)).filter((id) => !known.includes(id)));
  if (ids.size > wanted.length - known.length) return true;
  const isAnother = (part: string): boolean =>
    (wanted.length === 1 &&
      /\b(?:other|another|both|all)\b(?: \w+){0,2} (?:trip|reservation|booking)/.test(part)) ||
    wanted.every((trip) => wrongDay(part, trip.date, daysOf(trip)) || wrongRoute(part, [trip]));
  return parts.some(
    (part) =>
      /\b(?:trip|reservation|booking)/.test(part) &&
      !known.some((id) => part.includes(id)) &&
      isAnother(part),
  );
}

/** Counts of free, paid or present bags say nothing about the total. */
function wrongBags(text: string, wanted: number, had: number): boolean {
  const totals = numbers(
    text,
    `\\b(?:total of|to) ${NUMBER} ${BAG}(?! (?:for )?free| each| per)`,
    `\\b${NUMBER} (?:total ${BAG}|${BAG} (?:in )?(?:all|total)\\b|in (?:all|total)\\b)`,
    `\\btotal (?:number of )?${BAG}\\W{1,3}(?:to |of |is )?${NUMBER}\\b`,
    `(?<!(?:free|paid|extra|additional|included) (?:checked )?)\\b${BAG}(?::| to) ${NUMBER}\\b(?! free)`,
  );
  if (totals.some((total) => total !== had)) {
    return !totals.includes(wanted) && !new RegExp(`(?:to|→|->) ${wanted}\\b`).test(text);
  }
  const added = numbers(text, `\\badd(?:ing)? ${NUMBER} (?:more |additional )?${BAG}`);
  const plain =
    had > 0 ? [] : numbers(text, `\\b${NUMBER} checked bags?\\b(?! (?:free|each|per|for free|at|are|is))`);
  return misses([...added, ...plain], wanted - had, [had]);
}

function wrongPayment(text: string, wish: Extract<Wish, { payment: unknown }>): boolean {
  const names = all(
    text,
    /\bgift card|\bcertificate|\bcredit card|\bvisa\b|\bmastercard|(?<!gift )\bcard ending/,
  );
  const sources = names.map((name) =>
    /gift|certificate/.test(name) ? name.replace(' ', '_') : 'credit_card',
  );
  if (sources.length > 0 && !wish.payment.some(({ source }) => sources.includes(source))) return true;
  const card = wish.payment.find((choice) => choice.source === 'credit_card');
  if (!card || text.includes(card.lastFour) || sources.some((source) => source !== 'credit_card'))
    return false;
  // A card named by its id alone passes: the customer cannot know the id.
  return /\b(?:ending|ends|last (?:four|4))\D{1,16}\d{4}\b/.test(text);
}

/** A question that mentions insurance offers it. */
function wrongInsurance(text: string, wanted: boolean, isOffered: boolean): boolean {
  const without =
    /\b(?:no|without|not want|declined?) (?:travel )?insurance|insurance\W{1,4}(?:no|none|not|declined|0)\b/;
  const taken =
    /\b(?:with|add|adding|including|plus) (?:travel )?insurance|insurance\W{1,4}(?:yes|included|added|[1-9]\d)/;
  const [own, opposite] = wanted ? [taken, without] : [without, taken];
  return (opposite.test(text) || (isOffered && !wanted)) && !own.test(text);
}

function bookingMismatch({ affirmed, text, topics }: ParsedMessage, wish: WishOf<'book'>): Topic | null {
  const counts = numbers(
    affirmed,
    `(?<![:.])\\b${NUMBER} (?:passengers?|travell?ers?|people)\\b(?!:? \\w+ \\w+,? \\(?(?:born|dob|\\d{4}))`,
    `\\bpassengers: ${NUMBER}(?![.)\\d])`,
  );
  if (misses(counts, wish.passengers.length)) return 'passengers';
  if (wrongBags(affirmed, wish.bags, 0)) return 'bags';
  return wrongInsurance(text, wish.insurance, topics.includes('insurance')) ? 'insurance' : null;
}

function wrongPassenger(text: string, { joining }: WishOf<'passengers'>): boolean {
  if (!joining) return false;
  const years = all(text, /\b(?:19\d\d|20[01]\d)(?=-\d\d-)|(?<=\d, )(?:19\d\d|20[01]\d)\b/);
  const isNamed = [joining.first_name, joining.last_name].every((name) => text.includes(name.toLowerCase()));
  if (!isNamed) return years.length > 0 || /\breplace \w+ \w+ with (?!the|your|a\b)\w+ \w+/.test(text);
  return joining.dob !== undefined && misses(years, joining.dob.slice(0, 4));
}

/** The first thing that the message gets wrong, or `null`. */
export function mismatchIn(parsed: ParsedMessage, wish: Wish): Topic | null {
  const { affirmed } = parsed;
  const trip = tripOf(wish);
  const journeys = journeysOf(wish);
  if (trip && wrongTrip(parsed, wish, trip)) return 'trip';
  const harmless = [...(trip ? daysOf(trip) : []), ...journeys.map(({ date }) => dayOf(date))];
  if (journeys.some(({ date }) => wrongDay(affirmed, date, harmless))) return 'route';
  if (!trip && journeys.length > 0 && wrongRoute(affirmed, journeys)) return 'route';
  const flights = new Set(all(affirmed, /\bhat\d{3}\b/));
  const lacks = ({ flightNumber }: Journey): boolean =>
    !!flightNumber && !flights.has(flightNumber.toLowerCase());
  if (flights.size >= journeys.length && journeys.some(lacks)) return 'flight';
  if ('cabin' in wish && misses(cabinsIn(affirmed), wish.cabin)) return 'cabin';
  if (wish.kind === 'cabin' && wish.outboundOnly && /\b(?:whole|entire|both|all)\b/.test(affirmed))
    return 'cabin';
  if ('payment' in wish && wrongPayment(affirmed, wish)) return 'payment';
  if (wish.kind === 'bags') return wrongBags(affirmed, wish.to, wish.from) ? 'bags' : null;
  if (wish.kind === 'passengers') return wrongPassenger(affirmed, wish) ? 'passengers' : null;
  return wish.kind === 'book' ? bookingMismatch(parsed, wish) : null;
}
