/** The one module that talks to a provider. */
import { createParser } from 'eventsource-parser';
import OpenAI, { APIError } from 'openai';
import { unmarked } from '../../src/util/big-integers.js';
import { codeOf, messageOf } from '../../src/util/errors.js';
import { isObject, nestsDeeperThan, tryParse } from '../../src/util/json.js';
import type { Codec, ServerEvent } from '../../src/model/codecs/codec.js';
import type { Attempt, Provider } from '../../src/model/attempt.js';
import { clip } from '../../src/util/text.js';
import { billedUsd } from '../../src/model/billed.js';
import { type ProviderError, readErrorBody } from './error-body.js';
import { classify, failed } from './failure.js';
import { CutOffError, openTransport } from './transport.js';

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;
const MAX_DEPTH = 64;

function eventsIn(text: string): ServerEvent[] {
  const events: ServerEvent[] = [];
  // The body is whole, so its last event is over even with no blank line after it.
  createParser({ onEvent: (event) => events.push(event) }).feed(`${text}\n\n`);
  return events;
}

function readAnswer(codec: Codec, status: number, text: string): Attempt {
  // A queued request gets blank lines, or comment lines in a stream, before its answer.
  const isStream = /^\s*(data|event)?:/.test(text);
  const body = isStream ? codec.joinEvents(eventsIn(text)) : tryParse(text);
  if (isStream && body === null) return failed('the stream was cut before [DONE]', true);
  if (!isObject(body)) {
    if (Array.isArray(body)) return classify(status, readErrorBody(text));
    if (text.trim() === '') return failed('the answer was empty', true);
    if (text.trimStart().startsWith('{')) return failed('the answer was cut off', true);
    return failed(`the answer was not JSON: ${clip(text, 500)}`, false);
  }
  if (nestsDeeperThan(body, MAX_DEPTH)) return failed(`the answer nests over ${MAX_DEPTH} levels deep`, true);

  const reply = body.error ? null : codec.decodeReply(body);
  const tokens = reply ? reply.tokens : codec.decodeTokens(body);
  const usd = billedUsd(body);
  const bill = tokens || usd !== null ? { tokens, usd } : null;
  if (reply && reply.finish !== 'failed') return { kind: 'answered', reply, bill };
  // OpenRouter puts an error that comes during generation in the choice.
  const holder = [body, ...[body.choices].flat()].find((part) => isObject(part) && part.error);
  if (isObject(holder))
    return { ...classify(status, readErrorBody(JSON.stringify({ error: holder.error }))), bill };
  if (reply) return { ...failed(`the provider gave up (${reply.finishLabel})`, bill === null), bill };
  return { ...failed(`the answer is no ${codec.replyName}: ${clip(text, 500)}`, false), bill };
}

/** The package's own errors keep only a body's `error` field, and many providers give their reason elsewhere. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, readErrorBody(text ?? JSON.stringify(body)), undefined, headers);
  }
}

function readError(error: unknown): Attempt {
  if (error instanceof APIError && typeof error.status === 'number')
    return classify(error.status, error.error as ProviderError, error.headers as Headers);
  const cause = error instanceof Error && error.cause ? error.cause : error;
  if (cause instanceof CutOffError) return failed(`${cause.message} (${messageOf(cause.cause)})`, true);
  const code = codeOf(cause) ?? '';
  return failed(`no answer (${messageOf(cause) || code})`, !NEVER_SENT.test(code));
}

/** The package adds the headers that OpenAI's variables hold. They are for OpenAI, or for its stand-in. */
function withheldHeaders({ origin }: URL): Record<string, null> {
  const { OPENAI_BASE_URL: standIn = '', OPENAI_CUSTOM_HEADERS: custom = '' } = process.env;
  if (origin === 'https://api.openai.com' || (URL.canParse(standIn) && new URL(standIn).origin === origin))
    return {};
  const names = custom
    .split('\n')
    .flatMap((line) => (line.includes(':') ? [line.split(':')[0]!.trim()] : []));
  return Object.fromEntries([...names, 'openai-organization', 'openai-project'].map((name) => [name, null]));
}

/** `apiKey` may be absent for a local server. */
export function openProvider(baseUrl: string, apiKey: string | undefined): Provider {
  const url = new URL(baseUrl);
  const transport = openTransport(url);
  const client = new Client({
    // The codec says how the key is sent.
    apiKey: 'none',
    defaultHeaders: { ...withheldHeaders(url), authorization: null },
    baseURL: url.origin + url.pathname,
    defaultQuery: Object.fromEntries(url.searchParams),
    // The gateway retries and keeps the time, so that each attempt is counted.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: (target, init) => transport.fetch(target, { ...init, body: unmarked(String(init?.body)) }),
  });
  return {
    async send(codec, body, signal) {
      try {
        // Azure's older endpoints read the key only from `api-key`.
        const headers = { ...codec.authHeaders(apiKey), 'api-key': apiKey };
        const response = await client.post(`/${codec.path}`, { body, headers, signal }).asResponse();
        return readAnswer(codec, response.status, await response.text());
      } catch (error) {
        return readError(error);
      }
    },
    close: transport.close,
  };
}
