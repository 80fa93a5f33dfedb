/** Records in words, for the customer and for the judge. */
import { shortDate } from '../text/dates.js';
import { counted, distinct, dollars, listed } from '../text/words.js';
import { directionsOf } from './references.js';
import { byMethod, total } from './fares.js';
import { timesText } from './itineraries.js';
import type { Records } from './records.js';
import type { Cabin, Leg, Method, Offer, Passenger, Payment, Reservation } from './types.js';

export const cabinName = (cabin: Cabin): string => cabin.replace('_', ' ');
/** A name is the only free text of a record that anyone is shown, so it is cut to a name's length. */
const namePart = (text: string): string => text.trim().split(/\s+/, 4).join(' ').slice(0, 40);
export const fullName = (person: Omit<Passenger, 'dob'>): string =>
  `${namePart(person.first_name)} ${namePart(person.last_name)}`;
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

/** With its time of departure, for a flight that is being offered. */
export function offeredLegsText(legs: readonly (Leg | Offer)[]): string {
  const time = (leg: Leg | Offer): string =>
    'scheduled_departure_time_est' in leg ? ` at ${leg.scheduled_departure_time_est.slice(0, 5)}` : '';
  return legs.map((leg) => `${legsText([leg])}${time(leg)}`).join(', ');
}

/** Some records give the airport of departure as their destination too. Such a trip is named by its stops. */
export function routeText(
  records: Records,
  { origin, destination, flights, flight_type }: Reservation,
): string {
  const stops = distinct(flights.map((leg) => leg.destination)).filter((code) => code !== origin);
  const loops = origin === destination && stops.length > 0;
  const places = (loops ? stops : [destination]).map((code) => airportText(records, code));
  return `${airportText(records, origin)} to ${listed(places)}${loops || flight_type === 'round_trip' ? ' and back' : ''}`;
}

/** Enough to tell one reservation from another. */
export function tripText(records: Records, reservation: Reservation): string {
  const { reservation_id: id, cabin, passengers } = reservation;
  const route = routeText(records, reservation);
  const days = distinct(directionsOf(reservation).map(({ date }) => shortDate(date)));
  const when = days.length > 0 ? `, ${days.join(' to ')}` : '';
  return `${id}: ${route}${when}, ${cabinName(cabin)}, ${counted(passengers.length, 'passenger')}`;
}

/** As a customer knows it, without its id. It may have been used up or removed since. */
export function methodName(records: Records, id: string): string {
  const method = records.user.payment_methods[id];
  if (method?.source === 'credit_card') return `${method.brand} ending in ${method.last_four}`;
  const kind = id.replace(/_\d+$/, '').replaceAll('_', ' ');
  return id.startsWith('credit_card') ? `former ${kind}` : `${kind} ending in ${id.slice(-4)}`;
}

export function methodText(records: Records, method: Method): string {
  const name = methodName(records, method.id);
  return method.source === 'credit_card' ? name : `${name} (balance ${dollars(method.amount)})`;
}

/** How a negative amount reads: among payments it is a refund, and in a cancellation's refund it undoes one. */
const REVERSED = { on: 'refunded to', to: 'taken back from' };

export function paymentsText(
  records: Records,
  payments: readonly Payment[],
  link: keyof typeof REVERSED = 'on',
): string {
  const worded = (sign: number, how: string): string =>
    listed(
      byMethod(payments)
        .filter(({ amount }) => amount < 0 === sign < 0)
        .map(
          ({ payment_id: id, amount }) => `${dollars(sign * amount)} ${how} your ${methodName(records, id)}`,
        ),
    );
  return [worded(1, link), worded(-1, REVERSED[link])].filter(Boolean).join(', with ');
}

/** A sum and the methods that it goes to: the total is given apart only when there are several. */
export function sumText(records: Records, payments: readonly Payment[]): string {
  const each = paymentsText(records, payments, 'to');
  return byMethod(payments).length === 1 ? each : `${dollars(total(payments))} (${each})`;
}

export function dueText(due: number): string {
  return due === 0 ? 'no charge' : due > 0 ? `a charge of ${dollars(due)}` : `a refund of ${dollars(-due)}`;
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
    `${id}: ${reservation.flight_type.replace('_', ' ')} ${routeText(records, reservation)}`,
    cabinName(reservation.cabin),
    legs.join(', '),
    passengers.map(fullName).join(', '),
    counted(bags, 'bag'),
    reservation.insurance === 'yes' ? 'insured' : 'not insured',
    `booked ${reservation.created_at.slice(0, 16).replace('T', ' ')}`,
    `paid ${dollars(total(reservation.payment_history))}`,
  ].join('; ');
}
