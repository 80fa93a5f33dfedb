/** A local provider that serves one script in every wire format, and keeps its own count of what it served. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { AssistantMessage, Message, ToolDefinition } from '../protocol.js';
import type { Api } from '../model/request.js';
import type { Task } from '../records/task.js';
import { type Format, Refusal } from './formats/format.js';
import { messages as messagesFormat } from './formats/messages.js';
import { responses as responsesFormat } from './formats/responses.js';

const FORMATS: Record<Api, Format> = {
  chat: { toChat: (body) => body, fromChat: (completion) => completion, error: (error) => ({ error }) },
  responses: responsesFormat,
  messages: messagesFormat,
};

export type Role = 'check' | 'agent' | 'user';

export interface Seen {
  /** `check` is a request of twoloop's own, and `user` one with a scenario in its system prompt. */
  role: Role;
  /** The format, which the path decides, and the body as it was sent. */
  api: Api;
  sent: any;
  /** The request as chat completions, whatever its format. */
  body: { model: string; messages: Message[]; tools?: ToolDefinition[]; [setting: string]: unknown };
  headers: IncomingHttpHeaders;
  /** From 0, among the requests of this role. */
  index: number;
}

/** `extra` and `choice` override fields of the completion and of its choice. `raw` writes the response itself. */
export type Reply =
  | (Partial<AssistantMessage> & { extra?: object; choice?: object })
  | { status: number; error: object | string; headers?: Record<string, string> }
  | { raw(response: ServerResponse): void };
export type Script = (seen: Seen) => Reply | Promise<Reply>;

export interface Count {
  requests: number;
  input: number;
  output: number;
  cached: number;
}

export interface TestProvider {
  url: string;
  /** Every request, unless `keep` is off. */
  seen: Seen[];
  /** Why requests were refused as their format's real API would, before the script saw them. */
  refusals: string[];
  counts: Record<Role, Count>;
  /** May be replaced while the server runs. */
  script: Script;
  close(): void;
}

function roleOf({ messages }: Seen['body']): Role {
  if (String(messages[0]?.content).includes('This is a connection check.')) return 'check';
  return messages[0]?.role === 'system' && messages[0].content.includes('<scenario>') ? 'user' : 'agent';
}

function respond(response: ServerResponse, reply: Reply, { api, sent, body }: Seen, count: Count): void {
  if ('raw' in reply) return reply.raw(response);
  const send = (status: number, value: object, headers = {}): void => {
    const text = JSON.stringify(value);
    const length = Buffer.byteLength(text);
    response
      .writeHead(status, { 'content-type': 'application/json', 'content-length': length, ...headers })
      .end(text);
  };
  if ('status' in reply) {
    const error = typeof reply.error === 'string' ? { message: reply.error } : reply.error;
    return send(reply.status, FORMATS[api].error(error), reply.headers);
  }
  const { extra, choice, ...fields } = reply;
  const message = { role: 'assistant', content: null, ...fields };
  const input = 101 * body.messages.length;
  const output = Math.ceil(JSON.stringify(message).length / 4);
  const cached = 64 * (body.messages.length - 1);
  if (!(extra && 'usage' in extra)) {
    Object.assign(count, {
      input: count.input + input,
      output: count.output + output,
      cached: count.cached + cached,
    });
  }
  const completion = {
    id: `chatcmpl-${count.requests}`,
    object: 'chat.completion',
    created: 1,
    model: body.model,
    choices: [{ index: 0, message, finish_reason: fields.tool_calls ? 'tool_calls' : 'stop', ...choice }],
    usage: {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      prompt_tokens_details: { cached_tokens: cached },
    },
    ...extra,
  };
  send(200, FORMATS[api].fromChat(completion, sent));
}

export async function startProvider(script: Script, { keep = true } = {}): Promise<TestProvider> {
  const zero = (): Count => ({ requests: 0, input: 0, output: 0, cached: 0 });
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const sent = await json(request).catch(() => null);
    if (sent === null) return void response.writeHead(400).end();
    const api = (/\/(responses|messages)(\?|$)/.exec(request.url ?? '')?.[1] ?? 'chat') as Api;
    let body: Seen['body'];
    try {
      body = FORMATS[api].toChat(sent, request.headers);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      provider.refusals.push(error.message);
      return void response.writeHead(400).end(JSON.stringify(FORMATS[api].error({ message: error.message })));
    }
    const role = roleOf(body);
    const count = provider.counts[role];
    const seen = { role, api, sent, body, headers: request.headers, index: count.requests++ };
    if (keep) provider.seen.push(seen);
    respond(response, await provider.script(seen), seen, count);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const provider: TestProvider = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    seen: [],
    refusals: [],
    counts: { check: zero(), agent: zero(), user: zero() },
    script,
    close: () => server.close().closeAllConnections(),
  };
  return provider;
}

export function call(
  name: string,
  args: unknown,
  id: string = 'call_1',
): NonNullable<AssistantMessage['tool_calls']>[0] {
  return {
    id,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  };
}

const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [squeeze(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * Plays both parties of these tasks, for twoloop or for tau2's runner. The user names its task and stops after
 * the agent's answer. The agent makes the expected calls, one at a time, and then states what it must.
 */
export function playing(tasks: readonly Task[]): Script {
  const scenarios = tasks
    .map((task) => ({ task, texts: textsIn((task.source as { user_scenario?: unknown }).user_scenario) }))
    .sort((a, b) => b.texts.join('').length - a.texts.join('').length);
  const taskIn = (prompt: string): Task | undefined => {
    const text = squeeze(prompt);
    return scenarios.find(({ texts }) => texts.every((part) => text.includes(part)))?.task;
  };
  return ({ role, body: { messages, tools } }) => {
    if (role === 'check') return { content: 'OK' };
    if (role === 'user') {
      if (messages.some((message) => message.role === 'assistant'))
        return { content: 'Thank you. ###STOP###' };
      return { content: `I am calling about case <${taskIn(String(messages[0]?.content))?.id}>.` };
    }
    if (!tools) return { content: 'A' };
    const opening = messages.find((message) => message.role === 'user')?.content ?? '';
    const id = /case <(.*)>/.exec(opening)?.[1];
    const task = tasks.find((candidate) => candidate.id === id) ?? taskIn(opening);
    const made = messages.filter((message) => message.role === 'tool').length;
    const action = task?.expected.filter(({ by }) => by === 'agent')[made];
    if (action) return { tool_calls: [call(action.name, action.arguments, `call_${made}`)] };
    return { content: `That is done. ${task?.communicate.join('; ') ?? ''} Goodbye.` };
  };
}
