import { CABINS, type Flight } from '../../../adapters/airline/database.js';
import type { Journey, Person, Request, Tender, WishOf } from '../../goal.js';
import { demand } from '../resolve.js';
import { freeBags, MAX_PASSENGERS } from '../rules.js';
import type { Scene } from '../scene.js';
import { dateOf, dayOf, distance, LAST_DAY, routeKey, TODAY } from '../world.js';

type Route = Pick<Flight, 'origin' | 'destination'>;

export const travelDay = (scene: Scene): number => scene.random.int(TODAY + 1, LAST_DAY - 6);

export function nonstop(scene: Scene, { origin, destination }: Route, day: number): Journey {
  const journey: Journey = { origin, destination, date: dateOf(day), oneStop: false, prefer: 'cheapest' };
  const how = scene.random.pick([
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
    flightNumber: scene.random.pick(scene.flightsOn(origin, destination, day)).flight_number,
  };
}

/** Between cities with no nonstop flight, so that "the cheapest" has one meaning. */
function connection(scene: Scene): Journey {
  const { origin, destination: hub } = scene.freshRoute();
  const { destination } = scene.freshRoute((flight) => flight.origin === hub);
  const isServed = scene.world.routes.has(routeKey(origin, destination));
  demand(!isServed && distance(origin, destination) > 1, 'no need to connect');
  return { origin, destination, date: dateOf(travelDay(scene)), oneStop: true, prefer: 'cheapest' };
}

/** A saved passenger may be given by name alone. */
export function asKnown(scene: Scene, person: Person): Person {
  const isSaved = scene.customer.saved_passengers.some((saved) => saved === person);
  return isSaved && scene.twist(0.5)
    ? { first_name: person.first_name, last_name: person.last_name }
    : person;
}

export function booking(scene: Scene, journeys: WishOf<'book'>['journeys'], size?: number): WishOf<'book'> {
  const { random } = scene;
  const seats = size ?? random.pick([1, 1, 1, 2, 2, 3, MAX_PASSENGERS]);
  const cabin = random.pick(CABINS);
  const free = freeBags(scene.customer.membership, cabin, seats);
  return {
    kind: 'book',
    journeys,
    cabin,
    passengers: scene.party(seats).map((person) => asKnown(scene, person)),
    bags: random.pick([0, 1, 2, ...(free <= 6 ? [free, free + 1, free + 2] : [seats])]),
    insurance: scene.chance(0.4),
    payment: [scene.card()],
  };
}

export function bookOneWay(scene: Scene, size?: number): Request & { wish: WishOf<'book'> } {
  return { wish: booking(scene, [nonstop(scene, scene.freshRoute(), travelDay(scene))], size) };
}

export function bookRoundTrip(scene: Scene): Request {
  const out = nonstop(scene, scene.freshRoute(), travelDay(scene));
  const home = { origin: out.destination, destination: out.origin };
  return { wish: booking(scene, [out, nonstop(scene, home, dayOf(out.date) + scene.random.int(2, 6))]) };
}

export function bookConnection(scene: Scene): Request {
  return { wish: booking(scene, [connection(scene)]) };
}

export function bookSplitPayment(scene: Scene): Request {
  const { random } = scene;
  const [certificates, gifts] = random.pick([
    [1, 0],
    [0, 1],
    [1, 1],
    [0, 2],
    [2, 0],
    [2, 1],
  ] as const);
  const tenders = (source: 'gift_card' | 'certificate', count: number): Tender[] =>
    (count === 2 ? (['larger', 'smaller'] as const) : (['only'] as const))
      .slice(0, count)
      .map((which) => ({ source, which }));
  scene.hold('certificate', random.shuffle([100, 150, 200, 250]).slice(0, certificates));
  scene.hold('gift_card', [random.int(70, 140), random.int(15, 69)].slice(0, gifts));
  const payment = [...tenders('certificate', certificates), ...tenders('gift_card', gifts), scene.card()];
  return { wish: { ...bookOneWay(scene).wish, payment } };
}
