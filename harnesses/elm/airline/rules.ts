/** The policy, as far as the records can decide it. Each objection is worded for the customer. */
import type { Call } from '../loop/tools.js';
import { canSettle, MAX_PASSENGERS, mayCombine } from './fares.js';
import { sameFlight, type Records } from './records.js';
import type { Reservation, WriteArguments } from './types.js';

const DAY_MS = 86_400_000;

/** Why a reservation may be cancelled whatever the customer's reason; `null` when there is no such ground. */
export function cancellationGround(records: Records, reservation: Reservation): string | null {
  const age = Date.parse(`${records.now}Z`) - Date.parse(`${reservation.created_at}Z`);
  if (age <= DAY_MS) return 'it was booked within the last 24 hours';
  if (reservation.cabin === 'business') return 'it is in business class';
  const dropped = reservation.flights.some((leg) => records.statusOf(leg) === 'cancelled');
  return dropped ? 'the airline cancelled one of its flights' : null;
}

export const partlyFlown = (records: Records, reservation: Reservation): boolean =>
  reservation.flights.some((leg) => records.isFlown(leg));

export function againstCancelling(records: Records, reservation: Reservation): string | null {
  const opening = `I cannot cancel reservation ${reservation.reservation_id}`;
  if (partlyFlown(records, reservation)) {
    return `${opening}: part of the trip has already been flown, so only a human agent can help with it.`;
  }
  if (cancellationGround(records, reservation) || reservation.insurance === 'yes') return null;
  return (
    `${opening}: it was booked more than 24 hours ago, is not in business class, has no travel insurance, ` +
    'and the airline has not cancelled a flight in it.'
  );
}

export const uncoveredReason = ({ reservation_id: id }: Reservation): string =>
  `I cannot cancel reservation ${id}: its travel insurance covers only health and weather reasons, and no other ground applies.`;

export function againstNewFlights(records: Records, reservation: Reservation): string | null {
  const opening = `I cannot change the flights of reservation ${reservation.reservation_id}`;
  if (!records.isUpcoming(reservation)) return `${opening}: they have already been flown.`;
  return reservation.cabin === 'basic_economy'
    ? `${opening}: basic economy flights cannot be modified.`
    : null;
}

export function againstNewCabin(records: Records, reservation: Reservation): string | null {
  return partlyFlown(records, reservation)
    ? `I cannot change the cabin of reservation ${reservation.reservation_id}: part of the trip has already been flown.`
    : null;
}

/** The certificate that a reservation earns now, or why it earns none. Its flights' statuses must be read. */
export function compensation(
  records: Records,
  reservation: Reservation,
): { amount: number; cause: string } | string {
  const id = reservation.reservation_id;
  const booked = records.opening.get(id) ?? reservation;
  const opening = `I cannot offer compensation for reservation ${id}`;
  const leg = (status: string) => booked.flights.find((flight) => records.statusOf(flight) === status);
  const [cancelled, delayed, count] = [leg('cancelled'), leg('delayed'), booked.passengers.length];
  if (records.compensated.has(id)) return `${opening} beyond the certificate already sent.`;
  if (!cancelled && !delayed) return `${opening}: none of its flights is recorded as cancelled or delayed.`;
  if (records.user.membership === 'regular' && booked.insurance !== 'yes' && booked.cabin !== 'business') {
    return `${opening}: that needs silver or gold membership, travel insurance or a business class ticket.`;
  }
  if (cancelled) return { amount: 100 * count, cause: `cancelled flight ${cancelled.flight_number}` };
  if (records.rearranged.has(id))
    return { amount: 50 * count, cause: `delayed flight ${delayed!.flight_number}` };
  return `${opening}: flight ${delayed!.flight_number} is delayed, but a delay is compensated only when the reservation is changed or cancelled.`;
}

export const RULES = {
  fewerBags: 'Checked bags can be added to a reservation, but they cannot be removed.',
  passengerCount: 'The number of passengers on a reservation cannot be changed, even by a human agent.',
  partySize: `A reservation cannot hold more than ${MAX_PASSENGERS} passengers.`,
  bookingPayment:
    'A booking cannot use more than one certificate, one credit card and three gift cards, all from your profile.',
  changePayment:
    'A change must be settled with one credit card or gift card from your profile, not a certificate.',
  insurance: 'Travel insurance cannot be added, removed or refunded after booking.',
  oneCabin: 'The cabin cannot differ between the flights or the passengers of one reservation.',
  route: 'The origin, destination and trip type of a reservation cannot be changed.',
  waiver: 'I cannot waive a fare difference or a fee. Travel insurance does not cover changes.',
};

function againstChange(records: Records, reservation: Reservation, args: WriteArguments): string | null {
  const { flights } = reservation;
  const kept = flights.filter((leg) => args.flights.some((wanted) => sameFlight(wanted, leg)));
  if (flights.some((leg) => records.isFlown(leg) && !kept.includes(leg))) {
    return 'I cannot change a flight that has already been flown.';
  }
  const moved = kept.length !== flights.length || args.flights.length !== flights.length;
  return (
    (moved ? againstNewFlights(records, reservation) : null) ??
    (args.cabin === reservation.cabin ? null : againstNewCabin(records, reservation))
  );
}

function againstBooking(records: Records, args: WriteArguments): string | null {
  if (args.passengers.length > MAX_PASSENGERS) return RULES.partySize;
  const methods = args.payment_methods.flatMap(
    ({ payment_id }) => records.user.payment_methods[payment_id] ?? [],
  );
  return methods.length === args.payment_methods.length && mayCombine(methods) ? null : RULES.bookingPayment;
}

/** The reservation that a certificate of this amount is due for. */
export function compensable(records: Records, amount: number): Reservation | undefined {
  return records.all.find((reservation) => {
    const due = compensation(records, reservation);
    return typeof due !== 'string' && due.amount === amount;
  });
}

/** The rule that a write would break. It looks at the call alone, and trusts nothing that the proposer did. */
export function objection(records: Records, call: Call): string | null {
  const args = call.arguments as unknown as WriteArguments;
  if (call.name === 'transfer_to_human_agents') return null;
  if (call.name === 'book_reservation') return againstBooking(records, args);
  if (call.name === 'send_certificate') {
    return compensable(records, args.amount) ? null : 'I cannot offer that compensation.';
  }
  const reservation = records.active.find(({ reservation_id: id }) => id === args.reservation_id);
  if (!reservation) return `I cannot find an active reservation ${args.reservation_id} in your profile.`;
  if (call.name === 'cancel_reservation') return againstCancelling(records, reservation);
  if (call.name === 'update_reservation_passengers') {
    return args.passengers.length === reservation.passengers.length ? null : RULES.passengerCount;
  }
  const method = records.user.payment_methods[args.payment_id];
  if (!method || !canSettle(method, 0)) return RULES.changePayment;
  if (call.name === 'update_reservation_flights') return againstChange(records, reservation, args);
  return args.total_baggages < reservation.total_baggages ? RULES.fewerBags : null;
}
