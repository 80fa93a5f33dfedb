/** The one module that talks to a provider. */
import { createParser } from 'eventsource-parser';
import OpenAI, { APIError } from 'openai';
import { codeOf, messageOf } from '../../src/util/errors.js';
import { isObject, nestsDeeperThan, tryParse } from '../../src/util/json.js';
import type { Codec, ServerEvent } from '../../src/model/codecs/codec.js';
import type { Attempt, Provider } from '../../src/model/endpoint.js';
import { clip } from '../../src/util/text.js';
import { classify, failed } from './failure.js';
import { CutOffError, openTransport, type Transport } from './transport.js';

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
    if (text.trim() === '') return failed('the answer was empty', true);
    if (text.trimStart().startsWith('{')) return failed('the answer was cut off', true);
    return failed(`the answer was not JSON: ${clip(text, 80)}`, false);
  }
  if (nestsDeeperThan(body, MAX_DEPTH)) return failed(`the answer nests over ${MAX_DEPTH} levels deep`, true);

  const error = codec.decodeError(body);
  const reply = error ? null : codec.decodeReply(body);
  const tokens = reply ? reply.tokens : codec.decodeTokens(body);
  if (error) {
    const attempt = classify(status, error);
    return attempt.kind === 'failed' ? { ...attempt, tokens } : attempt;
  }
  if (!reply) return { ...failed(`the answer is no ${codec.replyName}: ${clip(text, 80)}`, false), tokens };
  if (reply.finish !== 'failed') return { kind: 'answered', reply, tokens };
  return { ...failed(`the provider gave up (${reply.finishLabel})`, tokens === null), tokens };
}

function readError(codec: Codec, transport: Transport, error: unknown): Attempt {
  if (error instanceof APIError && typeof error.status === 'number') {
    const headers = error.headers as Headers;
    const unread = { message: error.message.replace(/^\d+ /, ''), labels: [], status: null };
    return classify(error.status, codec.decodeError(tryParse(transport.textOf(headers))) ?? unread, headers);
  }
  const cause = error instanceof Error && error.cause ? error.cause : error;
  if (cause instanceof CutOffError) return failed(`${cause.message} (${messageOf(cause.cause)})`, true);
  const code = codeOf(cause) ?? '';
  return failed(`no answer (${messageOf(cause) || code})`, !NEVER_SENT.test(code));
}

/** `apiKey` may be absent for a local server. */
export function openProvider(baseUrl: string, apiKey: string | undefined): Provider {
  const url = new URL(baseUrl);
  const transport = openTransport(url);
  const client = new OpenAI({
    // The codec says how the key is sent.
    apiKey: 'none',
    defaultHeaders: { authorization: null },
    baseURL: url.origin + url.pathname,
    defaultQuery: Object.fromEntries(url.searchParams),
    // The gateway retries and keeps the time, so that each attempt is counted.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: transport.fetch,
  });
  return {
    async send(codec, body, signal) {
      try {
        const headers = codec.authHeaders(apiKey);
        const response = await client.post(`/${codec.path}`, { body, headers, signal }).asResponse();
        return readAnswer(codec, response.status, transport.textOf(response.headers));
      } catch (error) {
        return readError(codec, transport, error);
      }
    },
    close: transport.close,
  };
}
