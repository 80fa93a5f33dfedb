/** Changing a reservation's flights or cabin. One tool does both, so they are one job. */
import type { Option } from '../loop/judge.js';
import type { Proposal } from '../loop/pack.js';
import { Question, Refusal } from '../loop/signals.js';
import { shortDate } from '../text/dates.js';
import { counted } from '../text/words.js';
import { direct, refOf } from './calls.js';
import { directionsOf, shiftedDates, type Case, type Direction } from './clues.js';
import { cabinName, legsText, settlementText } from './describe.js';
import { Draft, pickReservation, pickSettlement } from './draft.js';
import { fareDifference } from './fares.js';
import { dateOptions, pickItinerary, type Journey } from './journey.js';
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

async function pickCabin(c: Case, draft: Draft, reservation: Reservation): Promise<Cabin> {
  const { reservation_id: id, cabin: current } = reservation;
  const basic = againstNewFlights(c.records, reservation);
  const flown = againstNewCabin(c.records, reservation);
  const against = (cabin: Cabin): string | null => (cabin === current ? basic : flown);
  const cabin = await c.judge.pick({
    topic: 'cabin',
    question: `Reservation ${id} is in ${cabinName(current)}. Which cabin should it be in after the change?`,
    options: CABINS.map((value) => {
      const say = against(value);
      const text =
        value === current ? `Stay in ${cabinName(value)} and change flights` : `Move to ${cabinName(value)}`;
      return { text, value, ...(say ? { say } : { call: draft.with({ cabin: value }) }) };
    }),
    none: 'The customer wants another cabin but has not said which',
    ask: `Which cabin would you like for reservation ${id}: basic economy, economy or business?`,
  });
  const objection = against(cabin);
  if (objection) throw new Refusal(objection);
  return cabin;
}

/** A date for new flights, or `null` to keep the direction's flights. */
async function pickDate(
  c: Case,
  draft: Draft,
  reservation: Reservation,
  direction: Direction,
  journey: Journey,
) {
  const { name, date, legs } = direction;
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

async function pickLegs(c: Case, draft: Draft, reservation: Reservation, cabin: Cabin): Promise<Leg[]> {
  const sameCabin = cabin === reservation.cabin;
  const party = { cabin, size: reservation.passengers.length, held: sameCabin ? reservation.flights : [] };
  const chosen: Leg[] = [];
  for (const direction of directionsOf(reservation)) {
    const { name, origin, destination, legs } = direction;
    const label = `${name} trip from ${origin} to ${destination}`;
    const journey = { label, routes: [{ origin, destination }], party, before: [...chosen], template: legs };
    const fixed = reservation.cabin === 'basic_economy' || legs.some((leg) => c.records.isFlown(leg));
    const date = fixed ? null : await pickDate(c, draft, reservation, direction, journey);
    if (!date && !sameCabin) await c.tools.read(reservation.flights.map(direct));
    const kept = sameCabin ? legs : inCabin(c.records, reservation, legs, cabin);
    const next = date ? await pickItinerary(c, draft, journey, date) : kept;
    if (!next) {
      throw new Refusal(
        `I cannot move you to ${cabinName(cabin)}: it has no seats left on ${legsText(legs)}.`,
      );
    }
    chosen.push(...next);
  }
  return chosen;
}

export async function changeFlights(c: Case): Promise<Proposal> {
  const { records } = c;
  const draft = new Draft('update_reservation_flights');
  const reservation = await pickReservation(
    c,
    draft,
    'change flights or cabin',
    (each) => againstNewCabin(records, each) && againstNewFlights(records, each),
  );
  const { reservation_id: id, flights, passengers } = reservation;
  const cabin = await pickCabin(c, draft, reservation);
  draft.set({ cabin });
  const legs = await pickLegs(c, draft, reservation, cabin);
  const moved =
    legs.length !== flights.length || legs.some((leg, index) => !sameFlight(leg, flights[index]!));
  if (!moved && cabin === reservation.cabin) {
    throw new Question(
      'change',
      `What would you like to change on reservation ${id}: the date, the flights or the cabin?`,
    );
  }
  draft.set({ flights: legs.map(refOf) });
  const due = fareDifference(reservation, legs);
  const method = await pickSettlement(c, draft, reservation, due);
  const action = moved
    ? `change the flights of reservation ${id} to ${legsText(legs)}, in ${cabinName(cabin)}`
    : `change the cabin of reservation ${id} to ${cabinName(cabin)}, on the same flights (${legsText(legs)})`;
  return {
    call: draft.call,
    summary: `${action}, for ${counted(passengers.length, 'passenger')}. ${settlementText(records, due, method)}`,
  };
}
