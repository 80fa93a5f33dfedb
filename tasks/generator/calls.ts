/** The write that grants a wish, whether or not the policy allows it. */
import {
  BAG_FEE,
  INSURANCE_FEE,
  type Cabin,
  type Customer,
  type Payment,
  type Reservation,
} from '../../adapters/airline/database.js';
import type { State } from '../../adapters/airline/state.js';
import { dayOf, type LegRef } from '../../adapters/airline/writes.js';
import { sum } from '../../src/analysis/stats/basics.js';
import type { JsonObject } from '../../src/util/json.js';
import { fullName, type PaymentChoice, type Wish, type WishOf } from '../goal.js';
import { balanceOf, rejectUnless, fareOf, findFlights, findMethod, findPassenger } from './resolve.js';
import { COMPENSATION, freeBags } from './rules.js';

export interface ExpectedCall {
  name: string;
  arguments: JsonObject;
  compare_args?: string[];
}

const refOf = ({ flight_number, date }: LegRef): LegRef => ({ flight_number, date });

/** Drains each method in turn. Only the first certificate counts, as the policy allows one. */
function splitPayment(customer: Customer, tenders: PaymentChoice[], price: number): Payment[] {
  const certificate = tenders.find(({ source }) => source === 'certificate');
  let due = price;
  const payments = tenders
    .filter((choice) => choice.source !== 'certificate' || choice === certificate)
    .map((choice) => {
      const method = findMethod(customer, choice);
      const amount = Math.min(due, balanceOf(method));
      rejectUnless(amount > 0, 'a payment method with nothing to pay');
      due -= amount;
      return { payment_id: method.id, amount };
    });
  rejectUnless(due === 0, 'too little money');
  return payments;
}

export function bookingCall(state: State, customer: Customer, wish: WishOf<'book'>): ExpectedCall {
  const { journeys, cabin, bags } = wish;
  const seats = wish.passengers.length;
  const legs = journeys.flatMap((journey) => findFlights(state, journey, cabin, seats));
  const paidBags = Math.max(0, bags - freeBags(customer.membership, cabin, seats));
  const price = (fareOf(legs, cabin) + (wish.insurance ? INSURANCE_FEE : 0)) * seats + BAG_FEE * paidBags;
  return {
    name: 'book_reservation',
    arguments: {
      user_id: customer.user_id,
      origin: journeys[0].origin,
      destination: journeys[0].destination,
      flight_type: journeys.length > 1 ? 'round_trip' : 'one_way',
      cabin,
      flights: legs.map(refOf),
      passengers: wish.passengers.map((person) => findPassenger(customer, person)),
      payment_methods: splitPayment(customer, wish.payment, price),
      total_baggages: bags,
      nonfree_baggages: paidBags,
      insurance: wish.insurance ? 'yes' : 'no',
    },
  };
}

/** With nothing to pay, any method leads to the same state, so it is not compared. */
function paidUpdate(
  name: string,
  args: JsonObject,
  customer: Customer,
  tenders: PaymentChoice[],
  due: number,
): ExpectedCall {
  const method = tenders.map((choice) => findMethod(customer, choice)).find((one) => balanceOf(one) >= due);
  rejectUnless(method, 'too little money');
  const action = { name, arguments: { ...args, payment_id: method.id } };
  return due === 0 ? { ...action, compare_args: Object.keys(args) } : action;
}

/** What the reservation's passengers owe (or are owed) for flying `legs` in `cabin` instead. */
export function fareDifference(state: State, reservation: Reservation, legs: LegRef[], cabin: Cabin): number {
  const seats = reservation.passengers.length;
  const fares = legs.map((leg) => {
    const kept = reservation.flights.find(
      (old) => old.flight_number === leg.flight_number && old.date === leg.date,
    );
    if (kept && cabin === reservation.cabin) return kept.price;
    const day = dayOf(state, leg);
    rejectUnless(day.status === 'available' && day.available_seats[cabin] >= seats, 'no seats');
    return day.prices[cabin];
  });
  return (sum(fares) - sum(reservation.flights.map(({ price }) => price))) * seats;
}

function newLegs(state: State, reservation: Reservation, { journey, back }: WishOf<'flights'>): LegRef[] {
  const { flights, cabin, passengers, destination } = reservation;
  const turn = flights.findIndex((leg) => leg.destination === destination) + 1;
  const chosen = findFlights(state, journey, cabin, passengers.length);
  return back ? [...flights.slice(0, turn), ...chosen] : [...chosen, ...flights.slice(turn)];
}

/** `null` when no tool can do it. */
export function changeCall(state: State, reservation: Reservation, wish: Wish): ExpectedCall | null {
  const { reservation_id, user_id, passengers } = reservation;
  const customer = state.users.get(user_id);
  switch (wish.kind) {
    case 'cancel':
      return { name: 'cancel_reservation', arguments: { reservation_id } };
    case 'flights':
    case 'cabin': {
      const cabin = wish.kind === 'cabin' ? wish.cabin : reservation.cabin;
      const flights = (wish.kind === 'cabin' ? reservation.flights : newLegs(state, reservation, wish)).map(
        refOf,
      );
      const due = fareDifference(state, reservation, flights, cabin);
      return paidUpdate(
        'update_reservation_flights',
        { reservation_id, cabin, flights },
        customer,
        wish.payment,
        due,
      );
    }
    case 'bags': {
      const paid = Math.max(0, wish.to - freeBags(customer.membership, reservation.cabin, passengers.length));
      const args = { reservation_id, total_baggages: wish.to, nonfree_baggages: paid };
      const due = BAG_FEE * Math.max(0, paid - reservation.nonfree_baggages);
      return paidUpdate('update_reservation_baggages', args, customer, wish.payment, due);
    }
    case 'passengers': {
      if (!wish.leaving || !wish.joining) return null;
      const joining = findPassenger(customer, wish.joining);
      const list = passengers.map((person) => (fullName(person) === wish.leaving ? joining : person));
      return { name: 'update_reservation_passengers', arguments: { reservation_id, passengers: list } };
    }
    case 'compensation':
      return {
        name: 'send_certificate',
        arguments: { user_id, amount: COMPENSATION[wish.complaint] * passengers.length },
      };
    default:
      return null;
  }
}
