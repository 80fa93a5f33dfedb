/**
 * One format's reasoning state, packed into the opaque string that another format has for its own. A client
 * sends that string back untouched, so the state reaches the provider again.
 */
import { isObject, tryParse } from '../../util/json.js';
import type { Reasoning } from '../request.js';

const PREFIX = 'twoloop.reasoning.';

export const seal = (part: Reasoning): string =>
  PREFIX + Buffer.from(JSON.stringify(part)).toString('base64url');

/** `null` for anything that `seal` did not write. */
export function unseal(sealed: unknown): Reasoning | null {
  if (typeof sealed !== 'string' || !sealed.startsWith(PREFIX)) return null;
  const part = tryParse(Buffer.from(sealed.slice(PREFIX.length), 'base64url').toString());
  return isObject(part) && part.type === 'reasoning' ? (part as Reasoning) : null;
}
