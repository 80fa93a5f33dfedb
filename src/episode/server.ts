/** One episode's HTTP server: its own loopback port and its own token. */
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import * as z from 'zod';
import { parseJson, toJson, unmarked } from '../util/big-integers.js';
import { codeOf, messageOf } from '../util/errors.js';
import { nestsDeeperThan } from '../util/json.js';
import { clip } from '../util/text.js';
import { chat } from '../model/codecs/chat/codec.js';
import type { Codec, ServerEvent } from '../model/codecs/codec.js';

export const MIB = 1024 * 1024;
const MAX_DEPTH = 64;
const MAX_CONNECTIONS = 256;
const DRAIN_MS = 2000;
/** All the bodies that one episode may have in progress. */
const MAX_OPEN_BYTES = 32 * MIB;

/** A request that cannot be served. The harness gets its message. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Runs a decoder of a request's body, and turns its complaints into a 400. */
export function parse<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const problems = error.issues.slice(0, 3).map((i) => `${i.path.join('.') || 'the body'}: ${i.message}`);
    throw new HttpError(400, 'invalid_request', problems.join('; '));
  }
}

/** An answer that another library has encoded already. */
interface Encoded {
  status: number;
  type: string | null;
  text: string;
}

export type RouteResult = { json: unknown } | { events: ServerEvent[] } | Encoded;

/** For events that go out before the result. The first makes the answer an event stream with status 200. */
export interface OpenStream {
  readonly sent: number;
  send(event: ServerEvent): void;
}

export interface Route {
  method: 'GET' | 'POST';
  maxBytes?: number;
  /** Its body is text, and not JSON. */
  plainText?: true;
  /** Gives errors their shape. The protocol's own routes use chat's. */
  codec?: Codec;
  /** The route is reached at its path followed by `/` and `pathToken`, for clients that can be given only a URL. */
  tokenInPath?: true;
  handle(body: unknown, request: IncomingMessage, stream: OpenStream): Promise<RouteResult>;
}

/** One request as it was answered. `body` is absent when it was not read or was no JSON. */
export interface Served {
  method: string;
  path: string;
  body?: unknown;
  status: number;
  error?: { code: string; message: string };
}

export interface EpisodeServer {
  url: string;
  token: string;
  pathToken: string;
  close(): void;
}

/**
 * `admit` is told of each piece, the first of size 0. A client that is still sending reads no answer, so a
 * refusal waits for the rest of the body, but not for one that never ends.
 */
function readBody(request: IncomingMessage, admit: (bytes: number) => HttpError | null): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] = [];
    let refusal: HttpError | null = null;
    const take = (chunk: Buffer): void => {
      if (refusal) return;
      chunks.push(chunk);
      refusal = admit(chunk.length);
      if (!refusal) return;
      chunks = [];
      setTimeout(reject, DRAIN_MS, refusal).unref();
    };
    take(Buffer.alloc(0));
    request.on('data', take);
    request.on('end', () => (refusal ? reject(refusal) : resolve(Buffer.concat(chunks))));
    request.on('error', () => reject(new HttpError(400, 'aborted', 'The request was cut off.')));
  });
}

const INFLATERS = new Map([
  ['gzip', unzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
]);

const tooLarge = (maxBytes: number): HttpError =>
  new HttpError(413, 'too_large', `The body is over ${maxBytes / MIB} MiB.`);

/** A client that gets 415 for its compression knows to send the body plain. */
function inflate(bytes: Buffer, { headers }: IncomingMessage, maxBytes: number): Buffer {
  const encoding = headers['content-encoding']?.trim().toLowerCase() || 'identity';
  if (encoding === 'identity') return bytes;
  const inflater = INFLATERS.get(encoding);
  if (!inflater)
    throw new HttpError(
      415,
      'unsupported_encoding',
      `The body is ${clip(encoding, 40)}. Send it plain, or as gzip.`,
    );
  try {
    return inflater(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(maxBytes);
    throw new HttpError(400, 'invalid_encoding', `The body is not valid ${encoding}: ${messageOf(error)}`);
  }
}

function parseBody(bytes: Buffer): unknown {
  let body: unknown;
  try {
    body = parseJson(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new HttpError(400, 'invalid_json', `The body is not valid JSON: ${clip(messageOf(error), 200)}`);
  }
  if (!nestsDeeperThan(body, MAX_DEPTH)) return body;
  throw new HttpError(400, 'too_deep', `The body nests more than ${MAX_DEPTH} levels deep.`);
}

const eventText = ({ event, data }: ServerEvent): string =>
  `${event ? `event: ${event}\n` : ''}data: ${unmarked(data)}\n\n`;

function openStream(response: ServerResponse): OpenStream {
  return {
    sent: 0,
    send(this: { sent: number }, event) {
      if (this.sent++ === 0) response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(eventText(event));
    },
  };
}

function send(response: ServerResponse, status: number, result: RouteResult): void {
  if ('text' in result) {
    const length = { 'content-length': Buffer.byteLength(result.text) };
    response.writeHead(result.status, { ...length, ...(result.type && { 'content-type': result.type }) });
    return void response.end(result.text);
  }
  const text = 'json' in result ? toJson(result.json) : result.events.map(eventText).join('');
  if (response.headersSent) return void response.end(text);
  response.writeHead(status, {
    'content-type': 'json' in result ? 'application/json' : 'text/event-stream',
    'content-length': Buffer.byteLength(text),
    // Except for a 503, the gateway has retried already. OpenAI's and Anthropic's packages obey this.
    'x-should-retry': String(status === 503),
  });
  response.end(text);
}

const newToken = (): string => `twoloop-${randomBytes(24).toString('hex')}`;

function isToken(given: string, token: string): boolean {
  return Buffer.byteLength(given) === token.length && timingSafeEqual(Buffer.from(given), Buffer.from(token));
}

/** `onBug` gets any exception that is not an `HttpError`. `socket` is one that listens already, in another network. */
export async function serveEpisode(
  routes: ReadonlyMap<string, Route>,
  observe: (served: Served) => void,
  onBug: (error: unknown) => void,
  socket?: Server,
): Promise<EpisodeServer> {
  const [token, pathToken] = [newToken(), newToken()];
  let openBytes = 0;

  function authorize(route: Route | undefined, inPath: string, { headers }: IncomingMessage): void {
    const bearer = /^Bearer\s+(\S+)/i.exec(headers.authorization ?? '')?.[1];
    const given = [bearer, headers['x-api-key'], headers['api-key']].flatMap((key) => key || []);
    if (given.some((key) => isToken(key, token)) || (route?.tokenInPath && isToken(inPath, pathToken)))
      return;
    const cause =
      given.length > 0 || inPath ? "This is not this episode's token" : 'The request has no token';
    const fix = route?.tokenInPath
      ? 'Use TWOLOOP_MCP_URL as it is'
      : 'Send "Authorization: Bearer $OPENAI_API_KEY"';
    throw new HttpError(401, 'invalid_token', `${cause}. ${fix}.`);
  }

  function accept(route: Route | undefined, { method, path }: Served): Route {
    if (route?.method === method) return route;
    if (route) throw new HttpError(405, 'wrong_method', `Use ${route.method} for ${path}.`);
    const known = [...routes].map(([name, { method: verb }]) => `${verb} ${name}`).join(', ');
    throw new HttpError(
      404,
      'unknown_route',
      `There is no route ${clip(path, 80)}. The routes are ${known}.`,
    );
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = request.url?.split('?')[0] ?? '';
    // What is observed ends up in stored messages, so its path is without the token.
    const [, path = target, inPath = ''] = /^(.*)\/(twoloop-\w+)\/?$/.exec(target) ?? [];
    const served: Served = { method: request.method ?? '', path, status: 200 };
    const found = routes.get(path.replace(/(?<=.)\/$/, ''));
    const stream = openStream(response);
    let bytes = 0;
    try {
      authorize(found, inPath, request);
      // This status makes Codex fall back to plain HTTP at once.
      if (request.headers.upgrade?.toLowerCase() === 'websocket')
        throw new HttpError(426, 'no_websocket', 'There are no WebSockets here. Use HTTP.');
      const route = accept(found, served);
      const { maxBytes = 0 } = route;
      const admit = (more: number): HttpError | null => {
        bytes += more;
        openBytes += more;
        if (Math.max(bytes, Number(request.headers['content-length'] ?? 0)) > maxBytes)
          return tooLarge(maxBytes);
        if (openBytes <= MAX_OPEN_BYTES) return null;
        return new HttpError(429, 'too_many_at_once', 'Too much is being sent at once. Wait for an answer.');
      };
      if (route.method === 'POST') {
        const body = inflate(await readBody(request, admit), request, maxBytes);
        served.body = route.plainText ? body.toString() : parseBody(body);
      }
      send(response, 200, await route.handle(served.body, request, stream));
    } catch (thrown) {
      if (!(thrown instanceof HttpError)) onBug(thrown);
      const { status, code, message } =
        thrown instanceof HttpError ? thrown : new HttpError(500, 'internal_error', messageOf(thrown));
      Object.assign(served, { status, error: { code, message } });
      const { keepAlive, encodeError } = found?.codec ?? chat;
      const error = { status, code, message };
      const late = stream.sent > 0 && keepAlive?.error(stream.sent, error);
      send(response, status, late ? { events: [late] } : { json: encodeError(error) });
    } finally {
      openBytes -= bytes;
    }
    observe(served);
  }

  // The episode's own timeout bounds every connection. An idle one is never closed under a client's feet.
  const server = createServer(
    { requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0 },
    (request, response) => {
      void answer(request, response);
    },
  );
  server.maxConnections = MAX_CONNECTIONS;
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    pathToken,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
