/** The policy, as far as the records can decide it. Each objection is worded for the customer. */
import type { Denial } from '../loop/signals.js';
import type { ToolCall } from '../loop/tools.js';
import { shortDate } from '../text/dates.js';
import { cabinName } from './describe.js';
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

function flownText(records: Records, reservation: Reservation): string {
  const { flight_number, date } = reservation.flights.find((leg) => records.isFlown(leg))!;
  return `its flight ${flight_number} of ${shortDate(date)} has already been flown`;
}

/** What is left of a trip that cannot be cancelled. */
const otherwise = (records: Records, trip: Reservation): string =>
  againstNewFlights(records, trip)
    ? `Reservation ${trip.reservation_id} stays valid, and I can still change its cabin or passengers or add bags.`
    : `If it helps, I can move reservation ${trip.reservation_id} to other dates on the same route, for any difference in fare.`;

export function againstCancelling(records: Records, reservation: Reservation): Denial | null {
  const what = `cancel reservation ${reservation.reservation_id}`;
  if (partlyFlown(records, reservation)) {
    return {
      what,
      why: flownText(records, reservation),
      instead: 'Only a human agent can help with a trip that has begun.',
    };
  }
  if (cancellationGround(records, reservation) || reservation.insurance === 'yes') return null;
  const why =
    `it is an uninsured ${cabinName(reservation.cabin)} booking made on ${shortDate(reservation.created_at.slice(0, 10))} at ` +
    `${reservation.created_at.slice(11, 16)}, more than 24 hours ago, in which the airline has not cancelled a flight`;
  return { what, why, instead: otherwise(records, reservation) };
}

export const uncoveredReason = (records: Records, reservation: Reservation): Denial => ({
  what: `cancel reservation ${reservation.reservation_id}`,
  why: 'its travel insurance covers only health and weather reasons, and no other ground applies',
  instead: otherwise(records, reservation),
});

export function againstNewFlights(records: Records, reservation: Reservation): Denial | null {
  const what = `change the flights of reservation ${reservation.reservation_id}`;
  if (!records.isUpcoming(reservation)) return { what, why: 'they have already been flown' };
  if (reservation.cabin !== 'basic_economy') return null;
  const ground = partlyFlown(records, reservation) ? null : cancellationGround(records, reservation);
  const instead = ground
    ? `Because ${ground}, I can cancel it and make a new booking.`
    : 'On the same flights, I can still change its cabin or passengers or add bags.';
  return { what, why: 'it is in basic economy, where flights cannot be modified', instead };
}

export function againstNewCabin(records: Records, reservation: Reservation): Denial | null {
  return partlyFlown(records, reservation)
    ? {
        what: `change the cabin of reservation ${reservation.reservation_id}`,
        why: flownText(records, reservation),
      }
    : null;
}

/** The certificate that a reservation earns now, or why it earns none. Its flights' statuses must be read. */
export function compensation(
  records: Records,
  reservation: Reservation,
): { amount: number; cause: string } | Denial {
  const id = reservation.reservation_id;
  const booked = records.opening.get(id) ?? reservation;
  const what = `offer compensation for reservation ${id}`;
  const leg = (status: string) => booked.flights.find((flight) => records.statusOf(flight) === status);
  const [cancelled, delayed, count] = [leg('cancelled'), leg('delayed'), booked.passengers.length];
  if (records.compensated.has(id)) return { what, why: 'its certificate has already been sent' };
  if (!cancelled && !delayed) return { what, why: 'none of its flights is recorded as cancelled or delayed' };
  if (records.user.membership === 'regular' && booked.insurance !== 'yes' && booked.cabin !== 'business') {
    const why =
      'that needs silver or gold membership, travel insurance or a business class ticket, whereas this is a ' +
      `regular member's uninsured ${cabinName(booked.cabin)} booking`;
    return { what, why };
  }
  if (cancelled) return { amount: 100 * count, cause: `cancelled flight ${cancelled.flight_number}` };
  if (records.rearranged.has(id))
    return { amount: 50 * count, cause: `delayed flight ${delayed!.flight_number}` };
  const movable = !partlyFlown(records, reservation) && !againstNewFlights(records, reservation);
  return {
    what,
    why: `flight ${delayed!.flight_number} is delayed, but a delay is compensated only when the reservation is changed or cancelled`,
    instead: movable ? otherwise(records, reservation) : undefined,
  };
}

export const RULES = {
  fewerBags: {
    what: 'remove checked bags',
    why: 'once on a reservation they stay, and more can only be added',
  },
  passengerCount: {
    what: 'add or remove a passenger',
    why: 'the number of passengers on a reservation is fixed, even for a human agent',
    instead: 'I can replace one passenger with another, or make a separate booking.',
  },
  partySize: {
    what: `book more than ${MAX_PASSENGERS} passengers on one reservation`,
    why: 'that is the most it can hold',
    instead: 'A larger party can travel on several reservations.',
  },
  bookingPayment: {
    what: 'use several certificates for one reservation',
    why: 'one booking takes up to one certificate, one credit card and three gift cards from your profile',
    instead: 'I can use one certificate, and put the rest on your cards.',
  },
  changePayment: {
    what: 'settle a change that way',
    why: 'it takes one credit card or gift card from your profile, and never a certificate',
  },
  insurance: {
    what: 'add, remove or refund travel insurance on an existing reservation',
    why: 'it is settled at the time of booking, and stays as it is for the whole trip',
  },
  oneCabin: {
    what: 'change the cabin for only some flights or passengers',
    why: 'a reservation has one cabin for all of them',
    instead: 'I can change the cabin of the whole reservation.',
  },
  route: {
    what: 'change the origin, destination or trip type of a reservation',
    why: 'they are fixed when it is made',
    instead: 'I can make a new booking for another route.',
  },
  waiver: {
    what: 'waive a fare difference or a fee',
    why: 'they apply to every customer, and travel insurance covers only cancellations',
  },
} satisfies Record<string, Denial>;

function againstChange(records: Records, reservation: Reservation, args: WriteArguments): Denial | null {
  const { flights } = reservation;
  const kept = flights.filter((leg) => args.flights.some((wanted) => sameFlight(wanted, leg)));
  if (flights.some((leg) => records.isFlown(leg) && !kept.includes(leg))) {
    return { what: 'change that flight', why: 'it has already been flown' };
  }
  const moved = kept.length !== flights.length || args.flights.length !== flights.length;
  return (
    (moved ? againstNewFlights(records, reservation) : null) ??
    (args.cabin === reservation.cabin ? null : againstNewCabin(records, reservation))
  );
}

function againstBooking(records: Records, args: WriteArguments): Denial | null {
  if (args.passengers.length > MAX_PASSENGERS) return RULES.partySize;
  const methods = args.payment_methods.flatMap(
    ({ payment_id }) => records.user.payment_methods[payment_id] ?? [],
  );
  return methods.length === args.payment_methods.length && mayCombine(methods) ? null : RULES.bookingPayment;
}

/** The reservation that a certificate of this amount is due for. */
function compensable(records: Records, amount: number): Reservation | undefined {
  return records.all.find((reservation) => {
    const due = compensation(records, reservation);
    return 'amount' in due && due.amount === amount;
  });
}

/** The rule that a write would break. It looks at the call alone, and trusts nothing that the proposer did. */
export function ruleBrokenBy(records: Records, call: ToolCall): Denial | null {
  const args = call.arguments as unknown as WriteArguments;
  if (call.name === 'transfer_to_human_agents') return null;
  if (call.name === 'book_reservation') return againstBooking(records, args);
  if (call.name === 'send_certificate') {
    return compensable(records, args.amount)
      ? null
      : { what: 'offer that compensation', why: 'no reservation earns it' };
  }
  const reservation = records.active.find(({ reservation_id: id }) => id === args.reservation_id);
  if (!reservation)
    return { what: 'do that', why: `${args.reservation_id} is not an active reservation in your profile` };
  if (call.name === 'cancel_reservation') return againstCancelling(records, reservation);
  if (call.name === 'update_reservation_passengers') {
    return args.passengers.length === reservation.passengers.length ? null : RULES.passengerCount;
  }
  const method = records.user.payment_methods[args.payment_id];
  if (!method || !canSettle(method, 0)) return RULES.changePayment;
  if (call.name === 'update_reservation_flights') return againstChange(records, reservation, args);
  return args.total_baggages < reservation.total_baggages ? RULES.fewerBags : null;
}
