/** The families of tasks (docs/suites.md). Each sets up the records and returns the customer's requests. */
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
