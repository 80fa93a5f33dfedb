/** Builds one task's customer and reservations. Each family of tasks calls it to set up what it needs. */
import {
  BAG_FEE,
  CABINS,
  INSURANCE_FEE,
  type Cabin,
  type Customer,
  type Flight,
  type Leg,
  type Passenger,
  type Reservation,
} from '../../adapters/airline/database.js';
import { sum } from '../../src/analysis/stats/basics.js';
import type { Random } from '../../src/util/random.js';
import { fullName, type Card, type PaymentChoice, type Trip } from '../goal.js';
import { makeCustomer, makePeople, reservationCode } from './people.js';
import { rejectUnless } from './resolve.js';
import { DAY_MINUTES, freeBags } from './rules.js';
import { dateOf, dayOf, FIRST_DAY, LAST_DAY, minutesAgo, routeKey, TODAY, type World } from './world.js';

const MAX_RESERVATIONS = 32;
const PAST_FARES = { basic_economy: [54, 109], economy: [118, 239], business: [310, 780] } as const;

/** What a family fixes about a reservation. The rest is drawn. */
export interface ReservationSpec {
  route?: [origin: string, destination: string];
  day?: number;
  /** Of the first flight. The way home is always still to come. */
  status?: 'available' | 'cancelled' | 'delayed' | 'landed';
  roundTrip?: boolean;
  cabin?: Cabin;
  party?: number;
  passengers?: Passenger[];
  insured?: boolean;
  bags?: number;
  ageMinutes?: number;
  /** Paid in two parts, so that the total stands nowhere in the record. */
  inParts?: boolean;
}

export class TaskBuilder {
  readonly customer: Customer;
  readonly reservations: Reservation[] = [];
  /** The customer, two saved passengers, and others. */
  readonly people: Passenger[];
  /** Reservations that must not come first in the profile. */
  private readonly hidden = new Set<Reservation>();
  private readonly routesTaken = new Set<string>();

  /** A `plain` task leaves out every optional difficulty. */
  constructor(
    readonly world: World,
    readonly random: Random,
    private readonly index: number,
    private readonly salt: number,
    readonly plain: boolean,
  ) {
    this.people = makePeople(8, random);
    this.customer = makeCustomer(this.people[0]!, this.people.slice(1, 3), index, salt, random);
  }

  chance(probability: number): boolean {
    return this.random.next() < probability;
  }

  /** Whether to add a difficulty. */
  addsDifficulty(probability: number): boolean {
    return !this.plain && this.chance(probability);
  }

  /** A flight between two cities that nothing else in this task joins. */
  freshRoute(fits: (flight: Flight) => boolean = () => true): Flight {
    for (let tries = 0; tries < 500; tries++) {
      const flight = this.random.pick(this.world.list);
      const { origin, destination } = flight;
      if (this.routesTaken.has(routeKey(origin, destination)) || !fits(flight)) continue;
      this.routesTaken.add(routeKey(origin, destination)).add(routeKey(destination, origin));
      return flight;
    }
    rejectUnless(false, 'no such flight');
  }

  flightsOn(origin: string, destination: string, day: number, status: string = 'available'): Flight[] {
    const flights = this.world.routes.get(routeKey(origin, destination)) ?? [];
    const found = flights.filter(({ dates }) => dates[dateOf(day)]?.status === status);
    rejectUnless(found.length > 0, 'no flight that day');
    return found;
  }

  private leg({ flight_number, origin, destination }: Flight, day: number, cabin: Cabin): Leg {
    const [low, high] = PAST_FARES[cabin];
    return { flight_number, origin, destination, date: dateOf(day), price: this.random.int(low, high) };
  }

  private legs({ route, status = 'available', ...spec }: ReservationSpec, cabin: Cabin): Leg[] {
    const { random } = this;
    const usual =
      status === 'landed' ? random.int(FIRST_DAY + 1, TODAY - 1) : random.int(TODAY + 2, LAST_DAY - 5);
    const day = spec.day ?? (status === 'delayed' ? TODAY : usual);
    const out = route
      ? random.pick(this.flightsOn(...route, day, status))
      : this.freshRoute(({ dates }) => dates[dateOf(day)]?.status === status);
    if (!(spec.roundTrip ?? this.chance(0.4))) return [this.leg(out, day, cabin)];
    const backDay = Math.min(LAST_DAY, Math.max(day, TODAY) + random.int(3, 6));
    rejectUnless(backDay > day, 'no day left to come home');
    const back = random.pick(this.flightsOn(out.destination, out.origin, backDay));
    return [this.leg(out, day, cabin), this.leg(back, backDay, cabin)];
  }

  /** The customer and `count - 1` others. */
  party(count: number): Passenger[] {
    return [this.people[0]!, ...this.random.shuffle(this.people.slice(1, 6)).slice(0, count - 1)];
  }

  reserve(spec: ReservationSpec = {}): Reservation {
    const { random, customer } = this;
    const cabin = spec.cabin ?? random.pick(CABINS);
    const flights = this.legs(spec, cabin);
    const passengers = spec.passengers ?? this.party(spec.party ?? random.pick([1, 1, 2, 2, 3]));
    const insured = spec.insured ?? this.chance(0.4);
    const bags = spec.bags ?? random.int(0, passengers.length);
    const paidBags = Math.max(0, bags - freeBags(customer.membership, cabin, passengers.length));
    const each = sum(flights.map(({ price }) => price)) + (insured ? INSURANCE_FEE : 0);
    const reservation: Reservation = {
      reservation_id: reservationCode(this.index * MAX_RESERVATIONS + this.reservations.length, this.salt),
      user_id: customer.user_id,
      origin: flights[0]!.origin,
      destination: flights[0]!.destination,
      flight_type: flights.length > 1 ? 'round_trip' : 'one_way',
      cabin,
      flights,
      passengers,
      payment_history: this.payments(each * passengers.length + BAG_FEE * paidBags, spec.inParts),
      created_at: minutesAgo(spec.ageMinutes ?? random.int(8 * DAY_MINUTES, 14 * DAY_MINUTES)),
      total_baggages: bags,
      nonfree_baggages: paidBags,
      insurance: insured ? 'yes' : 'no',
    };
    this.reservations.push(reservation);
    return reservation;
  }

  private payments(price: number, inParts: boolean = false): Reservation['payment_history'] {
    const methods = Object.values(this.customer.payment_methods);
    const card = this.random.pick(methods.filter(({ source }) => source === 'credit_card')).id;
    if (!inParts) return [{ payment_id: card, amount: price }];
    const part = this.random.int(21, Math.floor(price / 2));
    return [
      { payment_id: methods.find(({ source }) => source === 'gift_card')?.id ?? card, amount: part },
      { payment_id: card, amount: price - part },
    ];
  }

  /** Adds a reservation that differs in one respect, and returns what tells the two apart. */
  private addLookalike(target: Reservation): Partial<Trip> {
    const { origin, destination, cabin, passengers, flights } = target;
    const day = dayOf(flights[0]!.date);
    const roundTrip = flights.length > 1;
    const same: ReservationSpec = { route: [origin, destination], day, cabin, passengers, roundTrip };
    const companion = passengers.at(-1)!;
    const ways = ['date', 'date', 'direction', 'cabin', ...(passengers.length > 1 ? ['companion'] : [])];
    const way = day > TODAY ? this.random.pick(ways) : 'date';
    if (way === 'date') {
      const near = day + this.random.pick([-1, 1, 2]);
      this.reserve({ ...same, day: day > TODAY ? near : this.random.int(TODAY + 2, LAST_DAY - 5) });
    } else if (way === 'direction') {
      this.reserve({ ...same, route: [destination, origin] });
    } else if (way === 'cabin') {
      this.reserve({ ...same, cabin: this.random.pick(CABINS.filter((other) => other !== cabin)) });
    } else {
      this.reserve({ ...same, passengers: [...passengers.slice(0, -1), this.people[7]!] });
    }
    return way === 'cabin' ? { cabin } : way === 'companion' ? { companion: fullName(companion) } : {};
  }

  /** How the customer refers to a reservation: by its id, by a description, or by one among near-duplicates. */
  tripFor(reservation: Reservation, how?: 'named' | 'described' | 'among lookalikes'): Trip {
    const { reservation_id: id, origin, destination, flights } = reservation;
    const back = flights.length > 1 && { returnDate: flights.at(-1)!.date };
    const trip: Trip = { origin, destination, date: flights[0]!.date, ...back };
    const manner = how ?? (this.addsDifficulty(0.5) ? 'described' : 'named');
    if (manner === 'named') return { id, ...trip };
    if (manner === 'described')
      return this.addsDifficulty(0.4) ? { ...trip, ...this.addLookalike(reservation) } : trip;
    this.hidden.add(reservation);
    return { ...trip, ...this.addLookalike(reservation), ...this.addLookalike(reservation) };
  }

  card(): Card {
    const cards = Object.values(this.customer.payment_methods).filter((one) => one.source === 'credit_card');
    const { brand, last_four: lastFour } = this.random.pick(cards);
    return { source: 'credit_card', brand, lastFour };
  }

  /** Replaces the customer's gift cards or certificates. Call it before anything is paid with them. */
  setBalances(source: 'gift_card' | 'certificate', amounts: number[]): void {
    const kept = Object.values(this.customer.payment_methods).filter((one) => one.source !== source);
    const added = amounts.map((amount) => {
      return { source, id: `${source}_${this.random.int(4_000_000, 9_999_999)}`, amount };
    });
    const methods = this.random.shuffle([...kept, ...added]);
    this.customer.payment_methods = Object.fromEntries(methods.map((one) => [one.id, one]));
  }

  /** Mostly a credit card, and otherwise a gift card. */
  payment(): PaymentChoice[] {
    const gifts = Object.values(this.customer.payment_methods).filter(({ source }) => source === 'gift_card');
    if (gifts.length === 0 || !this.addsDifficulty(0.4)) return [this.card()];
    return [
      { source: 'gift_card', which: gifts.length === 1 ? 'only' : this.random.pick(['larger', 'smaller']) },
    ];
  }

  /** Adds trips that have nothing to do with the goal, and lists all of them in the profile. */
  finish(): void {
    for (let count = this.random.int(1, 2); count > 0; count--) {
      this.reserve(this.chance(0.25) ? { status: 'landed', roundTrip: false } : {});
    }
    const shuffled = this.random.shuffle(this.reservations);
    const first = shuffled.find((one) => !this.hidden.has(one))!;
    this.customer.reservations = [...new Set([first, ...shuffled])].map((one) => one.reservation_id);
  }
}
