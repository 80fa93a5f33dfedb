/** After a write: brings the records up to date, and tells the customer. */
import type { Call } from '../loop/tools.js';
import { counted, dollars, listed } from '../text/words.js';
import { ledgerText } from './answers.js';
import { cabinName, fullName, legsText, paymentsText } from './describe.js';
import { byMethod, total } from './fares.js';
import type { Records } from './records.js';
import { compensable } from './rules.js';
import type { Payment, Reservation } from './types.js';

/** The policy gives these words. */
const TRANSFERRED = 'YOU ARE BEING TRANSFERRED TO A HUMAN AGENT. PLEASE HOLD ON.';

/** Spends from the profile's balances as the airline does, and says what is left on each gift card. */
function debit({ user }: Records, payments: readonly Payment[]): string[] {
  return payments.flatMap(({ payment_id: id, amount }) => {
    const method = user.payment_methods[id];
    if (method?.source === 'certificate') delete user.payment_methods[id];
    if (method?.source !== 'gift_card') return [];
    method.amount -= amount;
    return [`The balance of ${id} is now ${dollars(method.amount)}.`];
  });
}

function certificateSent(records: Records, amount: number, result: string): string {
  const reservation = compensable(records, amount);
  if (reservation) records.compensated.add(reservation.reservation_id);
  const id = /certificate_\d+/.exec(result)?.[0];
  if (id) records.user.payment_methods[id] = { source: 'certificate', id, amount };
  return `A travel certificate of ${dollars(amount)} is now in your profile${id ? ` (${id})` : ''}.`;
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
  const earlier = records.ledger.length > 0;
  records.reservations.set(id, after);
  records.ledger.push(...moved);
  if (tool === 'cancel_reservation' || tool === 'update_reservation_flights') records.rearranged.add(id);
  if (moved.length === 0) return [outcome(tool, after)];
  const refunds = moved.map((entry) => ({ ...entry, amount: -entry.amount }));
  return [
    outcome(tool, after),
    total(moved) > 0
      ? `I charged ${paymentsText(records, moved, 'to')}.`
      : `I refunded ${paymentsText(records, refunds, 'to')}.`,
    // A cancellation's refund takes days to reach a gift card.
    ...(tool === 'cancel_reservation' ? [] : debit(records, moved)),
    ...(earlier ? [ledgerText(records)] : []),
  ];
}

export function receipt(records: Records, call: Call, result: string): string {
  if (call.name === 'transfer_to_human_agents') return TRANSFERRED;
  const sentences =
    call.name === 'send_certificate'
      ? [certificateSent(records, Number(call.arguments.amount), result)]
      : reservationWritten(records, call.name, JSON.parse(result) as Reservation);
  records.done.push(sentences[0]!);
  return `Done. ${sentences.join(' ')}`;
}
