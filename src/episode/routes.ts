/** The routes of the harness protocol (docs/loops.md): what each accepts, and what it answers. */
import * as z from 'zod';
import { isObject } from '../util/json.js';
import { choiceOptionSchema } from '../records/episode.js';
import { MAX_OPTIONS, MAX_QUESTIONS } from '../model/choose.js';
import type { Failure } from '../model/model.js';
import { HttpError, type Route, type RouteResult } from './server.js';
import type { Codec } from '../model/codecs/codec.js';
import { CODECS } from '../model/codecs/table.js';
import type { LiveEpisode } from './live-episode.js';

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
const questionSchema = z.object({
  question: z.string().min(1),
  options: z
    .array(
      z.preprocess((option) => (typeof option === 'string' ? { text: option } : option), choiceOptionSchema),
    )
    .min(1, 'must hold at least one option')
    .max(MAX_OPTIONS, `must hold at most ${MAX_OPTIONS} options. Split the choice into smaller ones`),
});
const contextSchema = z.string().default('');
const choiceSchema = questionSchema
  .extend({ context: contextSchema })
  .transform(({ context, ...question }) => ({ context, questions: [question] }));
const choicesSchema = z.object({
  context: contextSchema,
  questions: z
    .array(questionSchema)
    .min(1, 'must hold at least one question')
    .max(MAX_QUESTIONS, `must hold at most ${MAX_QUESTIONS} questions. Send the rest in another request`),
});

function parse<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const problems = error.issues.slice(0, 3).map((i) => `${i.path.join('.') || 'the body'}: ${i.message}`);
    throw new HttpError(400, 'invalid_request', problems.join('; '));
  }
}

export function episodeRoutes(live: LiveEpisode): Map<string, Route> {
  let callsMade = 0;
  let requestsMade = 0;

  async function act(body: unknown): Promise<RouteResult> {
    const { content, tool_calls: toolCalls } = parse(() => actionSchema.parse(body));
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
    return { json: await live.act({ text, calls }) };
  }

  function admitModelRequest(): void {
    live.assertOpen();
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
    live.failed(failure);
    return new HttpError(502, failure.code, failure.message);
  }

  /** It streams only what it has whole, so a failure half-way is retried and no harness acts on a part. */
  async function generate(codec: Codec, body: unknown): Promise<RouteResult> {
    const request = parse(() => codec.decodeRequest(body));
    admitModelRequest();
    const answer = await live.traffic.ask('agent', request);
    if (answer.failure) throw refuse(answer.failure);
    const { reply } = answer;
    return request.stream
      ? { events: codec.encodeEvents(reply, request) }
      : { json: codec.encodeReply(reply) };
  }

  async function choose(body: unknown): Promise<RouteResult> {
    const several = isObject(body) && 'questions' in body && !('question' in body);
    const request = parse(() => (several ? choicesSchema : choiceSchema).parse(body));
    admitModelRequest();
    const result = await live.traffic.choose(request);
    if ('failure' in result) throw refuse(result.failure);
    return { json: several ? result : result.answers[0] };
  }

  const model = { id: live.model, object: 'model', created: 0, owned_by: 'twoloop' };
  return new Map<string, Route>([
    ['/episode', { method: 'GET', handle: async () => ({ json: await live.start() }) }],
    ['/act', { method: 'POST', maxBytes: MIB, handle: act }],
    ['/choose', { method: 'POST', maxBytes: 4 * MIB, handle: choose }],
    ...Object.values(CODECS).map((codec): [string, Route] => [
      `/v1/${codec.path}`,
      { method: 'POST', maxBytes: 16 * MIB, codec, handle: (body) => generate(codec, body) },
    ]),
    [
      '/v1/models',
      { method: 'GET', handle: () => Promise.resolve({ json: { object: 'list', data: [model] } }) },
    ],
  ]);
}
