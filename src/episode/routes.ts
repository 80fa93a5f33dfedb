/** The routes of the harness protocol (docs/protocol.md): what each accepts, and what it answers. */
import * as z from 'zod';
import { isObject, type JsonObject } from '../util/json.js';
import type { Move } from '../records/suite.js';
import type { ActResult, EpisodeStart } from '../protocol.js';
import { choiceOptionSchema } from '../records/episode.js';
import { MAX_OPTIONS } from '../model/choose.js';
import type { Failure } from '../model/model.js';
import { HttpError, type Reply, type Route } from './server.js';
import { chunksOf } from '../model/stream.js';
import type { ModelTraffic } from './model-traffic.js';

const MIB = 1024 * 1024;
export const MAX_CALLS_PER_MESSAGE = 128;
export const MAX_REQUESTS_PER_EPISODE = 5000;

const textSchema = z.union(
  [
    z.string(),
    z.array(z.object({ text: z.string() })).transform((parts) => parts.map((p) => p.text).join('')),
  ],
  { error: 'must be text or null' },
);
const callSchema = z.object({
  id: z.string().max(256).nullish(),
  function: z.object({
    name: z.string().max(256),
    arguments: z
      .union([z.string(), z.record(z.string(), z.unknown())], { error: 'must be JSON text' })
      .nullish(),
  }),
});
const actionSchema = z.object({
  content: textSchema.nullish(),
  tool_calls: z.array(callSchema).max(MAX_CALLS_PER_MESSAGE).nullish(),
});
const chatSchema = z.object({ messages: z.array(z.object({ role: z.string() })).min(1) });
const choiceSchema = z.object({
  context: z.string().default(''),
  question: z.string().min(1),
  options: z
    .array(
      z.preprocess((option) => (typeof option === 'string' ? { text: option } : option), choiceOptionSchema),
    )
    .min(1, 'must hold at least one option')
    .max(MAX_OPTIONS, `must hold at most ${MAX_OPTIONS} options. Split the choice into smaller ones`),
});

function parse<T>(schema: z.ZodType<T>, body: unknown): T {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 3)
    .map((i) => `${i.path.join('.') || 'the body'}: ${i.message}`);
  throw new HttpError(400, 'invalid_request', problems.join('; '));
}

/** The episode as the routes see it. */
export interface EpisodeHost {
  model: string;
  traffic: ModelTraffic;
  /** Throws an `HttpError` once the episode is over. */
  assertOpen(): void;
  start(): Promise<EpisodeStart>;
  act(move: Move): Promise<ActResult>;
  /** A model request of the agent's failed through no fault of its own. */
  failed(failure: Failure): void;
}

export function episodeRoutes(host: EpisodeHost): Map<string, Route> {
  let callsMade = 0;
  let requestsMade = 0;

  async function act(body: unknown): Promise<Reply> {
    const { content, tool_calls: toolCalls } = parse(actionSchema, body);
    const calls = (toolCalls ?? []).map(({ id, function: { name, arguments: args } }) => ({
      id: id || `call_${++callsMade}`,
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}),
    }));
    const text = content?.trim() ? content : null;
    if (text === null && calls.length === 0) {
      throw new HttpError(
        400,
        'empty_message',
        'The message is empty. Send {"content": …} or {"tool_calls": […]}.',
      );
    }
    return { json: await host.act({ text, calls }) };
  }

  function admitModelRequest(): void {
    host.assertOpen();
    if (++requestsMade <= MAX_REQUESTS_PER_EPISODE) return;
    throw new HttpError(
      403,
      'request_limit',
      `An episode may make ${MAX_REQUESTS_PER_EPISODE} model requests.`,
    );
  }

  function refuse(failure: Failure): HttpError {
    if (failure.fault === 'request')
      return new HttpError(failure.status ?? 400, failure.code, failure.message);
    host.failed(failure);
    return new HttpError(502, failure.code, failure.message);
  }

  async function chat(body: unknown): Promise<Reply> {
    parse(chatSchema, body);
    admitModelRequest();
    const request = body as JsonObject;
    const answer = await host.traffic.ask('agent', request);
    if (answer.failure) throw refuse(answer.failure);
    if (request.stream !== true) return { json: answer.completion };
    const withUsage = isObject(request.stream_options) && request.stream_options.include_usage === true;
    return { events: chunksOf(answer.completion, withUsage) };
  }

  async function choose(body: unknown): Promise<Reply> {
    const request = parse(choiceSchema, body);
    admitModelRequest();
    const result = await host.traffic.choose(request);
    if ('failure' in result) throw refuse(result.failure);
    return { json: result };
  }

  const model = { id: host.model, object: 'model', created: 0, owned_by: 'twoloop' };
  return new Map<string, Route>([
    ['/episode', { method: 'GET', handle: async () => ({ json: await host.start() }) }],
    ['/act', { method: 'POST', maxBytes: MIB, handle: act }],
    ['/choose', { method: 'POST', maxBytes: 4 * MIB, handle: choose }],
    ['/v1/chat/completions', { method: 'POST', maxBytes: 16 * MIB, handle: chat }],
    [
      '/v1/models',
      { method: 'GET', handle: () => Promise.resolve({ json: { object: 'list', data: [model] } }) },
    ],
  ]);
}
