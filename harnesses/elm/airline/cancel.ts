/** Cancelling, and compensating for a flight that was cancelled or delayed. */
import type { Proposal } from '../loop/pack.js';
import { Refusal } from '../loop/signals.js';
import { counted, dollars } from '../text/words.js';
import { focus, type Case } from './clues.js';
import { CUES } from './cues.js';
import { sumText, tripText } from './describe.js';
import { Draft, pickReservation } from './draft.js';
import { againstCancelling, cancellationGround, compensation, uncoveredReason } from './rules.js';
import type { Reservation } from './types.js';

export const NO_DISRUPTION =
  'I cannot offer compensation: it is only for flights that the records show as cancelled or delayed, and I find none that qualifies.';

/** Insurance is the one ground that the records cannot settle alone. */
async function insuredReason(c: Case, draft: Draft, reservation: Reservation): Promise<string> {
  const id = reservation.reservation_id;
  const covered = await c.judge.pick({
    topic: 'reason',
    question: `Reservation ${id} can be cancelled only under its travel insurance. What reason has the customer given?`,
    options: [
      { text: 'Health or weather', value: true, call: draft.call },
      { text: 'Another reason, such as a change of plans', value: false, say: uncoveredReason(reservation) },
    ],
    none: 'No reason yet',
    ask: `What is your reason for cancelling reservation ${id}?`,
  });
  if (!covered) throw new Refusal(uncoveredReason(reservation));
  return 'your travel insurance covers the reason';
}

export async function cancel(c: Case): Promise<Proposal> {
  const { records, tools } = c;
  const draft = new Draft('cancel_reservation');
  // Until its statuses are read, any reservation might hold a flight that the airline has cancelled.
  const reservation = await pickReservation(c, draft, 'cancel the trip', (each) =>
    records.unchecked(each).length > 0 ? null : againstCancelling(records, each),
  );
  if (!cancellationGround(records, reservation)) await tools.read(records.unchecked(reservation));
  const objection = againstCancelling(records, reservation);
  if (objection) throw new Refusal(objection);
  const ground = cancellationGround(records, reservation);
  const because = ground ?? (await insuredReason(c, draft, reservation));
  const history = reservation.payment_history;
  const reason =
    ground && !CUES.reason.test(c.dialogue.text) ? ' If you have not said why, please add your reason.' : '';
  return {
    call: draft.call,
    summary:
      `cancel reservation ${tripText(records, reservation)}. This is allowed because ${because}. You will be refunded ` +
      `${sumText(records, history)} within 5 to 7 business days.${reason}`,
  };
}

export async function compensate(c: Case): Promise<Proposal> {
  const { records } = c;
  const booked = [...records.opening.values()];
  await c.tools.read(booked.flatMap((trip) => records.unchecked(trip)));
  const fitting = focus(c).map(({ reservation_id: id }) => id);
  const certificate = (amount: number) => ({
    name: 'send_certificate',
    arguments: { user_id: records.user.user_id, amount },
  });
  const chosen = await c.judge.find({
    topic: 'compensation',
    question: 'The customer asks for compensation. Which reservation is the complaint about?',
    options: booked.map((reservation) => {
      const due = compensation(records, reservation);
      return {
        text: tripText(records, reservation),
        value: { reservation, due },
        unlikely: !fitting.includes(reservation.reservation_id),
        ...(typeof due === 'string' ? { say: due } : { source: due.cause, call: certificate(due.amount) }),
      };
    }),
  });
  if (!chosen) throw new Refusal(NO_DISRUPTION);
  const { reservation, due } = chosen.value;
  if (typeof due === 'string') throw new Refusal(due);
  return {
    call: certificate(due.amount),
    summary:
      `send you a travel certificate of ${dollars(due.amount)} as compensation for ${due.cause} in reservation ` +
      `${reservation.reservation_id} (${counted(reservation.passengers.length, 'passenger')}).`,
  };
}
