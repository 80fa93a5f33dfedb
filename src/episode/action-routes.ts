/** The routes by which a harness learns its task and acts: `/episode`, `/act`, `/call`, `/say` and MCP. */
import * as z from 'zod';
import type { ActResult, CallResult, EpisodeStart, SayResult, ToolDefinition } from '../protocol.js';
import type { SentMove } from './agent-turns.js';
import { MAX_CALLS_PER_MESSAGE, type SentCall } from './answers.js';
import { MCP_PATH, mcpRoute } from './mcp.js';
import { HttpError, MIB, parse, type Route } from './server.js';
import { textRoutes } from './text-routes.js';

/** What a driver does with each request, once it is parsed. */
export interface Moves {
  start(): Promise<EpisodeStart>;
  act(move: SentMove): Promise<ActResult>;
  call(call: SentCall): Promise<CallResult>;
  say(text: string): Promise<SayResult>;
}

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

export function actionRoutes(moves: Moves, tools: ToolDefinition[]): [string, Route][] {
  function act(body: unknown): Promise<unknown> {
    const { content: text, tool_calls: toolCalls } = parse(() => actionSchema.parse(body));
    const calls = (toolCalls ?? []).map(({ id, function: call }) => ({ id, ...call }));
    if (text === null && calls.length === 0) throw emptyMessage('{"content": …} or {"tool_calls": […]}');
    return moves.act({ text, calls });
  }

  const call = (body: unknown): Promise<unknown> => moves.call(parse(() => callSchema.parse(body)));

  function say(body: unknown): Promise<unknown> {
    const { content } = parse(() => speechSchema.parse(body));
    if (content === null) throw emptyMessage('{"content": …}');
    return moves.say(content);
  }

  return [
    ['/episode', { method: 'GET', handle: async () => ({ json: await moves.start() }) }],
    ...Object.entries({ act, call, say }).map(([name, answer]): [string, Route] => [
      `/${name}`,
      { method: 'POST', maxBytes: MIB, handle: async (body) => ({ json: await answer(body) }) },
    ]),
    [MCP_PATH, mcpRoute(moves, tools)],
    ...textRoutes(moves),
  ];
}
