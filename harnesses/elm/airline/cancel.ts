/** Cancelling a reservation. */
import { denialText, Refusal } from '../loop/signals.js';
import type { ToolCall } from '../loop/tools.js';
import type { AirlineContext } from './references.js';
import { CUES } from './cues.js';
import { sumText, tripText } from './describe.js';
import { byMethod, total } from './fares.js';
import type { Intent } from './plan.js';
import { againstCancelling, cancellationGround, uncoveredReason } from './rules.js';
import type { Reservation } from './types.js';

/** Insurance is the one ground that the records cannot settle alone. */
function reasonIsCovered(c: AirlineContext, call: ToolCall, reservation: Reservation): Promise<boolean> {
  const id = reservation.reservation_id;
  const say = denialText(uncoveredReason(c.records, reservation));
  return c.judge.pick({
    topic: 'reason',
    question: `Reservation ${id} can be cancelled only under its travel insurance. What reason has the customer given?`,
    options: [
      { text: 'Health or weather', value: true, call },
      { text: 'Another reason, such as a change of plans', value: false, say },
    ],
    none: 'No reason yet',
    ask: `What is your reason for cancelling reservation ${id}?`,
  });
}

/** With `changesCabin`, the same plan first moves it to a cabin that may be a ground of its own. */
export async function cancel(
  c: AirlineContext,
  reservation: Reservation,
  changesCabin: boolean,
): Promise<Intent> {
  const id = reservation.reservation_id;
  const call = { name: 'cancel_reservation', arguments: { reservation_id: id } };
  const mayHaveLeft = reservation.flights.some(({ date }) => date <= c.records.today);
  if (mayHaveLeft || !cancellationGround(c.records, reservation))
    await c.tools.read(c.records.unchecked(reservation));
  const ruleBrokenBy = againstCancelling(c.records, reservation);
  if (ruleBrokenBy && !changesCabin) throw new Refusal(ruleBrokenBy);
  const covered =
    !ruleBrokenBy &&
    !cancellationGround(c.records, reservation) &&
    (await reasonIsCovered(c, call, reservation));
  return {
    stage: 'cancel',
    subject: id,
    price(records) {
      const then = records.reservations.get(id)!;
      const ground = cancellationGround(records, then);
      const denial =
        againstCancelling(records, then) ?? (ground || covered ? null : uncoveredReason(records, then));
      if (denial) throw new Refusal(denial);
      const paid = byMethod(then.payment_history);
      return {
        call,
        action: `cancel reservation ${tripText(records, then)}`,
        due: -total(paid),
        payment: {
          terms:
            `This is allowed because ${ground ?? 'your travel insurance covers the reason'}. ` +
            `The refund goes back the way you paid: ${sumText(records, paid)}, within 5 to 7 business days.`,
          moves: paid.map((entry) => ({ ...entry, amount: -entry.amount })),
        },
        after: { ...then, status: 'cancelled' },
        aside:
          ground && !CUES.reason.test(c.dialogue.text)
            ? 'If you have not said why, please add your reason.'
            : undefined,
      };
    },
  };
}
