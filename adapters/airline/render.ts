/** Tool results, spelled as tau2 spells them, so that a model reads (and pays for) the same text. */
import { isObject } from '../../src/util/json.js';
import { floatText } from './calculate.js';
import type { Reservation } from './database.js';

function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** JSON with Python's spacing and escapes. The balance of a payment method is a float. */
export function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(', ')}]`;
  if (!isObject(value)) return typeof value === 'string' ? quote(value) : String(value ?? null);
  const fields = Object.entries(value).map(([key, field]) => {
    const isBalance = key === 'amount' && 'source' in value && typeof field === 'number';
    return `${quote(key)}: ${isBalance ? floatText(field) : render(field)}`;
  });
  return `{${fields.join(', ')}}`;
}

/** With every field, in tau2's order. */
export function shownReservation(record: Reservation): Reservation {
  return {
    reservation_id: record.reservation_id,
    user_id: record.user_id,
    origin: record.origin,
    destination: record.destination,
    flight_type: record.flight_type,
    cabin: record.cabin,
    flights: record.flights.map(({ flight_number, ...rest }) => ({ flight_number, ...rest })),
    passengers: record.passengers,
    payment_history: record.payment_history,
    created_at: record.created_at,
    total_baggages: record.total_baggages,
    nonfree_baggages: record.nonfree_baggages,
    insurance: record.insurance,
    status: record.status ?? null,
  };
}
