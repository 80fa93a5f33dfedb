/** Adding bags to a reservation, and changing who is on it. */
import { PAGE_SIZE, type Option } from '../loop/choice.js';
import { Clarification, together } from '../loop/signals.js';
import { counted, distinct, listed } from '../text/words.js';
import type { AirlineContext } from './references.js';
import { CUES } from './cues.js';
import { cabinName, personText } from './describe.js';
import { bagTotals, CallBuilder } from './call-builder.js';
import { bagCharge, freeBags } from './fares.js';
import { corrections, people } from './people.js';
import type { Intent } from './plan.js';
import { CABINS, type Passenger, type Reservation } from './types.js';

const MAX_CORRECTIONS = 7;

export async function addBags(c: AirlineContext, reservation: Reservation): Promise<Intent> {
  const { user } = c.records;
  const { reservation_id: id, total_baggages: checked, passengers } = reservation;
  const draft = new CallBuilder('update_reservation_baggages', { reservation_id: id });
  // The same plan may change the cabin, and the allowance with it.
  const allowances = CUES.cabin.test(c.dialogue.text)
    ? CABINS.map((cabin) => ({
        value: freeBags(user, { cabin, passengers }),
        source: `the whole free allowance in ${cabinName(cabin)}`,
      }))
    : [];
  const totals = distinct(
    [...bagTotals(c, checked, freeBags(user, reservation), passengers.length), ...allowances],
    ({ value }) => value,
  );
  const total = await c.judge.pick({
    topic: 'bags',
    question: `Reservation ${id} has ${counted(checked, 'checked bag')} and ${counted(passengers.length, 'passenger')}. How many bags does the customer want on it?`,
    options: totals
      .filter(({ value }) => value > checked)
      .map(({ value, source }) => ({
        text: `Add ${value - checked}, making ${value} in all`,
        value,
        source,
        call: draft.with({ total_baggages: value }),
      })),
    ask: `How many checked bags would you like to add to reservation ${id}?`,
  });
  return {
    stage: 'bags',
    subject: id,
    price(records) {
      const then = records.reservations.get(id)!;
      const { paid, due } = bagCharge(user, then, total);
      const bags = { total_baggages: total, nonfree_baggages: paid };
      return {
        call: draft.with(bags),
        action: `update the baggage on reservation ${id} to ${counted(total, 'checked bag')} in total (${total - paid} free, ${paid} paid)`,
        due,
        payment: 'one method',
        after: { ...then, ...bags },
      };
    },
  };
}

const askWho = ({ reservation_id: id }: Reservation): string =>
  `Which passenger on reservation ${id} should change, and how? For a new passenger, please give the first name, last name and date of birth.`;

function pickOccupant(
  c: AirlineContext,
  draft: CallBuilder,
  reservation: Reservation,
  seat: number,
): Promise<Passenger> {
  const current = reservation.passengers[seat]!;
  const before = Array.from({ length: seat }, () => ({}));
  const candidates = distinct(
    [...corrections(c, current).slice(0, MAX_CORRECTIONS), ...people(c)],
    ({ value }) => personText(value),
  ).filter(({ value }) => personText(value) !== personText(current));
  const option = (text: string, value: Passenger, source?: string): Option<Passenger> => ({
    text,
    value,
    source,
    call: draft.with({ passengers: [...before, value] }),
  });
  return c.judge.pick({
    topic: 'passengers',
    question: `Passenger ${seat + 1} of ${reservation.reservation_id} is ${personText(current)}. What does the customer want for this seat?`,
    options: [
      option(`Keep ${personText(current)}`, current),
      ...candidates.slice(0, 2 * PAGE_SIZE - 1).map(({ value, source }, index) => ({
        ...option(`Change to ${personText(value)}`, value, source),
        // A page without "Keep" has no true answer for a seat that stays, so it waits for a "someone else".
        unlikely: index >= PAGE_SIZE - 1,
      })),
    ],
    none: 'Change to someone else, or the customer has not said which passenger or to whom',
    ask: askWho(reservation),
    lead: `Passenger ${seat + 1} on reservation ${reservation.reservation_id} is ${personText(current)}. What would you like for this seat?`,
  });
}

export async function changePassengers(c: AirlineContext, reservation: Reservation): Promise<Intent> {
  const id = reservation.reservation_id;
  const draft = new CallBuilder('update_reservation_passengers', { reservation_id: id });
  const passengers = await together(
    reservation.passengers.map((_, seat) => pickOccupant(c, draft, reservation, seat)),
  );
  const unchanged = passengers.every((person, seat) => person === reservation.passengers[seat]);
  if (
    unchanged ||
    distinct(passengers, personText).length < distinct(reservation.passengers, personText).length
  ) {
    throw new Clarification('passengers', askWho(reservation));
  }
  return {
    stage: 'passengers',
    subject: id,
    price: (records) => ({
      call: draft.with({ passengers }),
      action: `update the passengers on reservation ${id} to ${listed(passengers.map(personText))}`,
      due: 0,
      payment: { terms: 'There is no charge.', moves: [] },
      after: { ...records.reservations.get(id)!, passengers },
    }),
  };
}
