/** The one place that retries. Models on one base URL and key share it, and so a throttle and an outage count. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../util/json.js';
import type { RunControl } from '../util/run-control.js';
import { counted } from '../util/text.js';
import { type Attempt, errorText, type Provider, type Refusal } from './attempt.js';
import { CODECS } from './codecs/table.js';
import { costBounds } from './cost-bounds.js';
import type { Failure, Model, PinnedRequest, Session } from './model.js';
import type { ModelReply } from './request.js';
import { Throttle } from './throttle.js';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;
const MAX_RETRY_AFTER_MS = 300_000;
/** This many requests in a row, each failing past its retries, are an outage. */
const OUTAGE = 10;
/** A model that garbles a call three times running will go on doing so, and each try may be billed. */
const GARBLED_RETRIES = 2;

export interface Sender
  extends
    Pick<Session, 'meter' | 'over' | 'abandoned' | 'delayed'>,
    Partial<Pick<PinnedRequest, 'onAttempt'> & Pick<Session, 'held'>> {
  /** An answer that fails this is retried, and is a failure when it lasts. */
  isUsable?(reply: ModelReply): boolean;
}

/** An `Inquiry` decides later whose fault a refusal is. */
export type Outcome =
  | { reply: ModelReply; refusal?: undefined; failure?: undefined }
  | { refusal: Refusal; reply?: undefined; failure?: undefined }
  | { failure: Failure; reply?: undefined; refusal?: undefined };

/** One request, which may change between its attempts. */
export interface Outgoing {
  body(): JsonObject;
  /** Hears of each answer and refusal, and says whether to send `body` again. */
  retries?(outcome: Outcome): Promise<boolean>;
}

export interface RetryPolicy {
  retries: number;
  requestTimeoutMs: number;
}

const FILTERED_ANSWER: Refusal = {
  cause: 'filter',
  status: 400,
  code: 'content_filter',
  message: 'the answer was withheld',
  generation: null,
};

type Target = Pick<Model, 'name' | 'api'>;
type TimedAttempt = Attempt & { tookMs: number };

function outcomeOf(attempt: Exclude<Attempt, { kind: 'failed' }>): Outcome {
  if (attempt.kind === 'refused') return { refusal: attempt.refusal };
  return attempt.reply.finish === 'filtered' ? { refusal: FILTERED_ANSWER } : { reply: attempt.reply };
}

export class Endpoint {
  readonly throttle = new Throttle();
  private failuresInARow = 0;
  /** The cost of each model's dearest request so far. */
  private readonly dearestUsd = new Map<string, number>();

  constructor(
    readonly baseUrl: string,
    private readonly provider: Provider,
    private readonly policy: RetryPolicy,
    readonly control: RunControl,
  ) {}

  /** Sends until there is an answer or a refusal that `outgoing` accepts, or no retry left. Every attempt is metered. */
  async send(model: Target, outgoing: Outgoing, sender: Sender): Promise<Outcome> {
    for (let tries = 1; ; tries++) {
      const attempt = await this.attemptWithinBudget(model, outgoing.body(), sender);
      if (attempt === null) return { failure: this.halted() };
      const isLast = tries > this.policy.retries;
      if (attempt.kind !== 'failed') {
        if (attempt.kind === 'answered') this.failuresInARow = 0;
        const outcome = outcomeOf(attempt);
        const isEmpty = outcome.reply && sender.isUsable?.(outcome.reply) === false;
        const isGarbled = outcome.refusal?.cause === 'garbled' && tries <= GARBLED_RETRIES;
        if ((isEmpty || isGarbled) && !isLast) continue;
        if (isEmpty) {
          const message = `the model answered with nothing, ${counted(tries, 'time')}`;
          return { failure: { fault: 'request', status: null, code: 'empty_answer', message } };
        }
        if (!(await outgoing.retries?.(outcome))) return outcome;
        tries = 0;
        continue;
      }
      if (sender.over.aborted) return { failure: this.halted() };
      if (isLast || (attempt.retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS)
        return { failure: this.giveUp(model.name, attempt, tries) };

      // Jitter keeps episodes that failed together from returning together. It affects no result.
      const backoffMs =
        Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (tries - 1)) * (0.5 + Math.random() / 2);
      const waitMs = attempt.retryAfterMs === null ? backoffMs : attempt.retryAfterMs + backoffMs / 10;
      this.control.log.warn({ model: model.name, tries, waitMs, cause: errorText(attempt) }, 'retrying');
      sender.delayed(attempt.tookMs + waitMs, waitMs);
      await sleep(waitMs, undefined, { signal: sender.over }).catch(() => {});
    }
  }

  /** Stops the run once the provider has failed often enough with no answer in between. */
  countFailure(model: string, message: string): void {
    if (++this.failuresInARow >= OUTAGE)
      this.control.abort(`The provider keeps failing for ${model} (${message})`);
  }

  private async attemptWithinBudget(
    model: Target,
    body: JsonObject,
    sender: Sender,
  ): Promise<TimedAttempt | null> {
    const { control } = this;
    if (control.budgetUsd === null) return this.attempt(model, body, sender);
    const { mostUsd } = costBounds(body, sender.meter, this.dearestUsd.get(model.name) ?? 0);
    // The requests of one episode share the signal that abandons them.
    const take = (): (() => void) | null => control.reservations.take(sender.abandoned, mostUsd ?? Infinity);
    let release = take();
    const resume = release ? undefined : sender.held?.();
    while (!release && !sender.over.aborted && control.stopReason === null) {
      await control.reservations.changed(sender.over);
      release = take();
    }
    resume?.();
    return release && this.attempt(model, body, sender).finally(release);
  }

  /** `null` when nothing may be sent any more. */
  private async attempt(model: Target, body: JsonObject, sender: Sender): Promise<TimedAttempt | null> {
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
    const sentMs = performance.now();
    const sent = await this.provider.send(CODECS[model.api], body, request.signal);
    const attempt = { ...sent, tookMs: performance.now() - sentMs };
    clearTimeout(timer);
    abandoned.removeEventListener('abort', abort);
    leave(
      attempt.kind === 'answered' ? 'ok' : attempt.kind === 'failed' && attempt.limited ? 'limited' : 'other',
    );

    const bill = attempt.bill ?? (attempt.kind === 'answered' ? { tokens: null, usd: null } : null);
    // The model worked on these, and the provider did not say how much: they stay counted as unanswered.
    const mayBeBilled =
      attempt.kind === 'failed'
        ? attempt.cutOff
        : 'refusal' in attempt && attempt.refusal.cause === 'garbled';
    const dearestUsd = this.dearestUsd.get(model.name) ?? 0;
    if (bill || !mayBeBilled) {
      const costUsd = meter.settle(bill);
      this.dearestUsd.set(model.name, Math.max(dearestUsd, costUsd ?? 0));
      this.control.charge(costUsd);
    } else if (this.control.budgetUsd !== null && !this.control.interrupted) {
      // Where we hung up, the model may have gone on to its limit. Where the provider did, it has stopped.
      const { likelyUsd, mostUsd } = costBounds(body, meter, dearestUsd);
      const costUsd = request.signal.aborted ? mostUsd : likelyUsd;
      meter.writeOff(costUsd ?? 0);
      this.control.writeOff(costUsd);
    }

    if (attempt.kind !== 'failed' || !request.signal.aborted) return attempt;
    return {
      ...attempt,
      message: `no answer within ${this.policy.requestTimeoutMs / 1000} s (--request-timeout)`,
    };
  }

  private giveUp(model: string, attempt: Extract<Attempt, { kind: 'failed' }>, tries: number): Failure {
    const message = `${errorText(attempt)}, after ${counted(tries, 'attempt')}`;
    this.countFailure(model, message);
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
