/** Changing a reservation's flights or cabin. One tool does both, so they are one request. */
import type { Option } from '../loop/choice.js';
import { Clarification, Refusal, together } from '../loop/signals.js';
import { shortDate } from '../text/dates.js';
import { counted } from '../text/words.js';
import { direct, refOf, status } from './calls.js';
import { directionsOf, shiftedDates, type AirlineContext, type Direction } from './references.js';
import { cabinName, legsText, offeredLegsText } from './describe.js';
import { CallBuilder } from './call-builder.js';
import { fareDifference } from './fares.js';
import { dateOptions, pickItinerary, type DateContext } from './journey.js';
import type { Intent } from './plan.js';
import { sameFlight, type Records } from './records.js';
import { againstNewCabin, againstNewFlights } from './rules.js';
import { CABINS, type Cabin, type Leg, type Reservation } from './types.js';

/** Booked legs at today's fares in another cabin; `null` without enough seats. Their days must have been searched. */
export function inCabin(
  records: Records,
  reservation: Reservation,
  legs: readonly Leg[],
  cabin: Cabin,
): Leg[] | null {
  const quoted = legs.flatMap((leg) => {
    const offer = records.offerFor(leg);
    const fits = offer && offer.available_seats[cabin] >= reservation.passengers.length;
    return fits ? [{ ...leg, price: offer.prices[cabin] }] : [];
  });
  return quoted.length === legs.length ? quoted : null;
}

const draftFor = ({ reservation_id }: Reservation): CallBuilder =>
  new CallBuilder('update_reservation_flights', { reservation_id });

function pickCabin(c: AirlineContext, draft: CallBuilder, reservation: Reservation): Promise<Cabin> {
  const { reservation_id: id, cabin: current } = reservation;
  const allowed = CABINS.filter(
    (cabin) => !(cabin === current ? againstNewFlights : againstNewCabin)(c.records, reservation),
  );
  if (allowed.length === 0) throw new Refusal(againstNewFlights(c.records, reservation)!);
  return c.judge.pick({
    topic: 'cabin',
    question: `Reservation ${id} is in ${cabinName(current)}. Which cabin should it be in after the change?`,
    options: allowed.map((value) => ({
      text:
        value === current ? `Stay in ${cabinName(value)} and change flights` : `Move to ${cabinName(value)}`,
      value,
      call: draft.with({ cabin: value }),
    })),
    exhaustive: true,
    none: 'The customer wants another cabin but has not said which',
    ask: `Which cabin would you like for reservation ${id}: basic economy, economy or business?`,
  });
}

const dateContextOf = ({ name, origin, destination }: Direction, before: Leg[]): DateContext => ({
  label: origin === destination ? `${name} trip` : `${name} trip from ${origin} to ${destination}`,
  before,
});

/** A date for new flights, or `null` to keep the direction's flights. */
async function pickDate(
  c: AirlineContext,
  reservation: Reservation,
  direction: Direction,
  before: Leg[],
): Promise<string | null> {
  const { name, date, legs } = direction;
  if (reservation.cabin === 'basic_economy' || legs.some((leg) => c.records.isFlown(leg))) return null;
  const draft = draftFor(reservation);
  const journey = dateContextOf(direction, before);
  const others = directionsOf(reservation).filter((other) => other.name !== name);
  const derived = [
    { value: date, source: 'the same day as now' },
    ...shiftedDates(c, date),
    ...others.map((other) => ({ value: other.date, source: `the day of the ${other.name} trip` })),
    ...journey.before.slice(0, 1).map((leg) => ({ value: leg.date, source: 'the day of the outbound trip' })),
  ];
  const keep: Option<null> = {
    text: `Keep the ${name} flights as they are`,
    value: null,
    call: draft.with({ flights: [...journey.before, ...legs].map(refOf) }),
  };
  const moves = dateOptions(c, draft, journey, derived).map((option) => ({
    ...option,
    text: `Other flights, on ${option.text}`,
  }));
  return c.judge.pick<string | null>({
    topic: `date of ${journey.label}`,
    question: `The ${journey.label} of ${reservation.reservation_id} is now ${legsText(legs)}. What does the customer want for it?`,
    options: [...(date >= (journey.before[0]?.date ?? '') ? [keep] : []), ...moves],
    none: 'Other flights, but the customer has not given one of these dates',
    ask: `On which date would you like to fly the ${journey.label}? It is now on ${shortDate(date)}.`,
  });
}

async function pickLegs(
  c: AirlineContext,
  draft: CallBuilder,
  reservation: Reservation,
  cabin: Cabin,
): Promise<Leg[]> {
  const sameCabin = cabin === reservation.cabin;
  const party = { cabin, size: reservation.passengers.length, held: sameCabin ? reservation.flights : [] };
  const chosen: Leg[] = [];
  for (const direction of directionsOf(reservation)) {
    const { origin, destination, legs } = direction;
    const before = [...chosen];
    const date = await pickDate(c, reservation, direction, before);
    if (!date && !sameCabin) await c.tools.read(reservation.flights.map(direct));
    const kept = sameCabin ? legs : inCabin(c.records, reservation, legs, cabin);
    const journey = {
      ...dateContextOf(direction, before),
      routes: [{ origin, destination }],
      party,
      template: legs,
    };
    const next = date ? await pickItinerary(c, draft, journey, date) : kept;
    if (!next) {
      const what = `change the cabin of reservation ${reservation.reservation_id} to ${cabinName(cabin)}`;
      throw new Refusal({ what, why: `it has too few seats left on ${legsText(legs)}` });
    }
    chosen.push(...next);
  }
  return chosen;
}

export async function changeFlights(c: AirlineContext, reservation: Reservation): Promise<Intent> {
  const { reservation_id: id, flights, passengers } = reservation;
  const draft = draftFor(reservation);
  // Whether a flight has left is known only from its status.
  await c.tools.read(flights.filter(({ date }) => date <= c.records.today).map(status));
  // The first date is asked along with the cabin, and `pickLegs` finds it answered.
  const [cabin] = await together([
    pickCabin(c, draft, reservation),
    pickDate(c, reservation, directionsOf(reservation)[0]!, []),
  ]);
  draft.set({ cabin });
  const legs = await pickLegs(c, draft, reservation, cabin);
  const moved =
    legs.length !== flights.length || legs.some((leg, index) => !sameFlight(leg, flights[index]!));
  if (!moved && cabin === reservation.cabin) {
    throw new Clarification(
      'change',
      `What would you like to change on reservation ${id}: the date, the flights or the cabin?`,
    );
  }
  const action = moved
    ? `change the flights of reservation ${id} to ${offeredLegsText(legs)}, in ${cabinName(cabin)}`
    : `change the cabin of reservation ${id} to ${cabinName(cabin)}, on the same flights (${legsText(legs)})`;
  return {
    stage: 'flights',
    subject: id,
    price: (records) => ({
      call: draft.with({ flights: legs.map(refOf) }),
      action: `${action}, for ${counted(passengers.length, 'passenger')}`,
      due: fareDifference(reservation, legs),
      payment: 'one method',
      after: { ...records.reservations.get(id)!, cabin, flights: legs },
    }),
  };
}
