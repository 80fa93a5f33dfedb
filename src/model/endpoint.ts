/** The one place that retries. Models on one base URL and key share it, and so a throttle and an outage count. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tokens } from '../records/episode.js';
import type { JsonObject } from '../util/json.js';
import type { RunControl } from '../util/run-control.js';
import { counted } from '../util/text.js';
import type { Codec } from './codecs/codec.js';
import { CODECS } from './codecs/table.js';
import { costOf } from './meter.js';
import type { Answer, Failure, Model, PinnedRequest, Session } from './model.js';
import { callsIn, type ModelReply, textIn } from './request.js';
import { Throttle } from './throttle.js';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;
const MAX_RETRY_AFTER_MS = 300_000;
/** This many requests in a row, each failing past its retries, are an outage. */
const OUTAGE = 10;

const FATAL_CAUSES = {
  key: 'The provider refused the key',
  balance: 'The provider says that the balance is empty',
  model: 'The provider does not know the model',
} as const;

/** One HTTP request to a provider. `tokens` is `null` when it reported none. */
export type Attempt =
  | { kind: 'answered'; reply: ModelReply; tokens: Tokens | null }
  /** Worth trying again. `cutOff`: the provider may have worked, and billed, before the failure. */
  | {
      kind: 'failed';
      status: number | null;
      message: string;
      tokens: Tokens | null;
      cutOff: boolean;
      retryAfterMs: number | null;
    }
  /** The request is at fault, so sending it again is no use. */
  | { kind: 'rejected'; status: number; code: string; message: string }
  /** No request can succeed: a bad key, an empty balance or an unknown model. */
  | { kind: 'fatal'; cause: 'key' | 'balance' | 'model'; status: number; message: string };

/** An HTTP client for one base URL and key. */
export interface Provider {
  /** Sends exactly one request, and never throws. */
  send(codec: Codec, body: JsonObject, signal: AbortSignal): Promise<Attempt>;
  close(): Promise<void>;
}

export type Sender = Pick<Session, 'meter' | 'over' | 'abandoned' | 'delayed'> &
  Partial<Pick<PinnedRequest, 'mustSpeak' | 'onAttempt'>>;

export interface RetryPolicy {
  retries: number;
  requestTimeoutMs: number;
}

const isSilent = ({ parts }: ModelReply): boolean => callsIn(parts).length === 0 && !textIn(parts)?.trim();

function describe({ status, message }: { status: number | null; message: string }): string {
  return status === null ? message : `HTTP ${status}: ${message}`;
}

export class Endpoint {
  readonly throttle = new Throttle();
  private failuresInARow = 0;

  constructor(
    readonly baseUrl: string,
    private readonly provider: Provider,
    private readonly policy: RetryPolicy,
    private readonly control: RunControl,
  ) {}

  /** Sends until there is an answer, a refusal, or no retry left. Every attempt is metered. */
  async send(model: Model, body: JsonObject, sender: Sender): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      const startMs = performance.now();
      const attempt = await this.attempt(CODECS[model.api], body, sender);
      if (attempt === null) return { failure: this.halted() };
      if (attempt.kind === 'rejected') return { failure: { ...attempt, fault: 'request' } };
      if (attempt.kind === 'fatal') {
        const message = `${FATAL_CAUSES[attempt.cause]} (${describe(attempt)})`;
        this.control.abort(message);
        return { failure: { fault: 'provider', status: attempt.status, code: attempt.cause, message } };
      }
      const isLast = tries > this.policy.retries;
      if (attempt.kind === 'answered') {
        this.failuresInARow = 0;
        if (!sender.mustSpeak || !isSilent(attempt.reply)) return { reply: attempt.reply };
        if (!isLast) continue;
        const message = `the model answered with nothing, ${counted(tries, 'time')}`;
        return { failure: { fault: 'request', status: null, code: 'empty_answer', message } };
      }
      if (sender.over.aborted) return { failure: this.halted() };
      if (isLast || (attempt.retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS)
        return { failure: this.giveUp(attempt, tries) };

      // Jitter keeps episodes that failed together from returning together. It affects no result.
      const backoffMs =
        Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (tries - 1)) * (0.5 + Math.random() / 2);
      const waitMs = attempt.retryAfterMs === null ? backoffMs : attempt.retryAfterMs + backoffMs / 10;
      this.control.log.warn({ model: model.name, tries, waitMs, cause: describe(attempt) }, 'retrying');
      sender.delayed(performance.now() - startMs + waitMs);
      await sleep(waitMs, undefined, { signal: sender.over }).catch(() => {});
    }
  }

  /** `null` when nothing may be sent any more. */
  private async attempt(codec: Codec, body: JsonObject, sender: Sender): Promise<Attempt | null> {
    const { meter, over, abandoned, delayed } = sender;
    const queuedMs = performance.now();
    const leave = await this.throttle.enter(over);
    if (leave === null || over.aborted || this.control.stopReason !== null) {
      leave?.('other');
      return null;
    }
    delayed(performance.now() - queuedMs);

    const request = new AbortController();
    const abort = (): void => request.abort();
    const timer = setTimeout(abort, this.policy.requestTimeoutMs);
    abandoned.addEventListener('abort', abort);
    meter.send();
    sender.onAttempt?.();
    const attempt = await this.provider.send(codec, body, request.signal);
    clearTimeout(timer);
    abandoned.removeEventListener('abort', abort);
    leave(attempt.kind === 'answered' ? 'ok' : attempt.status === 429 ? 'limited' : 'other');

    const tokens = 'tokens' in attempt ? attempt.tokens : null;
    if (attempt.kind === 'answered') meter.settle(tokens ?? 'unknown');
    else if (attempt.kind !== 'failed' || !attempt.cutOff) meter.settle(tokens ?? 'none');
    if (tokens && meter.price) this.control.charge(costOf(tokens, meter.price));
    else if (attempt.kind === 'answered') this.control.charge(null);

    if (attempt.kind !== 'failed' || !request.signal.aborted) return attempt;
    return {
      ...attempt,
      message: `no answer within ${this.policy.requestTimeoutMs / 1000} s (--request-timeout)`,
    };
  }

  private giveUp(attempt: Extract<Attempt, { kind: 'failed' }>, tries: number): Failure {
    const message = `${describe(attempt)}, after ${counted(tries, 'attempt')}`;
    if (++this.failuresInARow >= OUTAGE) this.control.abort(`The provider keeps failing (${message})`);
    return { fault: 'provider', status: attempt.status, code: 'provider_error', message };
  }

  private halted(): Failure {
    return {
      fault: 'halted',
      status: null,
      code: 'halted',
      message: this.control.stopReason ?? 'The episode ended',
    };
  }
}
