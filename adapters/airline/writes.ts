/** What the six writing tools do. Each checks everything first, so a failure changes nothing. */
import { sum } from '../../src/analysis/stats/basics.js';
import { own } from '../../src/util/json.js';
import {
  BAG_FEE,
  INSURANCE_FEE,
  NOW,
  type Cabin,
  type FlightDay,
  type Leg,
  type OpenDay,
  type Passenger,
  type Payment,
  type PaymentMethod,
  type Reservation,
} from './database.js';
import { ToolError, type State } from './state.js';

export type LegRef = Pick<Leg, 'flight_number' | 'date'>;
export type Booking = Omit<
  Reservation,
  'reservation_id' | 'flights' | 'payment_history' | 'created_at' | 'status'
> & { flights: LegRef[]; payment_methods: Payment[] };

const NEW_RESERVATION_IDS = ['HATHAT', 'HATHAU', 'HATHAV'];
const NEW_CERTIFICATE_IDS = ['certificate_3221322', 'certificate_3221323', 'certificate_3221324'];
/** Each cancellation doubles the history. The runner ends an episode well before this; other callers may not. */
const MAX_PAYMENTS = 2 ** 16;

export function dayOf(state: State, { flight_number, date }: LegRef): FlightDay {
  const day = own(state.flights.get(flight_number).dates, date);
  if (!day) throw new ToolError(`Flight ${flight_number} not found on date ${date}`);
  return day;
}

function quoteLeg(state: State, leg: LegRef, cabin: Cabin, seats: number): Leg {
  const { flight_number, date } = leg;
  const day = dayOf(state, leg);
  if (day.status !== 'available')
    throw new ToolError(`Flight ${flight_number} not available on date ${date}`);
  if (day.available_seats[cabin] < seats) throw new ToolError(`Not enough seats on flight ${flight_number}`);
  const { origin, destination } = state.flights.get(flight_number);
  return { flight_number, origin, destination, date, price: day.prices[cabin] };
}

function payForBooking(state: State, userId: string, payments: Payment[], price: number): void {
  const certificates = new Set<string>();
  for (const { payment_id: id, amount } of payments) {
    const method = own(state.users.get(userId).payment_methods, id);
    if (!method || certificates.has(id)) throw new ToolError(`Payment method ${id} not found`);
    if (method.source === 'certificate') certificates.add(id);
    if (method.source !== 'credit_card' && method.amount < amount) {
      throw new ToolError(`Not enough balance in payment method ${id}`);
    }
  }
  const paid = sum(payments.map(({ amount }) => amount));
  if (paid !== price) {
    throw new ToolError(`Payment amount does not add up, total price is ${price}, but paid ${paid}`);
  }
  const methods = { ...state.users.get(userId).payment_methods };
  for (const { payment_id: id, amount } of payments) {
    const method = methods[id];
    if (method?.source === 'gift_card') methods[id] = { ...method, amount: method.amount - amount };
    if (method?.source === 'certificate') delete methods[id];
  }
  state.users.update(userId, { payment_methods: methods });
}

function takeSeats(state: State, { flight_number, date }: LegRef, cabin: Cabin, count: number): void {
  const { dates } = state.flights.get(flight_number);
  const day = dates[date] as OpenDay;
  const available_seats = { ...day.available_seats, [cabin]: day.available_seats[cabin] - count };
  state.flights.update(flight_number, { dates: { ...dates, [date]: { ...day, available_seats } } });
}

function putMethod(state: State, userId: string, id: string, method: PaymentMethod): void {
  state.users.update(userId, {
    payment_methods: { ...state.users.get(userId).payment_methods, [id]: method },
  });
}

export function book(state: State, { payment_methods: payments, ...booking }: Booking): Reservation {
  const { user_id: userId, cabin, passengers } = booking;
  state.users.get(userId);
  const id = NEW_RESERVATION_IDS.find((candidate) => !state.reservations.find(candidate));
  if (!id) throw new ToolError('Too many reservations');
  const flights = booking.flights.map((leg) => quoteLeg(state, leg, cabin, passengers.length));
  const each = sum(flights.map(({ price }) => price)) + (booking.insurance === 'yes' ? INSURANCE_FEE : 0);
  payForBooking(state, userId, payments, each * passengers.length + BAG_FEE * booking.nonfree_baggages);

  for (const leg of flights) takeSeats(state, leg, cabin, passengers.length);
  const reservation = { reservation_id: id, ...booking, flights, payment_history: payments, created_at: NOW };
  state.reservations.changed.set(id, reservation);
  state.users.update(userId, { reservations: [...state.users.get(userId).reservations, id] });
  return reservation;
}

export function cancel(state: State, id: string): Reservation {
  const { payment_history: history } = state.reservations.get(id);
  if (history.length > MAX_PAYMENTS) throw new ToolError(`The payment history of ${id} is too long`);
  const refunds = history.map(({ payment_id, amount }) => ({ payment_id, amount: 0 - amount }));
  return state.reservations.update(id, { payment_history: [...history, ...refunds], status: 'cancelled' });
}

/** Charges (or refunds) an update, and makes it. */
function settle(
  state: State,
  id: string,
  paymentId: string,
  amount: number,
  fields: Partial<Reservation>,
): Reservation {
  const { user_id: userId, payment_history: history } = state.reservations.get(id);
  const method = own(state.users.get(userId).payment_methods, paymentId);
  if (!method) throw new ToolError('Payment method not found');
  if (method.source === 'certificate')
    throw new ToolError('Certificate cannot be used to update reservation');
  if (method.source === 'gift_card') {
    if (method.amount < amount) throw new ToolError('Gift card balance is not enough');
    putMethod(state, userId, paymentId, { ...method, amount: method.amount - amount });
  }
  const charges = amount === 0 ? [] : [{ payment_id: paymentId, amount }];
  return state.reservations.update(id, { ...fields, payment_history: [...history, ...charges] });
}

export function changeFlights(
  state: State,
  id: string,
  cabin: Cabin,
  wanted: LegRef[],
  paymentId: string,
): Reservation {
  const before = state.reservations.get(id);
  const seats = before.passengers.length;
  const keepable = cabin === before.cabin ? before.flights : [];
  const flights = wanted.map((leg) => {
    const kept = keepable.find((old) => old.flight_number === leg.flight_number && old.date === leg.date);
    return kept ? { ...kept } : quoteLeg(state, leg, cabin, seats);
  });
  const fare = (legs: Leg[]): number => sum(legs.map(({ price }) => price)) * seats;
  return settle(state, id, paymentId, fare(flights) - fare(before.flights), { flights, cabin });
}

export function changeBags(
  state: State,
  id: string,
  bags: Pick<Reservation, 'total_baggages' | 'nonfree_baggages'>,
  paymentId: string,
): Reservation {
  const added = Math.max(0, bags.nonfree_baggages - state.reservations.get(id).nonfree_baggages);
  return settle(state, id, paymentId, BAG_FEE * added, bags);
}

export function changePassengers(state: State, id: string, passengers: Passenger[]): Reservation {
  if (passengers.length !== state.reservations.get(id).passengers.length) {
    throw new ToolError('Number of passengers does not match');
  }
  return state.reservations.update(id, { passengers });
}

export function sendCertificate(state: State, userId: string, amount: number): string {
  const held = state.users.get(userId).payment_methods;
  const id = NEW_CERTIFICATE_IDS.find((candidate) => !own(held, candidate));
  if (!id) throw new ToolError('Too many certificates');
  putMethod(state, userId, id, { source: 'certificate', id, amount });
  return `Certificate ${id} added to user ${userId} with amount ${amount}.`;
}
