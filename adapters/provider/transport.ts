/**
 * The HTTP under the openai package. Node's `fetch` gives up on headers after 300 s, which a queued request
 * outlasts, and its streams cost more than the rest of the gateway together.
 */
import { type Dispatcher, EnvHttpProxyAgent } from 'undici';

export const MAX_ANSWER_BYTES = 32 * 1024 * 1024;

/** The provider began to answer, and then the connection broke or the answer grew past the limit. */
export class CutOffError extends Error {}

export interface Transport {
  /** Resolves once the whole body has arrived. */
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** The body of a response that `fetch` returned. */
  textOf(response: Response): string;
  close(): Promise<void>;
}

async function readBody({ body }: Dispatcher.ResponseData): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_BYTES) throw new Error(`it passed ${MAX_ANSWER_BYTES / 1024 / 1024} MiB`);
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new CutOffError('the answer was cut off', { cause });
  }
  return Buffer.concat(chunks).toString('utf8');
}

export function openTransport(): Transport {
  const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY, 'localhost,127.0.0.1,[::1]'].filter(Boolean);
  const dispatcher = new EnvHttpProxyAgent({
    headersTimeout: 0,
    bodyTimeout: 0,
    noProxy: noProxy[0] === '*' ? '*' : noProxy.join(','),
  });
  const texts = new WeakMap<Response, string>();
  return {
    async fetch(target, { body, headers, signal } = {}) {
      const url = new URL(target instanceof Request ? target.url : target);
      const answer = await dispatcher.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: 'POST',
        headers: Object.fromEntries(headers as Headers),
        body: body as string,
        signal,
      });
      const text = await readBody(answer);
      const kept = ['retry-after', 'retry-after-ms'].flatMap((name) => {
        const value = answer.headers[name];
        return typeof value === 'string' ? [[name, value] as [string, string]] : [];
      });
      // The package reads only error bodies itself.
      const isError = answer.statusCode >= 400;
      const response = new Response(isError ? text : null, { status: answer.statusCode, headers: kept });
      texts.set(response, text);
      return response;
    },
    textOf: (response) => texts.get(response) ?? '',
    close: () => dispatcher.destroy(),
  };
}
