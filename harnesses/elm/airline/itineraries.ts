/** Ways to fly one direction, priced and ranked by code so that the judge only has to recognise one. */
import { addDays, daysBetween, hoursIn, shortDate } from '../text/dates.js';
import { distinct, dollars } from '../text/words.js';
import { direct } from './calls.js';
import { fare } from './fares.js';
import { sameFlight, type Records } from './records.js';
import type { ToolCall } from '../loop/tools.js';
import type { Cabin, Leg, Offer, Route } from './types.js';

export type PricedOffer = Offer & { price: number };
export type Itinerary = PricedOffer[];

export interface Party {
  cabin: Cabin;
  size: number;
  /** Legs already held in this cabin: they keep their price and need no free seats. */
  held: readonly Leg[];
}

/** Minutes after midnight of the day of departure. */
function minutesOf(time: string): number {
  const [hours, minutes] = time.split(':').map(Number) as [number, number];
  return hours * 60 + minutes + (time.includes('+1') ? 24 * 60 : 0);
}

export const departure = (legs: readonly Offer[]): number => minutesOf(legs[0]!.scheduled_departure_time_est);

export function arrival(legs: readonly Offer[]): number {
  const last = legs.at(-1)!;
  return daysBetween(legs[0]!.date, last.date) * 24 * 60 + minutesOf(last.scheduled_arrival_time_est);
}

/** From first departure to last arrival, stopovers included. */
export const duration = (legs: readonly Offer[]): number => arrival(legs) - departure(legs);

export function durationText(minutes: number): string {
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ''}`;
}

const clock = (time: string): string => `${time.slice(0, 5)}${time.includes('+1') ? ' next day' : ''}`;

export const timesText = (offer: Offer): string =>
  `${clock(offer.scheduled_departure_time_est)}-${clock(offer.scheduled_arrival_time_est)}`;

export function scheduleText(legs: readonly Offer[]): string {
  const flights = legs.map((leg) => {
    const day = leg.date === legs[0]!.date ? '' : ` on ${shortDate(leg.date)}`;
    return `${leg.flight_number} ${leg.origin}-${leg.destination}${day} ${timesText(leg)}`;
  });
  return `${flights.join(' then ')}, ${legs.length === 1 ? 'nonstop' : 'one stop'}, ${durationText(duration(legs))}`;
}

export const itineraryText = (legs: Itinerary): string =>
  `${scheduleText(legs)}, ${dollars(fare(legs))} each`;

/** The paths that have seats for the party, cheapest first. */
export function priced(paths: readonly Offer[][], { cabin, size, held }: Party): Itinerary[] {
  const heldLeg = (offer: Offer): Leg | undefined => held.find((leg) => sameFlight(leg, offer));
  return paths
    .filter((path) => path.every((offer) => heldLeg(offer) || offer.available_seats[cabin] >= size))
    .map((path) => path.map((offer) => ({ ...offer, price: heldLeg(offer)?.price ?? offer.prices[cabin] })))
    .sort((a, b) => fare(a) - fare(b));
}

export function searched(records: Records, day: Route & { date: string }): Offer[][] {
  return [...records.nonstops(day).map((offer) => [offer]), ...records.connections(day)];
}

/** The two legs of a booked connection, moved to start on `date`, and its second leg where it is. */
function variants(template: readonly Leg[], date: string): { first: Leg; seconds: Leg[] } | null {
  const [first, second] = template;
  if (!first || !second || template.length > 2) return null;
  const moved = addDays(second.date, daysBetween(first.date, date));
  const days = distinct([moved, second.date, ...(date === first.date ? [addDays(second.date, 1)] : [])]);
  const near = days.filter((day) => day === moved || (day >= date && daysBetween(date, day) <= 2));
  return { first: { ...first, date }, seconds: near.map((day) => ({ ...second, date: day })) };
}

export function variantSearches(template: readonly Leg[], date: string): ToolCall[] {
  const found = variants(template, date);
  return found ? [found.first, ...found.seconds].map(direct) : [];
}

/** Connections that keep a booked leg or both flight numbers. The one-stop search omits overnight stays. */
export function variantPaths(records: Records, template: readonly Leg[], date: string): Offer[][] {
  const found = variants(template, date);
  if (!found) return [];
  const seconds = found.seconds.flatMap((leg) => records.nonstops(leg));
  const paths = records.nonstops(found.first).flatMap((first) => seconds.map((second) => [first, second]));
  return paths.filter((path) => {
    const connects =
      daysBetween(date, path[1]!.date) * 24 * 60 + departure(path.slice(1)) >= arrival(path.slice(0, 1));
    const keepsLeg = path.some((offer) => template.some((leg) => sameFlight(leg, offer)));
    return sameNumbers(path, template) || (keepsLeg && connects);
  });
}

export function sameNumbers(a: readonly { flight_number: string }[], b: typeof a): boolean {
  return a.length === b.length && a.every((leg, index) => leg.flight_number === b[index]!.flight_number);
}

/** For each itinerary, the superlatives that it earns: comparing many numbers is work for code. */
export function superlatives(all: readonly Itinerary[], wishes: string): Map<Itinerary, string[]> {
  const notes = new Map(all.map((itinerary) => [itinerary, [] as string[]]));
  const award = (
    label: string,
    among: readonly Itinerary[],
    measure: (legs: Itinerary) => number,
    place = 0,
  ) => {
    const mark = distinct(among.map(measure)).sort((a, b) => a - b)[place];
    for (const itinerary of among) if (measure(itinerary) === mark) notes.get(itinerary)!.push(label);
  };
  const nonstops = all.filter((legs) => legs.length === 1);
  award('cheapest', all, fare);
  award('second cheapest', all, fare, 1);
  award('fastest', all, duration);
  award('second fastest', all, duration, 1);
  award('leaves first', all, departure);
  award('leaves last', all, (legs) => -departure(legs));
  award('arrives first', all, arrival);
  if (nonstops.length < all.length) award('cheapest nonstop', nonstops, fare);
  const hours = hoursIn(wishes);
  const inHours = all.filter((legs) => hours && departure(legs) >= hours.from && departure(legs) <= hours.to);
  if (inHours.length < all.length) award('cheapest that leaves in the hours mentioned', inHours, fare);
  return notes;
}
