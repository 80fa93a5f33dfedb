/** Choosing the day and the flights of one direction, for a new booking or a change. */
import { PAGE_SIZE, type Option } from '../loop/choice.js';
import { Clarification } from '../loop/signals.js';
import { addDays, shortDate, weekday } from '../text/dates.js';
import { distinct, dollars } from '../text/words.js';
import { refOf, searches } from './calls.js';
import { said, travelDates, type AirlineContext, type Sourced } from './references.js';
import { cabinName } from './describe.js';
import type { CallBuilder } from './call-builder.js';
import { fare } from './fares.js';
import {
  itineraryText,
  priced,
  sameNumbers,
  scheduleText,
  searched,
  superlatives,
  variantPaths,
  variantSearches,
  type Itinerary,
  type Party,
} from './itineraries.js';
import { sameFlight } from './records.js';
import type { FlightRef, Leg, Route } from './types.js';

/** What choosing a day needs to know of a direction. */
export interface DateContext {
  /** Such as "outbound trip from JFK to SEA". */
  label: string;
  /** The legs already chosen for the direction before this one. */
  before: FlightRef[];
}

export interface Journey extends DateContext {
  routes: Route[];
  party: Party;
  /** Booked legs on this route, which the customer may want again. */
  template: Leg[];
  /** Whether the route is still to be fixed by the choice of flights. */
  setsRoute?: boolean;
}

const LISTED = 6;

export const routeOf = (legs: readonly Route[]): Route => ({
  origin: legs[0]!.origin,
  destination: legs.at(-1)!.destination,
});

/** The dates that the customer named, then `derived`; once they have been asked, every day of the coming weeks. */
export function dateOptions(
  c: AirlineContext,
  draft: CallBuilder,
  journey: DateContext,
  derived: Sourced<string>[],
): Option<string>[] {
  const earliest = journey.before.at(-1)?.date ?? c.records.today;
  const coming = Array.from(
    { length: c.dialogue.hasAsked(`date of ${journey.label}`) ? PAGE_SIZE : 0 },
    (_, days) => ({
      value: addDays(earliest, days),
      source: 'calendar',
    }),
  );
  const all = [...travelDates(c), ...derived, ...coming].filter(({ value }) => value >= earliest);
  return distinct(all, ({ value }) => value).map(({ value, source }) => ({
    text: `${weekday(value)} ${shortDate(value)}`,
    value,
    source: distinct([source, derived.find((each) => each.value === value)?.source ?? source]).join('; '),
    unlikely: source === 'calendar',
    call: draft.with({ flights: [...journey.before.map(refOf), { date: value }] }),
  }));
}

function callFor(draft: CallBuilder, journey: Journey, legs: Itinerary, route: Route) {
  return draft.with({ ...(journey.setsRoute && route), flights: [...journey.before, ...legs].map(refOf) });
}

/** Too many for one question: the first flight is chosen, on the merits of the best that it leads to. */
async function narrow(
  c: AirlineContext,
  draft: CallBuilder,
  journey: Journey,
  options: Option<Itinerary>[],
  ask: string,
) {
  const startingLike = (legs: Itinerary) => options.filter(({ value }) => sameFlight(value[0]!, legs[0]!));
  const firsts = distinct(options, ({ value }) => value[0]!.flight_number);
  return c.judge.pick({
    topic: `flights of ${journey.label}`,
    question: `Which flight should the ${journey.label} start with? The notes describe the whole trip.`,
    options: firsts.map(({ value: legs }) => {
      const group = startingLike(legs);
      const notes = distinct(group.flatMap(({ source }) => source?.split(', ') ?? []));
      const first = scheduleText(legs.slice(0, 1)).split(',')[0]!;
      return {
        text: `${first}, ${legs.length === 1 ? 'nonstop' : 'then a connection'}, from ${dollars(fare(legs))} each`,
        value: group,
        source: notes.join(', ') || undefined,
        call: draft.with({ flights: [...journey.before, legs[0]!].map(refOf) }),
      };
    }),
    ask,
  });
}

export async function pickItinerary(
  c: AirlineContext,
  draft: CallBuilder,
  journey: Journey,
  date: string,
): Promise<Itinerary> {
  const { label, party, template } = journey;
  const days = journey.routes.map((route) => ({ ...route, date }));
  await c.tools.read([...days.flatMap(searches), ...variantSearches(template, date)]);
  const found = priced(
    days.flatMap((day) => searched(c.records, day)),
    party,
  );
  const all = distinct([...found, ...priced(variantPaths(c.records, template, date), party)], scheduleText);
  const where = `the ${label} on ${shortDate(date)} in ${cabinName(party.cabin)}`;
  if (all.length === 0) {
    throw new Clarification(
      `date of ${label}`,
      `There are no seats for ${where}. Which other date would suit you?`,
    );
  }

  const { reservation_id: id } = draft.call.arguments;
  const ofReservation = typeof id === 'string' ? ` (reservation ${id})` : ' (the new booking)';
  const { text } = c.dialogue;
  const notes = superlatives(found, text);
  let options = all.map((legs): Option<Itinerary> => {
    const named = legs.every((leg) => text.toUpperCase().includes(leg.flight_number));
    const source = [
      ...(notes.get(legs) ?? []),
      ...(sameNumbers(legs, template) ? ['the same flight numbers as booked'] : []),
      ...(named ? [said(legs.map((leg) => leg.flight_number).join(' '))] : []),
    ];
    const call = callFor(draft, journey, legs, routeOf(legs));
    return { text: itineraryText(legs), value: legs, source: source.join(', ') || undefined, call };
  });
  const shown = distinct([...options.filter(({ source }) => source), ...options]).slice(0, LISTED);
  const noNonstop = all.every((legs) => legs.length > 1) ? 'Every option that day has a stop. ' : '';
  const ask = `${noNonstop}Which flights would you like for ${where}?\n${shown.map((option) => `- ${option.text}`).join('\n')}`;
  if (options.length > PAGE_SIZE) options = await narrow(c, draft, journey, options, ask);
  return c.judge.pick({
    topic: `flights of ${label}`,
    question: `Which flights does the customer want for ${where}${ofReservation}? Respect any wish about times, stops and price.`,
    options,
    exhaustive: true,
    none: 'None fits, or the customer has not said how to choose',
    ask,
  });
}
