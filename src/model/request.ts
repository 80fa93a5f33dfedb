/** What a model is asked and what it replies, in no provider's format. Codecs translate both. */
import type { Tokens } from '../records/episode.js';
import type { RequestedCall } from '../records/suite.js';
import type { JsonObject } from '../util/json.js';

/** A wire format. Each has a row in `CODECS`. */
export type Api = 'chat' | 'responses' | 'messages';

/** Its state is opaque: it can go back only to its own `api` and `field`. */
export type Reasoning = { type: 'reasoning'; api: Api; field: string; state: unknown; text: string | null };

/** A piece of a model's message. */
export type Part = { type: 'text'; text: string } | { type: 'call'; call: RequestedCall } | Reasoning;

/** A format's top-level instructions are a leading `system` message. */
export type ModelMessage =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; parts: Part[] }
  | { role: 'tool'; callId: string; text: string; failed?: boolean };

interface Decoded {
  /** The payload that this was read from. Its own codec sends that unchanged, so drop it on any edit. */
  raw?: { api: Api; body: JsonObject };
}

export interface ModelRequest extends Decoded {
  messages: ModelMessage[];
  tools?: { name: string; description?: string; parameters?: JsonObject; strict?: boolean }[];
  toolChoice?: 'auto' | 'none' | 'required' | { name: string };
  parallelCalls?: boolean;
  format?:
    | { type: 'json_object' }
    | { type: 'json_schema'; name: string; description?: string; schema: JsonObject; strict?: boolean };
  stop?: string[];
  maxTokens?: number;
  /** How many alternatives to score at each token. */
  logprobs?: number;
  /** The asker wants the reply as an event stream. */
  stream?: boolean;
  /** Something in `raw` that these fields cannot hold, so that only its own format can send it. */
  untranslatable?: { kind: 'tool' | 'content'; type: string };
}

export interface ScoredToken {
  token: string;
  logprob?: number | null;
  alternatives: { token: string; logprob: number | null }[];
}

/** Cache reads (`cached`) and writes are inside `input`, reasoning inside `output`. `null` is unreported. */
export interface ReplyTokens extends Tokens {
  cacheWrites: number | null;
  reasoning: number | null;
}

export interface ModelReply extends Decoded {
  id?: string;
  /** The model that the provider says it used, and its build. */
  model?: string | null;
  fingerprint?: string | null;
  parts: Part[];
  /** `failed`: the provider gave up, for the reason that it calls `finishLabel`. */
  finish: 'stop' | 'calls' | 'length' | 'filtered' | 'failed';
  finishLabel?: string | null;
  logprobs?: ScoredToken[];
  tokens: ReplyTokens | null;
}

export function partsOf(text: string | null, calls: readonly RequestedCall[] = []): Part[] {
  const called = calls.map((call): Part => ({ type: 'call', call }));
  return text === null ? called : [{ type: 'text', text }, ...called];
}

export function textIn(parts: readonly Part[], type: 'text' | 'reasoning' = 'text'): string | null {
  const texts = parts.flatMap((part) => (part.type === type && part.text !== null ? [part.text] : []));
  return texts.length === 0 ? null : texts.join('');
}

export function callsIn(parts: readonly Part[]): RequestedCall[] {
  return parts.flatMap((part) => (part.type === 'call' ? [part.call] : []));
}
