/** Figures as every view writes them. */
import { clip } from './text.js';

/** Stands for what was not measured. */
export const UNKNOWN = '-';

export const whole = (value: number | null): string => (value === null ? UNKNOWN : String(Math.round(value)));
export const rate = (share: number): string => share.toFixed(3);
export const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

/** `12,345`. */
export const grouped = (value: number | null): string => whole(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** Exact up to six digits, then in millions. */
export function compact(count: number | null): string {
  return count === null || count < 1e6 ? whole(count) : `${(count / 1e6).toFixed(count < 1e8 ? 2 : 0)}M`;
}

export function fraction(counts: { matched: number | null; expected: number | null } | null): string {
  const { matched = null, expected = null } = counts ?? {};
  return matched === null || expected === null ? UNKNOWN : `${matched}/${expected}`;
}

/** A difference of shares, in percentage points with its sign. */
export function points(difference: number): string {
  const size = Math.abs(difference * 100).toFixed(1);
  return `${size === '0.0' ? '' : difference > 0 ? '+' : '-'}${size}`;
}

/** A small cost never rounds to nothing. */
export function dollars(cost: number | null): string {
  if (cost === null) return UNKNOWN;
  if (cost === 0) return '$0';
  return cost < 0.00005 ? '<$0.0001' : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

/** Rounded down, so that a peak just under a limit never reads as the limit. */
export const mebibytes = (peak: number | null): string => whole(peak === null ? null : Math.floor(peak));

export const pValue = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`);

/** `a, b and c`. */
export const joined = (names: readonly string[]): string =>
  names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;

/** `a, b, c and 4 more`, in about `room` characters. The first name is always there. */
export function listed(names: readonly string[], room: number = 200): string {
  let used = 0;
  const shown = names
    .map((name) => clip(name, 200))
    .filter((name, at) => (used += name.length + 2) <= room || at === 0);
  return shown.length < names.length
    ? `${shown.join(', ')} and ${names.length - shown.length} more`
    : shown.join(', ');
}

/** `2026-12-25 09:30 UTC`. */
export function dateTime(timestamp: string): string {
  const iso = new Date(timestamp).toJSON() as string | null;
  return iso === null ? timestamp : `${iso.slice(0, 16).replace('T', ' ')} UTC`;
}
