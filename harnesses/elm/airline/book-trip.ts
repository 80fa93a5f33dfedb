/** The first half of a booking: where, in which cabin, who, and on which flights. */
import { PAGE_SIZE, type Option } from '../loop/choice.js';
import { Clarification, Refusal } from '../loop/signals.js';
import { distinct, listed } from '../text/words.js';
import { refOf } from './calls.js';
import { directionsOf, focus, said, shiftedDates, type AirlineContext } from './references.js';
import { airportText, cabinName, fullName, personText } from './describe.js';
import type { CallBuilder } from './call-builder.js';
import { MAX_PASSENGERS } from './fares.js';
import type { Itinerary, Party } from './itineraries.js';
import { dateOptions, pickItinerary, routeOf, type Journey } from './journey.js';
import { people } from './people.js';
import { placesIn, sameCity } from './places.js';
import { RULES } from './rules.js';
import { CABINS, type Cabin, type Passenger, type Reservation, type Route } from './types.js';

/** One airport, or all those of a city when the customer does not mind which. */
async function pickAirports(
  c: AirlineContext,
  draft: CallBuilder,
  end: keyof Route,
  other: string[],
): Promise<string[]> {
  const { records, dialogue } = c;
  const spoken = placesIn(dialogue.text, records.airports);
  const widened = dialogue.hasAsked(end);
  const candidates = [
    ...spoken.map(({ code, words }) => ({ code, source: said(words) })),
    ...spoken.flatMap(({ code }) => sameCity(code).map((near) => ({ code: near, source: `near ${code}` }))),
    ...[...focus(c), ...records.all].flatMap((trip) =>
      [trip.origin, trip.destination].map((code) => ({
        code,
        source: `on reservation ${trip.reservation_id}`,
      })),
    ),
    ...(widened ? records.airports.map(({ iata }) => ({ code: iata, source: undefined })) : []),
  ].filter(({ code }) => other.length !== 1 || other[0] !== code);
  const options = distinct(candidates, ({ code }) => code).map(({ code, source }): Option<string[]> => ({
    text: airportText(records, code),
    value: [code],
    source,
    call: draft.with({ [end]: code }),
  }));
  const city = spoken.map(({ code }) => sameCity(code)).find((codes) => codes.length > 1);
  const anyOf =
    city && !widened ? [{ text: `Any of ${listed(city)}`, value: city, call: draft.with({}) }] : [];
  const chosen = await c.judge.pick({
    topic: end,
    question: `Where does the new trip ${end === 'origin' ? 'start' : 'go to'}?`,
    options: [...anyOf, ...options],
    ask: `Which city or airport are you flying ${end === 'origin' ? 'from' : 'to'}? I need the origin and the destination.`,
  });
  if (chosen.length === 1) draft.set({ [end]: chosen[0] });
  return chosen;
}

export async function pickRoutes(c: AirlineContext, draft: CallBuilder): Promise<Route[]> {
  const origins = await pickAirports(c, draft, 'origin', []);
  const destinations = await pickAirports(c, draft, 'destination', origins);
  return origins.flatMap((origin) => destinations.map((destination) => ({ origin, destination })));
}

export function pickTripType(c: AirlineContext, draft: CallBuilder): Promise<Reservation['flight_type']> {
  return c.judge.pick({
    topic: 'trip type',
    question: 'Is the new trip one way or a round trip?',
    options: (['one_way', 'round_trip'] as const).map((value) => ({
      text: value.replace('_', ' '),
      value,
      call: draft.with({ flight_type: value }),
    })),
    ask: 'Is this trip one way or a round trip?',
  });
}

export function pickCabin(c: AirlineContext, draft: CallBuilder): Promise<Cabin> {
  return c.judge.pick({
    topic: 'cabin',
    question:
      'Which cabin does the customer want for the new trip? Basic economy and economy are different cabins.',
    options: CABINS.map((value) => ({ text: cabinName(value), value, call: draft.with({ cabin: value }) })),
    ask: 'Which cabin would you like: basic economy, economy or business?',
  });
}

const ASK_PARTY =
  'Who is travelling? Please give the first name, last name and date of birth of each passenger.';

export async function pickParty(c: AirlineContext, draft: CallBuilder): Promise<Passenger[]> {
  const party: Passenger[] = [];
  for (;;) {
    const left = people(c).filter(
      ({ value }) => !party.some((person) => personText(person) === personText(value)),
    );
    const adding = (person: object) =>
      party.length < MAX_PASSENGERS ? draft.with({ passengers: [...party, person] }) : undefined;
    const unknown = {
      text: 'Someone else, or the customer has not said who',
      value: 'unknown' as const,
      call: adding({}),
    };
    const options: Option<Passenger | 'complete' | 'unknown'>[] = [
      ...left.slice(0, PAGE_SIZE - 1).map(({ value, source }) => ({
        text: `Add ${personText(value)}`,
        value,
        source,
        call: adding(value),
        compatible: true,
      })),
      unknown,
    ];
    if (party.length > 0) {
      options.push({ text: 'Nobody else', value: 'complete', call: draft.with({ passengers: [...party] }) });
    }
    const question =
      party.length === 0
        ? 'Who is the first passenger on the new booking?'
        : `The new booking has ${listed(party.map(fullName))}. Who else is on this same booking?`;
    const next =
      (await c.judge.weigh({ topic: 'passengers', question, lead: question, options, out: unknown }))
        ?.value ?? 'unknown';
    if (next === 'complete') return party;
    if (party.length === MAX_PASSENGERS) throw new Refusal(RULES.partySize);
    if (next === 'unknown') throw new Clarification('passengers', ASK_PARTY);
    party.push(next);
  }
}

async function pickDirection(
  c: AirlineContext,
  draft: CallBuilder,
  routes: Route[],
  party: Party,
  before: Itinerary,
) {
  const ends = (end: keyof Route): string => distinct(routes.map((route) => route[end])).join('/');
  const label = `${before.length === 0 ? 'outbound' : 'return'} trip from ${ends('origin')} to ${ends('destination')}`;
  const booked = distinct([...focus(c), ...c.records.all]).flatMap((trip) =>
    directionsOf(trip).map((direction) => ({
      ...direction,
      id: trip.reservation_id,
      meant: focus(c).includes(trip),
    })),
  );
  const alike = booked.filter((each) =>
    routes.some((r) => r.origin === each.origin && r.destination === each.destination),
  );
  const derived = [
    ...distinct([...alike, ...booked.filter(({ meant }) => meant)]).map(({ id, name, date }) => ({
      value: date,
      source: `the day of the ${name} trip in ${id}`,
    })),
    ...[...before.slice(0, 1), ...alike].flatMap(({ date }) => shiftedDates(c, date)),
    ...before.slice(0, 1).map(({ date }) => ({ value: date, source: 'the day of the outbound trip' })),
  ];
  const journey: Journey = { label, routes, party, before, template: [], setsRoute: before.length === 0 };
  const date = await c.judge.pick({
    topic: `date of ${label}`,
    question: `On which day does the customer want the ${label}?`,
    options: dateOptions(c, draft, journey, derived),
    ask: `On which date would you like to fly the ${label}?`,
  });
  const template = (alike.find((each) => each.date === date) ?? alike[0])?.legs ?? [];
  return pickItinerary(c, draft, { ...journey, template }, date);
}

export async function pickFlights(
  c: AirlineContext,
  draft: CallBuilder,
  routes: Route[],
  party: Party,
  round: boolean,
) {
  const outbound = await pickDirection(c, draft, routes, party, []);
  const route = routeOf(outbound);
  draft.set({ ...route });
  const home = { origin: route.destination, destination: route.origin };
  const legs = round ? [...outbound, ...(await pickDirection(c, draft, [home], party, outbound))] : outbound;
  draft.set({ flights: legs.map(refOf) });
  return { route, legs };
}
