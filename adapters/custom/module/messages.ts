/** What the runner and a suite module's process say to each other. */
import type { JsonObject } from '../../../src/util/json.js';

export type Request =
  | { method: 'describe' | 'start' | 'state' }
  | { method: 'call' | 'rule'; name: string; arguments: JsonObject };

/** `answers` is the request's number. `failure` is an exception outside any tool. */
export type HostReply = { answers: number } & ({ result: unknown } | { failure: string });
