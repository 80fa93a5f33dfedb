import { CABINS, type Flight } from '../../../adapters/airline/database.js';
import type { Journey, Person, GoalRequest, PaymentChoice, WishOf } from '../../goal.js';
import { rejectUnless } from '../resolve.js';
import { freeBags, MAX_PASSENGERS } from '../rules.js';
import type { TaskBuilder } from '../task-builder.js';
import { dateOf, dayOf, distance, LAST_DAY, routeKey, TODAY } from '../world.js';

type Route = Pick<Flight, 'origin' | 'destination'>;

export const travelDay = (builder: TaskBuilder): number => builder.random.int(TODAY + 1, LAST_DAY - 6);

export function nonstop(builder: TaskBuilder, { origin, destination }: Route, day: number): Journey {
  const journey: Journey = { origin, destination, date: dateOf(day), oneStop: false, prefer: 'cheapest' };
  const how = builder.random.pick([
    'cheapest',
    'cheapest',
    'earliest',
    'latest',
    'number',
    'afternoon',
  ] as const);
  if (how === 'afternoon') return { ...journey, afterNoon: true };
  if (how !== 'number') return { ...journey, prefer: how };
  return {
    ...journey,
    flightNumber: builder.random.pick(builder.flightsOn(origin, destination, day)).flight_number,
  };
}

/** Between cities with no nonstop flight, so that "the cheapest" has one meaning. */
function connection(builder: TaskBuilder): Journey {
  const { origin, destination: hub } = builder.freshRoute();
  const { destination } = builder.freshRoute((flight) => flight.origin === hub);
  const isServed = builder.world.routes.has(routeKey(origin, destination));
  rejectUnless(!isServed && distance(origin, destination) > 1, 'no need to connect');
  return { origin, destination, date: dateOf(travelDay(builder)), oneStop: true, prefer: 'cheapest' };
}

/** A saved passenger may be given by name alone. */
export function asKnown(builder: TaskBuilder, person: Person): Person {
  const isSaved = builder.customer.saved_passengers.some((saved) => saved === person);
  return isSaved && builder.addsDifficulty(0.5)
    ? { first_name: person.first_name, last_name: person.last_name }
    : person;
}

function booking(builder: TaskBuilder, journeys: WishOf<'book'>['journeys'], size?: number): WishOf<'book'> {
  const { random } = builder;
  const seats = size ?? random.pick([1, 1, 1, 2, 2, 3, MAX_PASSENGERS]);
  const cabin = random.pick(CABINS);
  const free = freeBags(builder.customer.membership, cabin, seats);
  return {
    kind: 'book',
    journeys,
    cabin,
    passengers: builder.party(seats).map((person) => asKnown(builder, person)),
    bags: random.pick([0, 1, 2, ...(free <= 6 ? [free, free + 1, free + 2] : [seats])]),
    insurance: builder.chance(0.4),
    payment: [builder.card()],
  };
}

export function bookOneWay(builder: TaskBuilder, size?: number): GoalRequest & { wish: WishOf<'book'> } {
  return { wish: booking(builder, [nonstop(builder, builder.freshRoute(), travelDay(builder))], size) };
}

export function bookRoundTrip(builder: TaskBuilder): GoalRequest {
  const out = nonstop(builder, builder.freshRoute(), travelDay(builder));
  const home = { origin: out.destination, destination: out.origin };
  return {
    wish: booking(builder, [out, nonstop(builder, home, dayOf(out.date) + builder.random.int(2, 6))]),
  };
}

export function bookConnection(builder: TaskBuilder): GoalRequest {
  return { wish: booking(builder, [connection(builder)]) };
}

export function bookSplitPayment(builder: TaskBuilder): GoalRequest {
  const { random } = builder;
  const [certificates, gifts] = random.pick([
    [1, 0],
    [0, 1],
    [1, 1],
    [0, 2],
    [2, 0],
    [2, 1],
  ] as const);
  const tenders = (source: 'gift_card' | 'certificate', count: number): PaymentChoice[] =>
    (count === 2 ? (['larger', 'smaller'] as const) : (['only'] as const))
      .slice(0, count)
      .map((which) => ({ source, which }));
  builder.setBalances('certificate', random.shuffle([100, 150, 200, 250]).slice(0, certificates));
  builder.setBalances('gift_card', [random.int(70, 140), random.int(15, 69)].slice(0, gifts));
  const payment = [...tenders('certificate', certificates), ...tenders('gift_card', gifts), builder.card()];
  return { wish: { ...bookOneWay(builder).wish, payment } };
}
