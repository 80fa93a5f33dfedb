/** A seed's timetable. Tasks choose among its flights and never change them, so each is independent of the rest. */
import { AIRPORTS, NOW, type Flight, type FlightDay } from '../../adapters/airline/database.js';
import { seeded, type Random } from '../../src/util/random.js';

export const TODAY = 15;
export const FIRST_DAY = 8;
export const LAST_DAY = 30;
const NOW_MINUTE = 15 * 60;

/** Each route has a morning, a midday and an evening flight, leaving between these quarter hours. */
const BANKS = [
  [24, 36],
  [44, 58],
  [64, 73],
] as const;
/** Airports stand in a shuffled ring, and each is joined to those this many places on. */
const RING_STEPS = [1, 3, 7];

/** Quarter hours of flying east of San Francisco and north of Miami, roughly. */
// prettier-ignore
const POSITIONS: Record<string, [number, number]> = {
  SFO: [0, 4], JFK: [15, 5], LAX: [1, 3], ORD: [11, 5], DFW: [8, 2], DEN: [5, 5], SEA: [0, 7],
  ATL: [12, 3], MIA: [13, 0], BOS: [16, 6], PHX: [3, 2], IAH: [8, 1], LAS: [2, 3], MCO: [13, 1],
  EWR: [15, 5], CLT: [13, 3], MSP: [9, 6], DTW: [12, 5], PHL: [15, 5], LGA: [15, 5],
};

export interface World {
  seed: string;
  flights: Record<string, Flight>;
  list: Flight[];
  /** By `routeKey`. Every route is flown in both directions. */
  routes: Map<string, Flight[]>;
}

const two = (value: number): string => String(value).padStart(2, '0');
const clock = (minute: number): string => `${two(Math.floor(minute / 60))}:${two(minute % 60)}:00`;

const DATES = Array.from({ length: 32 }, (_, day) => `2024-05-${two(day)}`);
const NOW_MS = Date.parse(`${NOW}Z`);

export const dateOf = (day: number): string => DATES[day] ?? '';
export const dayOf = (date: string): number => Number(date.slice(-2));
export const minuteOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3, 5));
export const routeKey = (origin: string, destination: string): string => `${origin}-${destination}`;

export function minutesAgo(minutes: number): string {
  return new Date(NOW_MS - minutes * 60_000).toISOString().slice(0, 19);
}

export function distance(a: string, b: string): number {
  const [[ax, ay], [bx, by]] = [POSITIONS[a] ?? [0, 0], POSITIONS[b] ?? [0, 0]];
  return Math.max(Math.abs(ax - bx), Math.abs(ay - by));
}

function openDay(random: Random): FlightDay {
  // One cabin in eight is nearly full, so the cheapest flight does not always have room.
  const seats = (): number => (random.int(1, 8) === 1 ? random.int(0, 3) : random.int(5, 24));
  return {
    status: 'available',
    available_seats: { basic_economy: seats(), economy: seats(), business: seats() },
    prices: {
      basic_economy: random.int(54, 109),
      economy: random.int(118, 239),
      business: random.int(310, 780),
    },
  };
}

function statusOn(day: number, leaves: number, lands: number, random: Random): FlightDay {
  if (random.int(1, 30) === 1) return { status: 'cancelled' };
  if (day > TODAY) return openDay(random);
  const at = (minute: number): string => `${dateOf(day + Math.floor(minute / 1440))}T${clock(minute % 1440)}`;
  if (day < TODAY || lands <= NOW_MINUTE) {
    return { status: 'landed', actual_departure_time_est: at(leaves), actual_arrival_time_est: at(lands) };
  }
  if (leaves <= NOW_MINUTE) {
    return { status: 'flying', actual_departure_time_est: at(leaves), estimated_arrival_time_est: at(lands) };
  }
  const delay = random.int(1, 3) === 1 ? random.int(70, 220) : 0;
  return {
    status: delay > 0 ? 'delayed' : 'on time',
    estimated_departure_time_est: at(leaves + delay),
    estimated_arrival_time_est: at(lands + delay),
  };
}

function makeFlight(
  number: number,
  origin: string,
  destination: string,
  leaves: number,
  random: Random,
): Flight {
  const lands = leaves + 15 * (4 + distance(origin, destination));
  const dates: Flight['dates'] = {};
  for (let day = FIRST_DAY; day <= LAST_DAY; day++) dates[dateOf(day)] = statusOn(day, leaves, lands, random);
  return {
    flight_number: `HAT${number}`,
    origin,
    destination,
    scheduled_departure_time_est: clock(leaves),
    scheduled_arrival_time_est: clock(lands),
    dates,
  };
}

export function makeWorld(seed: string): World {
  const random = seeded('world', seed);
  const ring = random.shuffle(Object.keys(AIRPORTS));
  const numbers = random.shuffle(Array.from({ length: 600 }, (_, index) => 400 + index));
  const routes = new Map<string, Flight[]>();
  const fly = (origin: string, destination: string): void => {
    const flights = BANKS.map(([from, to]) =>
      makeFlight(numbers.pop()!, origin, destination, 15 * random.int(from, to), random),
    );
    routes.set(routeKey(origin, destination), flights);
  };
  ring.forEach((here, place) => {
    for (const there of RING_STEPS.map((step) => ring[(place + step) % ring.length]!)) {
      if (distance(here, there) === 0) continue;
      fly(here, there);
      fly(there, here);
    }
  });
  // By number, so that a search does not list its results by time of day.
  const list = [...routes.values()].flat().sort((a, b) => (a.flight_number < b.flight_number ? -1 : 1));
  return { seed, flights: Object.fromEntries(list.map((one) => [one.flight_number, one])), list, routes };
}
