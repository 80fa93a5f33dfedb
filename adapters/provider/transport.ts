/**
 * The HTTP under the openai package. Node's `fetch` gives up on headers after 300 s, which a queued request
 * outlasts, and its streams cost more than the rest of the gateway together.
 */
import * as http from 'node:http';
import type { Readable } from 'node:stream';
import { isLoopback } from '../../src/util/url.js';

const MAX_ANSWER_BYTES = 32 * 1024 * 1024;
/** Shorter than servers keep an idle connection, so that no request goes out on one that is being closed. */
const IDLE_MS = 4000;

/** The provider began to answer, and then the connection broke or the answer grew past the limit. */
export class CutOffError extends Error {}

export interface Transport {
  /** Resolves once the whole body has arrived, which only `text` gives: it is in no stream. */
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;
  close(): Promise<void>;
}

interface Outgoing {
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal | undefined;
}
interface Incoming {
  statusCode: number;
  headers: http.IncomingHttpHeaders;
  body: Readable;
}
interface Connection {
  post(url: URL, outgoing: Outgoing): Promise<Incoming>;
  close(): Promise<void>;
}

async function direct({ protocol }: URL): Promise<Connection> {
  const { Agent, request } = protocol === 'https:' ? await import('node:https') : http;
  const agent = new Agent({ keepAlive: true, timeout: IDLE_MS });
  return {
    post: (url, { headers, body, signal }) =>
      new Promise((resolve, reject) => {
        const answered = (response: http.IncomingMessage): void =>
          resolve({ statusCode: response.statusCode ?? 0, headers: response.headers, body: response });
        request(url, { method: 'POST', headers, agent, signal }, answered).on('error', reject).end(body);
      }),
    close: () => Promise.resolve(agent.destroy()),
  };
}

/** undici speaks to proxies, but takes a fifth of a second to load, so only they get it. */
async function proxied(): Promise<Connection> {
  const { EnvHttpProxyAgent } = (await import('undici')).default;
  const agent = new EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0 });
  return {
    post: (url, outgoing) =>
      agent.request({ origin: url.origin, path: url.pathname + url.search, method: 'POST', ...outgoing }),
    close: () => agent.destroy(),
  };
}

function readText({ body }: Incoming): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    body.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_BYTES)
        body.destroy(new Error(`it passed ${MAX_ANSWER_BYTES / 1024 / 1024} MiB`));
    });
    body.on('end', () => resolve(new TextDecoder().decode(Buffer.concat(chunks))));
    body.on('error', (cause) => reject(new CutOffError('the answer was cut off', { cause })));
  });
}

export function openTransport(base: URL): Transport {
  const hasProxy = Object.entries(process.env).some(([name, value]) => /^https?_proxy$/i.test(name) && value);
  const connection = hasProxy && !isLoopback(base) ? proxied() : direct(base);
  return {
    async fetch(target, { body, headers, signal } = {}) {
      const answer = await (
        await connection
      ).post(new URL(target instanceof Request ? target.url : target), {
        headers: Object.fromEntries(headers as Headers),
        body: body as string,
        signal: signal ?? undefined,
      });
      const text = await readText(answer);
      const kept = ['retry-after', 'retry-after-ms'].flatMap((name) => {
        const value = answer.headers[name];
        return typeof value === 'string' ? [[name, value] as [string, string]] : [];
      });
      const response = new Response(null, { status: answer.statusCode, headers: kept });
      return Object.assign(response, { text: () => Promise.resolve(text) });
    },
    close: async () => (await connection).close(),
  };
}
