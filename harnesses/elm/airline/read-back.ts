/** Whether a write that reported a failure went through all the same. */
import type { Pack } from '../loop/pack.js';
import type { ToolCall } from '../loop/tools.js';
import { details, profile, refOf } from './calls.js';
import type { AirlineContext } from './references.js';
import type { Reservation, User } from './types.js';

type ReadBackResult = Awaited<ReturnType<Required<Pack>['readBack']>>;

/** What a write can change. A read may carry more than that. */
const stateOf = ({ cabin, flights, passengers, total_baggages, status }: Reservation): string =>
  JSON.stringify([cabin, flights.map(refOf), passengers, total_baggages, status ?? null]);

async function reservationChanged({ tools, records }: AirlineContext, id: string): Promise<ReadBackResult> {
  const now = await tools.reread<Reservation>(details(id));
  if (!now) return 'unknown';
  const before = records.reservations.get(id);
  return before && stateOf(before) === stateOf(now) ? 'not made' : { result: JSON.stringify(now) };
}

export async function readBack(
  c: AirlineContext,
  { name, arguments: args }: ToolCall,
): Promise<ReadBackResult> {
  if (typeof args.reservation_id === 'string') return reservationChanged(c, args.reservation_id);
  if (name !== 'book_reservation' && name !== 'send_certificate') return 'not made';
  const { user, reservations } = c.records;
  const now = await c.tools.reread<User>(profile(user.user_id));
  if (!now) return 'unknown';
  if (name === 'send_certificate') {
    const added = Object.keys(now.payment_methods).find((id) => !(id in user.payment_methods));
    return added ? { result: added } : 'not made';
  }
  const booked = now.reservations.find((id) => !user.reservations.includes(id) && !reservations.has(id));
  return booked ? reservationChanged(c, booked) : 'not made';
}
