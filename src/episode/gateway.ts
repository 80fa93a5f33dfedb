/** The routes by which a harness reaches the run's model (docs/loops.md). */
import * as z from 'zod';
import { isObject } from '../util/json.js';
import { choiceOptionSchema } from '../records/episode.js';
import { MAX_OPTIONS, MAX_QUESTIONS } from '../model/choose.js';
import type { Failure } from '../model/model.js';
import { HttpError, MIB, parse, type Route, type RouteResult } from './server.js';
import { CODECS } from '../model/codecs/table.js';
import type { ModelReply, ModelRequest } from '../model/request.js';
import { cutAtStop } from '../model/stop.js';
import { modelRoutes } from './model-route.js';
import type { Driver, DriverContext } from './driver.js';
import { endFromError } from './ending.js';
import { ModelFailure } from './model-traffic.js';

const MAX_REQUESTS_PER_EPISODE = 5000;

const questionSchema = z.object({
  question: z.string().min(1),
  options: z
    .array(
      z.preprocess((option) => (typeof option === 'string' ? { text: option } : option), choiceOptionSchema),
    )
    .min(1, 'must hold at least one option')
    .max(MAX_OPTIONS, `must hold at most ${MAX_OPTIONS} options. Split the choice into smaller ones`),
});
const common = { context: z.string().default(''), model: z.string().optional() };
const choiceSchema = questionSchema
  .extend(common)
  .transform(({ context, model, ...question }) => ({ context, model, questions: [question] }));
const choicesSchema = z.object({
  ...common,
  questions: z
    .array(questionSchema)
    .min(1, 'must hold at least one question')
    .max(MAX_QUESTIONS, `must hold at most ${MAX_QUESTIONS} questions. Send the rest in another request`),
});

export function gatewayRoutes(
  name: string,
  driver: Driver,
  { state, traffic }: DriverContext,
): [string, Route][] {
  let requestsMade = 0;

  function admitModelRequest(): void {
    state.assertOpen();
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
    state.end(endFromError(new ModelFailure('agent', failure)));
    return new HttpError(502, failure.code, failure.message);
  }

  async function ask(request: ModelRequest): Promise<ModelReply> {
    const standIn = await driver.beforeRequest(request);
    if (standIn) return standIn;
    admitModelRequest();
    const answer = await traffic.ask('agent', request);
    if (answer.failure) throw refuse(answer.failure);
    const reply = cutAtStop(answer.reply, request.stop);
    await driver.afterReply(reply, request);
    return reply;
  }

  async function choose(body: unknown): Promise<RouteResult> {
    const several = isObject(body) && 'questions' in body && !('question' in body);
    const request = parse(() => (several ? choicesSchema : choiceSchema).parse(body));
    await driver.beforeRequest(null);
    admitModelRequest();
    const result = await traffic.choose(request);
    if ('failure' in result) throw refuse(result.failure);
    return { json: several ? result : result.answers[0] };
  }

  const served = { name, ask };
  const formats = Object.values(CODECS)
    .flatMap((codec) => modelRoutes(codec, served))
    // Anthropic's clients disagree on whether ANTHROPIC_BASE_URL ends in /v1.
    .flatMap(([path, route]) =>
      (route.codec === CODECS.messages ? ['/v1', ''] : ['/v1']).map((base): [string, Route] => [
        `${base}/${path}`,
        route,
      ]),
    );
  const model = { id: name, object: 'model', created: 0, owned_by: 'twoloop' };
  return [
    ['/choose', { method: 'POST', maxBytes: 4 * MIB, handle: choose }],
    ...formats,
    [
      '/v1/models',
      { method: 'GET', handle: () => Promise.resolve({ json: { object: 'list', data: [model] } }) },
    ],
  ];
}
