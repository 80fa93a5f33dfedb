/** Records in words, for the customer and for the judge. */
import { shortDate } from '../text/dates.js';
import { counted, dollars, listed } from '../text/words.js';
import { byMethod, total } from './fares.js';
import { timesText } from './itineraries.js';
import type { Records } from './records.js';
import type { Cabin, Leg, Method, Passenger, Payment, Reservation } from './types.js';

export const cabinName = (cabin: Cabin): string => cabin.replace('_', ' ');
export const fullName = (person: Omit<Passenger, 'dob'>): string =>
  `${person.first_name} ${person.last_name}`;
export const personText = (person: Passenger): string => `${fullName(person)} (born ${person.dob})`;

export function airportText(records: Records, code: string): string {
  const city = records.airports.find(({ iata }) => iata === code)?.city;
  return city ? `${city} (${code})` : code;
}

export function legsText(legs: readonly Omit<Leg, 'price'>[]): string {
  return legs
    .map((leg) => `${leg.flight_number} ${leg.origin}-${leg.destination} on ${shortDate(leg.date)}`)
    .join(', ');
}

/** Enough to tell one reservation from another. */
export function tripText(records: Records, reservation: Reservation): string {
  const { reservation_id: id, origin, destination, flights, cabin, passengers } = reservation;
  const route = `${airportText(records, origin)} to ${airportText(records, destination)}`;
  const when = flights[0] ? `, ${shortDate(flights[0].date)}` : '';
  return `${id}: ${route}${when}, ${cabinName(cabin)}, ${counted(passengers.length, 'passenger')}`;
}

/** Names a method that may have been used up or removed since. */
export function methodName(records: Records, id: string): string {
  const method = records.user.payment_methods[id];
  return method?.source === 'credit_card' ? `${method.brand} ending in ${method.last_four} (${id})` : id;
}

export function methodText(records: Records, method: Method): string {
  const name = methodName(records, method.id);
  return method.source === 'credit_card' ? name : `${name} (balance ${dollars(method.amount)})`;
}

export function paymentsText(records: Records, payments: readonly Payment[], link: string = 'on'): string {
  return listed(
    byMethod(payments).map(
      ({ payment_id, amount }) => `${dollars(amount)} ${link} ${methodName(records, payment_id)}`,
    ),
  );
}

/** A sum and the methods that it goes to: the total is given apart only when there are several. */
export function sumText(records: Records, payments: readonly Payment[]): string {
  const each = paymentsText(records, payments, 'to');
  return byMethod(payments).length === 1 ? each : `${dollars(total(payments))} (${each})`;
}

export function dueText(due: number): string {
  return due === 0 ? 'no charge' : due > 0 ? `a charge of ${dollars(due)}` : `a refund of ${dollars(-due)}`;
}

export function settlementText(records: Records, due: number, id: string): string {
  const method = methodName(records, id);
  return due === 0
    ? `There is no charge (payment method: ${method}).`
    : `That is ${dueText(due)} to ${method}.`;
}

/** One line of the judge's context. */
export function factLine(records: Records, reservation: Reservation): string {
  const { reservation_id: id, flights, passengers, total_baggages: bags } = reservation;
  if (reservation.status === 'cancelled') return `${tripText(records, reservation)}; now cancelled`;
  const legs = flights.map((leg) => {
    const status = records.statusOf(leg) ?? (records.isFlown(leg) ? 'past' : 'available');
    const offer = records.offerFor(leg);
    const times = offer ? ` ${timesText(offer)}` : '';
    return `${legsText([leg])}${times}${status === 'available' ? '' : ` (${status})`}`;
  });
  return [
    `${id}: ${reservation.flight_type.replace('_', ' ')} ${reservation.origin}-${reservation.destination}`,
    cabinName(reservation.cabin),
    legs.join(', '),
    passengers.map(fullName).join(', '),
    counted(bags, 'bag'),
    reservation.insurance === 'yes' ? 'insured' : 'not insured',
    `booked ${reservation.created_at.slice(0, 16).replace('T', ' ')}`,
    `paid ${dollars(total(reservation.payment_history))}`,
  ].join('; ');
}
