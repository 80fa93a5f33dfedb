/** The routes by which a harness acts: `/act`, `/call` and `/say`. */
import * as z from 'zod';
import type { LiveEpisode } from './live-episode.js';
import { HttpError, MIB, parse, type Route } from './server.js';

export const MAX_CALLS_PER_MESSAGE = 128;

const textSchema = z
  .union(
    [
      z.string(),
      z.array(z.object({ text: z.string() })).transform((parts) => parts.map((p) => p.text).join('')),
    ],
    { error: 'must be text or null' },
  )
  .nullish()
  .transform((text) => (text?.trim() ? text : null));
const idSchema = z
  .string()
  .max(256)
  .nullish()
  .transform((id) => id || null);
const functionSchema = z.object({
  name: z.string().max(256),
  arguments: z
    .union([z.string(), z.record(z.string(), z.unknown())], { error: 'must be an object, or JSON text' })
    .nullish()
    .transform((args) => (typeof args === 'string' ? args : JSON.stringify(args ?? {}))),
});
const actionSchema = z.object({
  content: textSchema,
  tool_calls: z
    .array(z.object({ id: idSchema, function: functionSchema }))
    .max(MAX_CALLS_PER_MESSAGE)
    .nullish(),
});
const callSchema = functionSchema.extend({ id: idSchema });
const speechSchema = z.object({ content: textSchema });

const emptyMessage = (shapes: string): HttpError =>
  new HttpError(400, 'empty_message', `The message is empty. Send ${shapes}.`);

export function actionRoutes(live: LiveEpisode): [string, Route][] {
  function act(body: unknown): Promise<unknown> {
    const { content: text, tool_calls: toolCalls } = parse(() => actionSchema.parse(body));
    const calls = (toolCalls ?? []).map(({ id, function: call }) => ({ id, ...call }));
    if (text === null && calls.length === 0) throw emptyMessage('{"content": …} or {"tool_calls": […]}');
    return live.act({ text, calls });
  }

  const call = (body: unknown): Promise<unknown> => live.call(parse(() => callSchema.parse(body)));

  function say(body: unknown): Promise<unknown> {
    const { content } = parse(() => speechSchema.parse(body));
    if (content === null) throw emptyMessage('{"content": …}');
    return live.say(content);
  }

  return Object.entries({ act, call, say }).map(([name, answer]) => [
    `/${name}`,
    { method: 'POST', maxBytes: MIB, handle: async (body) => ({ json: await answer(body) }) },
  ]);
}
