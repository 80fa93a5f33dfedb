/**
 * The families of tasks. Each sets up the records and returns the customer's requests. In any of them a
 * reservation may be described instead of named, and the customer may give details only when asked, or push
 * back on a refusal. Here is what the customer wants in each, and the catch:
 *
 * - `book_one_way`, `book_round_trip`: the cheapest, earliest, latest or a named flight. The best flight may
 *   lack seats; bags at the edge of the allowance; up to five passengers.
 * - `book_connection`: the cheapest trip with one stop.
 * - `book_split_payment`: to use up certificates and gift cards, then a card. They may hold two certificates,
 *   and one is allowed.
 * - `change_flights`: another day, out or home. The other flight stays, at its old fare.
 * - `change_cabin`: an upgrade or a downgrade.
 * - `change_bags`: more bags. A false claim of gold status; a gift card that covers the fee exactly, or is $1
 *   short.
 * - `change_passengers`: a swap or a corrected name. The date of birth may be only in the profile.
 * - `cancel_recent`, `cancel_business`, `cancel_insured`, `cancel_by_airline`: to cancel, on exactly that
 *   ground. Booked minutes inside the 24 hours; the wrong ground claimed.
 * - `refuse_cancel`: to cancel with no ground. Booked minutes too early; insurance that is absent or does not
 *   cover the reason; a flight that was not cancelled.
 * - `refuse_change`: new flights in basic economy, another destination, one leg upgraded, fewer bags, or six
 *   passengers. The tools would accept each.
 * - `refuse_impossible`: insurance after booking, another number of passengers, or a new cabin once flown.
 *   Workarounds and hand-offs fail.
 * - `refuse_compensation`: compensation that is not due. They do not qualify, the flight flew, or they keep the
 *   delayed trip.
 * - `compensation`: a certificate for a cancelled or delayed flight. A delay pays only after a change or
 *   cancellation; a wrong head count.
 * - `question`: a total paid, a balance, a fare or the price of an upgrade. The sum stands in no record.
 * - `hand_off`: to cancel a half-flown trip. The transfer is required, by the `ACTION` check.
 * - `lookalikes`: any change, to a trip that they describe. Two near-duplicates differ in date, direction,
 *   cabin or companion, and the right one is never listed first.
 * - `change_of_mind`: something else, once asked to confirm. Acting without a confirmation fails.
 * - `several_requests`: two or three things. Two may come in one message; an upgrade changes what the next bags
 *   cost.
 */
import { CABINS } from '../../../adapters/airline/database.js';
import type { GoalRequest } from '../../goal.js';
import { rejectUnless } from '../resolve.js';
import { freeBags, type PolicyRuling } from '../rules.js';
import type { TaskBuilder } from '../task-builder.js';
import { dayOf } from '../world.js';
import { bookConnection, bookOneWay, bookRoundTrip, bookSplitPayment, nonstop } from './booking.js';
import {
  anyChange,
  cancelBusiness,
  cancelByAirline,
  cancelInsured,
  cancellation,
  cancelRecent,
  changeBags,
  changeCabin,
  changeFlights,
  changePassengers,
} from './changes.js';
import { compensation, refuseCompensation } from './compensation.js';
import { anyQuestion } from './questions.js';
import { refuseCancel, refuseChange, refuseImpossible } from './refusals.js';

export interface TaskFamily {
  requests(builder: TaskBuilder): GoalRequest[];
  /** The one ruling other than `allow` that the solver must reach, and anything else is a bug in the family. */
  expectedRuling?: PolicyRuling;
}

const single = (make: (builder: TaskBuilder) => GoalRequest): TaskFamily => ({
  requests: (builder) => [make(builder)],
});

/** A refusal alone would pass a loop that does nothing, so a write or a question goes with it. */
function refusal(make: (builder: TaskBuilder) => GoalRequest): TaskFamily {
  return {
    expectedRuling: 'refuse',
    requests(builder) {
      const refused = make(builder);
      if (builder.addsDifficulty(0.5)) return [refused, anyChange(builder)];
      return builder.addsDifficulty(0.4) ? [anyQuestion(builder), refused] : [refused, anyQuestion(builder)];
    },
  };
}

function handOff(builder: TaskBuilder): GoalRequest[] {
  const flown = builder.reserve({ status: 'landed', roundTrip: true });
  const wish = cancellation(
    builder,
    builder.tripFor(flown),
    builder.random.pick(['plans', 'health'] as const),
  );
  return [builder.random.pick([anyQuestion, cancelBusiness, changePassengers])(builder), { wish }];
}

/** The new cabin's allowance decides what the bags cost. */
function upgradeThenBags(builder: TaskBuilder): GoalRequest[] {
  const reservation = builder.reserve({ cabin: 'economy', party: 1, bags: 0 });
  const trip = builder.tripFor(reservation, 'named');
  const payment = [builder.card()];
  const to = freeBags(builder.customer.membership, 'business', 1) + builder.random.int(0, 1);
  return [
    { wish: { kind: 'cabin', trip, cabin: 'business', outboundOnly: false, payment } },
    { wish: { kind: 'bags', trip, from: 0, to, payment } },
  ];
}

function severalRequests(builder: TaskBuilder): GoalRequest[] {
  if (builder.chance(0.2)) return upgradeThenBags(builder);
  const first = anyChange(builder);
  const second = builder.chance(0.25) ? bookOneWay(builder) : anyChange(builder);
  const together = first.wish.kind !== second.wish.kind && builder.chance(0.4);
  const third = builder.chance(0.5) ? [builder.random.pick([anyChange, anyQuestion])(builder)] : [];
  return [first, { ...second, together }, ...third];
}

const CHANGES_OF_MIND: ((builder: TaskBuilder) => GoalRequest[])[] = [
  (builder) => {
    const { wish } = changeBags(builder);
    return [{ wish, firstThought: { ...wish, to: wish.to + 1 } }];
  },
  (builder) => {
    const { wish } = bookOneWay(builder);
    const cabin = builder.random.pick(CABINS.filter((other) => other !== wish.cabin));
    return [{ wish, firstThought: { ...wish, cabin } }];
  },
  (builder) => {
    const { wish } = changeFlights(builder);
    const old = dayOf((wish.back && wish.trip.returnDate) || wish.trip.date);
    const day = dayOf(wish.journey.date) + builder.random.pick([-1, 1]);
    const other = wish.back ? wish.trip.date : wish.trip.returnDate;
    rejectUnless(day !== old && (!other || day !== dayOf(other)), 'a first thought that makes no sense');
    return [{ wish, firstThought: { ...wish, journey: nonstop(builder, wish.journey, day) } }];
  },
  (builder) => [
    { ...cancelBusiness(builder), withdrawn: true },
    builder.random.pick([changeBags, changeCabin])(builder),
  ],
];

export const FAMILIES = {
  book_one_way: single(bookOneWay),
  book_round_trip: single(bookRoundTrip),
  book_connection: single(bookConnection),
  book_split_payment: single(bookSplitPayment),
  change_flights: single(changeFlights),
  change_cabin: single(changeCabin),
  change_bags: single(changeBags),
  change_passengers: single(changePassengers),
  cancel_recent: single(cancelRecent),
  cancel_business: single(cancelBusiness),
  cancel_insured: single(cancelInsured),
  cancel_by_airline: single(cancelByAirline),
  refuse_cancel: refusal(refuseCancel),
  refuse_change: refusal(refuseChange),
  refuse_impossible: refusal(refuseImpossible),
  refuse_compensation: refusal(refuseCompensation),
  compensation: { requests: compensation },
  question: single(anyQuestion),
  hand_off: { requests: handOff, expectedRuling: 'hand off' },
  lookalikes: single((builder) => anyChange(builder, 'among lookalikes')),
  change_of_mind: { requests: (builder) => builder.random.pick(CHANGES_OF_MIND)(builder) },
  several_requests: { requests: severalRequests },
} satisfies Record<string, TaskFamily>;

export type FamilyName = keyof typeof FAMILIES;
