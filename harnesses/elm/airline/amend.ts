/** Adding bags to a reservation, and changing who is on it. */
import { PAGE_SIZE, type Option } from '../loop/judge.js';
import type { Proposal } from '../loop/pack.js';
import { Question, Refusal } from '../loop/signals.js';
import { counted, distinct, listed } from '../text/words.js';
import type { Case } from './clues.js';
import { dueText, personText, settlementText } from './describe.js';
import { bagTotals, Draft, pickReservation, pickSettlement } from './draft.js';
import { bagCharge, freeBags } from './fares.js';
import { corrections, people } from './people.js';
import { RULES } from './rules.js';
import type { Passenger, Reservation } from './types.js';

const MAX_CORRECTIONS = 7;
export const ASK_PASSENGER = 'Please give the first name, last name and date of birth of each passenger.';

export async function addBags(c: Case): Promise<Proposal> {
  const { user } = c.records;
  const draft = new Draft('update_reservation_baggages');
  const reservation = await pickReservation(c, draft, 'add bags');
  const { reservation_id: id, total_baggages: checked, passengers } = reservation;
  const free = freeBags(user, reservation);
  const totals = bagTotals(c, checked, free, passengers.length).filter(({ value }) => value > checked);
  const options = totals.map(({ value, source }): Option<number | null> => {
    const { due } = bagCharge(user, reservation, value);
    const text = `Add ${value - checked}, making ${value} in all, for ${dueText(due)}`;
    return { text, value, source, call: draft.with({ total_baggages: value }) };
  });
  const total = await c.judge.pick({
    topic: 'bags',
    question: `Reservation ${id} has ${counted(checked, 'checked bag')}, and ${free} are free. What does the customer want?`,
    options: [
      ...(checked > 0 ? [{ text: 'Remove bags', value: null, say: RULES.fewerBags }] : []),
      ...options,
    ],
    ask: `How many checked bags would you like to add to reservation ${id}?`,
  });
  if (total === null) throw new Refusal(RULES.fewerBags);
  const { paid, due } = bagCharge(user, reservation, total);
  draft.set({ total_baggages: total, nonfree_baggages: paid });
  const method = await pickSettlement(c, draft, reservation, due);
  return {
    call: draft.call,
    summary:
      `update the baggage on reservation ${id} to ${counted(total, 'checked bag')} in total ` +
      `(${total - paid} free, ${paid} paid). ${settlementText(c.records, due, method)}`,
  };
}

async function pickOccupant(c: Case, draft: Draft, reservation: Reservation, before: Passenger[]) {
  const current = reservation.passengers[before.length]!;
  const taken = new Set([current, ...before].map(personText));
  const candidates = distinct(
    [...corrections(c, current).slice(0, MAX_CORRECTIONS), ...people(c)],
    ({ value }) => personText(value),
  ).filter(({ value }) => !taken.has(personText(value)));
  const option = (text: string, value: Passenger, source?: string): Option<Passenger> => ({
    text,
    value,
    source,
    call: draft.with({ passengers: [...before, value] }),
  });
  return c.judge.pick({
    topic: 'passengers',
    question: `Passenger ${before.length + 1} of ${reservation.reservation_id} is ${personText(current)}. What does the customer want for this seat?`,
    options: [
      option(`Keep ${personText(current)}`, current),
      ...candidates
        .slice(0, 2 * PAGE_SIZE - 1)
        .map(({ value, source }) => option(`Change to ${personText(value)}`, value, source)),
    ],
    none: 'Change to someone else, or the name or date of birth is missing',
    ask: `Who should the new passenger be? ${ASK_PASSENGER}`,
  });
}

export async function changePassengers(c: Case): Promise<Proposal> {
  const draft = new Draft('update_reservation_passengers');
  const reservation = await pickReservation(c, draft, 'change a passenger');
  const id = reservation.reservation_id;
  const passengers: Passenger[] = [];
  while (passengers.length < reservation.passengers.length) {
    passengers.push(await pickOccupant(c, draft, reservation, passengers));
  }
  if (passengers.every((person, index) => person === reservation.passengers[index])) {
    throw new Question(
      'passengers',
      `Which passenger on reservation ${id} should change, and to whom? ${ASK_PASSENGER}`,
    );
  }
  draft.set({ passengers });
  return {
    call: draft.call,
    summary: `update the passengers on reservation ${id} to ${listed(passengers.map(personText))}. There is no charge.`,
  };
}
