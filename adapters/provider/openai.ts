/** The one module that talks to a provider. */
import OpenAI, { APIError } from 'openai';
import { codeOf, messageOf } from '../../src/util/errors.js';
import { isObject, nestsDeeperThan, tryParse } from '../../src/util/json.js';
import type { Attempt, Provider } from '../../src/model/source.js';
import { clip } from '../../src/util/text.js';
import { joinStream, parseCompletion, tokensOf } from './completion.js';
import { classify, failed } from './failure.js';
import { CutOffError, openTransport } from './transport.js';

const FAILED_FINISHES = ['insufficient_system_resource', 'aborted', 'error'];
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;
const MAX_DEPTH = 64;

function readAnswer(status: number, text: string): Attempt {
  // A queued request gets blank lines, or comment lines in a stream, before its answer.
  const isStream = /^\s*(data|event)?:/.test(text);
  const body = isStream ? joinStream(text) : tryParse(text);
  if (isStream && body === null) return failed('the stream was cut before [DONE]', true);
  if (!isObject(body)) {
    if (text.trim() === '') return failed('the answer was empty', true);
    if (text.trimStart().startsWith('{')) return failed('the answer was cut off', true);
    return failed(`the answer was not JSON: ${clip(text, 80)}`, false);
  }
  if (nestsDeeperThan(body, MAX_DEPTH)) return failed(`the answer nests over ${MAX_DEPTH} levels deep`, true);

  const tokens = tokensOf(body);
  if (body.error) {
    const attempt = classify(status, body.error);
    return attempt.kind === 'failed' ? { ...attempt, tokens } : attempt;
  }
  const completion = parseCompletion(body);
  if (!completion) return { ...failed(`the answer is no chat completion: ${clip(text, 80)}`, false), tokens };
  const finish = completion.choices[0].finish_reason ?? '';
  if (!FAILED_FINISHES.includes(finish)) return { kind: 'answered', completion, tokens };
  return { ...failed(`the provider gave up (${finish})`, tokens === null), tokens };
}

function readError(error: unknown): Attempt {
  if (error instanceof APIError && typeof error.status === 'number') {
    const detail = (error.error as unknown) ?? error.message.replace(/^\d+ /, '');
    return classify(error.status, detail, error.headers as Headers | undefined);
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
    apiKey: apiKey ?? 'none',
    baseURL: url.origin + url.pathname,
    defaultQuery: Object.fromEntries(url.searchParams),
    // The gateway retries and keeps the time, so that each attempt is counted.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: transport.fetch,
  });
  return {
    async send(body, signal) {
      try {
        const response = await client.post('/chat/completions', { body, signal }).asResponse();
        return readAnswer(response.status, transport.textOf(response));
      } catch (error) {
        return readError(error);
      }
    },
    close: transport.close,
  };
}
