/** Which reservations and dates the customer's words refer to. */
import type { PackContext } from '../loop/pack.js';
import { addDays, datesIn, shiftsIn, shortDate } from '../text/dates.js';
import { counted, distinct, mentions } from '../text/words.js';
import { CUES } from './cues.js';
import { placesIn, sameCity } from './places.js';
import type { Records } from './records.js';
import type { Leg, Reservation, Route } from './types.js';

/** The loop's context, and the records read so far. */
export interface AirlineContext extends PackContext {
  records: Records;
}

export interface Sourced<T> {
  value: T;
  source: string;
}

export interface Direction extends Route {
  name: 'outbound' | 'return';
  legs: Leg[];
  date: string;
}

const MAX_FOCUS = 7;
const MAX_IN_PLAY = 24;
/** The scores of a reservation whose id is given, and of one that fits in two respects. */
const NAMED = 100;
const ROUTE = 4;

export const said = (words: string): string => `the customer said "${words}"`;

export function directionsOf({ flights, flight_type, destination }: Reservation): Direction[] {
  const turn =
    flights.findIndex((leg) => leg.destination === destination) + 1 || Math.ceil(flights.length / 2);
  const parts = flight_type === 'round_trip' ? [flights.slice(0, turn), flights.slice(turn)] : [flights];
  return parts
    .filter((legs) => legs.length > 0)
    .map((legs, index) => ({
      name: index === 0 ? 'outbound' : 'return',
      legs,
      origin: legs[0]!.origin,
      destination: legs.at(-1)!.destination,
      date: legs[0]!.date,
    }));
}

/** Each reservation's fit to one message's cities, dates and flight numbers. An id outweighs them all. */
function fits(records: Records, message: string): { id: string; score: number }[] {
  const places = placesIn(message, records.airports).flatMap(({ code }) => sameCity(code));
  const dates = datesIn(message, records.today).map(({ date }) => date);
  const opening = [...records.opening.values()];
  const newest = opening.toSorted((a, b) => (a.created_at < b.created_at ? 1 : -1))[0];
  const scored = records.all.map(({ reservation_id: id }) => {
    const trip = records.opening.get(id);
    const described = trip
      ? 2 * Number(places.includes(trip.origin)) +
        2 * Number(places.includes(trip.destination)) +
        2 * Number(trip.flights.some(({ date }) => dates.includes(date))) +
        5 * Number(trip.flights.some((leg) => mentions(message, leg.flight_number))) +
        3 * Number(trip === newest && CUES.newest.test(message))
      : 0;
    return { id, score: mentions(message, id) ? NAMED : described };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

/** The best fits to a message, if they reach `least`, and any others that reach `enough`. */
function meantBy(records: Records, message: string, enough: number, least: number = 0): Reservation[] {
  const key = `${records.reservations.size} ${message}`;
  const all = records.fits.get(key) ?? fits(records, message);
  records.fits.set(key, all);
  const floor = Math.max(least, Math.min(enough, all[0]?.score ?? 0));
  return all.filter(({ score }) => score >= floor).map(({ id }) => records.reservations.get(id)!);
}

export function namedReservations({ records, dialogue }: AirlineContext): Reservation[] {
  const { text } = dialogue;
  return records.all.filter(({ reservation_id: id }) => mentions(text, id));
}

/** The reservations that the customer has named or described, latest first. */
export function described({ records, dialogue }: AirlineContext): Reservation[] {
  return distinct(dialogue.heard.toReversed().flatMap((message) => meantBy(records, message, ROUTE)));
}

/** The reservations that the customer has described; else the upcoming ones. */
export function focus(c: AirlineContext): Reservation[] {
  const { records } = c;
  const meant = described(c);
  const upcoming = records.all.filter((reservation) => records.isUpcoming(reservation));
  return (meant.length > 0 ? meant : upcoming.length > 0 ? upcoming : records.all).slice(0, MAX_FOCUS);
}

/** `focus`, and every upcoming reservation once the customer speaks of several, perhaps by a condition. */
export function inPlay(c: AirlineContext): Reservation[] {
  const { records, dialogue } = c;
  const swept = CUES.several.test(dialogue.text)
    ? records.active.filter((trip) => records.isUpcoming(trip))
    : [];
  return distinct([...focus(c), ...namedReservations(c), ...swept]).slice(0, MAX_IN_PLAY);
}

/**
 * The reservations that the messages with a cue are about: a narrower set than `focus`. Once a new booking
 * is in play, cities and cabins mostly describe that, so only a close fit counts.
 */
export function concerning(c: AirlineContext, cue: RegExp): Reservation[] {
  const { heard, text } = c.dialogue;
  const booking = CUES.book.test(text);
  const messages = heard.filter((message) => cue.test(message)).toReversed();
  const meant = distinct(
    messages.flatMap((message) => meantBy(c.records, message, NAMED, booking ? ROUTE : 0)),
  );
  return meant.length > 0 || messages.length === 0 || booking ? meant.slice(0, MAX_FOCUS) : focus(c);
}

/** The days of travel that the customer has named, latest message first. */
export function travelDates({ records, dialogue }: AirlineContext): Sourced<string>[] {
  const found = dialogue.heard.toReversed().flatMap((message) => datesIn(message, records.today));
  const ahead = found.filter(({ date }) => date >= records.today && date < addDays(records.today, 366));
  return distinct(ahead, ({ date }) => date).map(({ date, words }) => ({ value: date, source: said(words) }));
}

/** The days that phrases such as "a day later" reach from `date`. */
export function shiftedDates({ dialogue }: AirlineContext, date: string): Sourced<string>[] {
  return shiftsIn(dialogue.text).flatMap((days) => [
    { value: addDays(date, days), source: `${counted(days, 'day')} after ${shortDate(date)}` },
    { value: addDays(date, -days), source: `${counted(days, 'day')} before ${shortDate(date)}` },
  ]);
}
