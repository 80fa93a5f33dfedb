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

/** `url` is mostly a `data:` URL. */
export interface Image {
  url: string;
  detail?: string;
}

/** A format's top-level instructions are a leading `system` message. */
export type ModelMessage =
  | { role: 'system'; text: string }
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'assistant'; parts: Part[] }
  /** `loads` names the tools that a search found. `text` says the same in words. */
  | { role: 'tool'; callId: string; text: string; images?: Image[]; failed?: boolean; loads?: string[] };

/** Every tool is a function to the model, since that is the one kind that all providers take. */
export interface Tool {
  name: string;
  description?: string;
  parameters?: JsonObject;
  strict?: boolean;
}

/** How a harness declared a tool that is no plain function. Its calls go back in that form. */
export interface ToolForm {
  type: string;
  name: string;
  namespace?: string;
}

export interface ModelRequest {
  /** The payload that this was read from. Change a request only through `edited`, which keeps that true. */
  raw?: { api: Api; body: JsonObject; edited?: readonly string[] };
  /** The name that the harness asked for. */
  model?: string;
  messages: ModelMessage[];
  /** Without those that the harness has deferred and not yet loaded. */
  tools?: Tool[];
  /** The `tools` that a result `loads`. A format that can defers them, so that its cache and reasoning outlast that. */
  deferred?: ReadonlySet<string>;
  /** By the name in `tools`. */
  forms?: ReadonlyMap<string, ToolForm>;
  toolChoice?: 'auto' | 'none' | 'required' | { name: string };
  parallelCalls?: boolean;
  format?:
    | { type: 'json_object' }
    | { type: 'json_schema'; name: string; description?: string; schema: JsonObject; strict?: boolean };
  stop?: string[];
  maxTokens?: number;
  /** A token limit of twoloop's own, which also lowers the run's. */
  shortLimit?: number;
  /** The offset in the first message up to which other requests have been the same. */
  stableUpTo?: number;
  /** How many alternatives to score at each token. */
  logprobs?: number;
  /** The asker wants the reply as an event stream. */
  stream?: boolean;
  /** The reply is a summary, which will stand for the conversation. */
  compacts?: boolean;
  /** The error for anything in `raw` that these fields cannot hold, so that only its own format can send it. */
  untranslatable?: () => Error | undefined;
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
  /** The service tier and the speed that the provider says it served, which decide the rates. */
  tier?: string | null;
  speed?: string | null;
}

export interface ModelReply {
  /** The payload that this was read from. Its own codec sends that unchanged, so drop it on any edit. */
  raw?: { api: Api; body: JsonObject };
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

/** A chat request is sent as its harness wrote it, so the fields that no longer stand so are noted. */
export function edited(request: ModelRequest, changes: Partial<ModelRequest>): ModelRequest {
  const { raw } = request;
  const fields = [...(raw?.edited ?? []), ...Object.keys(changes)];
  return { ...request, ...changes, raw: raw && { ...raw, edited: fields } };
}

export const imagesIn = (message: ModelMessage): Image[] => ('images' in message && message.images) || [];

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
