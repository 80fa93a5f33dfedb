/**
 * Imitations of providers' other formats. Each shows a script the request as chat completions, and gives the
 * script's completion in its own shape. They share no code with the codecs that they test.
 */
import type { IncomingHttpHeaders } from 'node:http';
import { sha256 } from '../../util/json.js';

/** What the real API would answer to a request that it does not take. */
export class Refusal extends Error {}

export function demand(holds: unknown, complaint: string): asserts holds {
  if (!holds) throw new Refusal(complaint);
}

export function onlyFields(value: object, known: string, where: string): void {
  const unknown = Object.keys(value).find((key) => !known.split(' ').includes(key));
  demand(unknown === undefined, `Unknown parameter: '${where}${unknown}'.`);
}

/** Stands for the state that only the provider can make. */
export const signatureOf = (thought: string): string => `sig-${sha256(thought).slice(0, 12)}`;

export interface Format {
  /** Throws a `Refusal`. */
  toChat(body: any, headers: IncomingHttpHeaders): any;
  fromChat(completion: any, request: any): object;
  error(error: object): object;
}
