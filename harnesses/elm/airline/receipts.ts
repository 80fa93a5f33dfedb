/** After a write: brings the records up to date, and tells the customer. */
import type { PlannedWrite } from '../loop/pack.js';
import { counted, dollars, listed } from '../text/words.js';
import { cabinName, fullName, legsText, methodName, paymentsText } from './describe.js';
import { byMethod, total } from './fares.js';
import type { Intent } from './plan.js';
import type { Records } from './records.js';
import type { Payment, Reservation } from './types.js';

/** The policy gives these words. */
const TRANSFERRED = 'YOU ARE BEING TRANSFERRED TO A HUMAN AGENT. PLEASE HOLD ON.';

/** Says what is left on each gift card. */
function debit(records: Records, payments: readonly Payment[]): string[] {
  records.spend(payments);
  return payments.flatMap(({ payment_id: id }) => {
    const method = records.user.payment_methods[id];
    return method?.source === 'gift_card'
      ? [`Your ${methodName(records, id)} now holds ${dollars(method.amount)}.`]
      : [];
  });
}

/** A cancellation's refund takes days to reach a gift card, which a balance quoted next would seem to deny. */
function delayed({ user }: Records, refunds: readonly Payment[]): string[] {
  const toGiftCard = refunds.some(
    ({ payment_id: id, amount }) => amount > 0 && user.payment_methods[id]?.source === 'gift_card',
  );
  return toGiftCard ? ["It will show in the gift card's balance in 5 to 7 business days."] : [];
}

function certificateSent(records: Records, { intent, call }: PlannedWrite<Intent>, result: string): string {
  const amount = Number(call.arguments.amount);
  records.compensated.add(intent.compensates!);
  const id = /certificate_\d+/.exec(result)?.[0];
  if (id) records.user.payment_methods[id] = { source: 'certificate', id, amount };
  return `A travel certificate of ${dollars(amount)} for reservation ${intent.compensates} is now in your profile.`;
}

function outcome(tool: string, after: Reservation): string {
  const { reservation_id: id, cabin, flights } = after;
  if (tool === 'book_reservation') return `Your new reservation is ${id}: ${legsText(flights)}.`;
  if (tool === 'cancel_reservation') return `Reservation ${id} is cancelled.`;
  if (tool === 'update_reservation_flights')
    return `Reservation ${id} is now in ${cabinName(cabin)} on ${legsText(flights)}.`;
  return tool === 'update_reservation_baggages'
    ? `Reservation ${id} now has ${counted(after.total_baggages, 'checked bag')}.`
    : `Reservation ${id} is now for ${listed(after.passengers.map(fullName))}.`;
}

function reservationWritten(records: Records, tool: string, after: Reservation): string[] {
  const id = after.reservation_id;
  const entries = after.payment_history.slice(records.reservations.get(id)?.payment_history.length ?? 0);
  const moved = byMethod(entries).filter(({ amount }) => amount !== 0);
  records.update(tool, after);
  records.ledger.push(...moved);
  if (moved.length === 0) return [outcome(tool, after)];
  const refunds = moved.map((entry) => ({ ...entry, amount: -entry.amount }));
  return [
    outcome(tool, after),
    total(moved) > 0
      ? `I charged ${paymentsText(records, moved, 'to')}.`
      : `I refunded ${paymentsText(records, refunds, 'to')}.`,
    ...(tool === 'cancel_reservation' ? delayed(records, refunds) : debit(records, moved)),
  ];
}

export function receipt(records: Records, step: PlannedWrite<Intent>, result: string): string {
  const { call, intent } = step;
  if (call.name === 'transfer_to_human_agents') return TRANSFERRED;
  const sentences =
    call.name === 'send_certificate'
      ? [certificateSent(records, step, result)]
      : reservationWritten(records, call.name, JSON.parse(result) as Reservation);
  records.done.push({ subject: intent.subject, sentence: sentences[0]! });
  return sentences.join(' ');
}
