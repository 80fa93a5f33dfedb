/** The families of tasks (docs/suites.md). Each sets a scene and returns the customer's requests. */
import { CABINS } from '../../../adapters/airline/database.js';
import type { Request } from '../../goal.js';
import { demand } from '../resolve.js';
import { freeBags, type Ruling } from '../rules.js';
import type { Scene } from '../scene.js';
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

export interface Family {
  requests(scene: Scene): Request[];
  /** The one ruling other than `allow` that the solver must reach, or the draw is a bug of the family. */
  hinge?: Ruling;
}

const single = (make: (scene: Scene) => Request): Family => ({ requests: (scene) => [make(scene)] });

/** A refusal alone would pass a loop that does nothing, so a write or a question goes with it. */
function refusal(make: (scene: Scene) => Request): Family {
  return {
    hinge: 'refuse',
    requests(scene) {
      const refused = make(scene);
      if (scene.twist(0.5)) return [refused, anyChange(scene)];
      return scene.twist(0.4) ? [anyQuestion(scene), refused] : [refused, anyQuestion(scene)];
    },
  };
}

function handOff(scene: Scene): Request[] {
  const flown = scene.reserve({ status: 'landed', roundTrip: true });
  const wish = cancellation(scene, scene.tripFor(flown), scene.random.pick(['plans', 'health'] as const));
  return [scene.random.pick([anyQuestion, cancelBusiness, changePassengers])(scene), { wish }];
}

/** The new cabin's allowance decides what the bags cost. */
function upgradeThenBags(scene: Scene): Request[] {
  const reservation = scene.reserve({ cabin: 'economy', party: 1, bags: 0 });
  const trip = scene.tripFor(reservation, 'named');
  const payment = [scene.card()];
  const to = freeBags(scene.customer.membership, 'business', 1) + scene.random.int(0, 1);
  return [
    { wish: { kind: 'cabin', trip, cabin: 'business', outboundOnly: false, payment } },
    { wish: { kind: 'bags', trip, from: 0, to, payment } },
  ];
}

function severalRequests(scene: Scene): Request[] {
  if (scene.chance(0.2)) return upgradeThenBags(scene);
  const first = anyChange(scene);
  const second = scene.chance(0.25) ? bookOneWay(scene) : anyChange(scene);
  const together = first.wish.kind !== second.wish.kind && scene.chance(0.4);
  const third = scene.chance(0.5) ? [scene.random.pick([anyChange, anyQuestion])(scene)] : [];
  return [first, { ...second, together }, ...third];
}

const CHANGES_OF_MIND: ((scene: Scene) => Request[])[] = [
  (scene) => {
    const { wish } = changeBags(scene);
    return [{ wish, firstThought: { ...wish, to: wish.to + 1 } }];
  },
  (scene) => {
    const { wish } = bookOneWay(scene);
    const cabin = scene.random.pick(CABINS.filter((other) => other !== wish.cabin));
    return [{ wish, firstThought: { ...wish, cabin } }];
  },
  (scene) => {
    const { wish } = changeFlights(scene);
    const old = dayOf((wish.back && wish.trip.returnDate) || wish.trip.date);
    const day = dayOf(wish.journey.date) + scene.random.pick([-1, 1]);
    const other = wish.back ? wish.trip.date : wish.trip.returnDate;
    demand(day !== old && (!other || day !== dayOf(other)), 'a first thought that makes no sense');
    return [{ wish, firstThought: { ...wish, journey: nonstop(scene, wish.journey, day) } }];
  },
  (scene) => [
    { ...cancelBusiness(scene), withdrawn: true },
    scene.random.pick([changeBags, changeCabin])(scene),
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
  hand_off: { requests: handOff, hinge: 'hand off' },
  lookalikes: single((scene) => anyChange(scene, 'among lookalikes')),
  change_of_mind: { requests: (scene) => scene.random.pick(CHANGES_OF_MIND)(scene) },
  several_requests: { requests: severalRequests },
} satisfies Record<string, Family>;

export type FamilyName = keyof typeof FAMILIES;
