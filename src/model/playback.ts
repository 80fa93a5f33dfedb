/** One caller's recorded exchanges in one episode: which of them a request repeats, and when its answer is due. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Episode, type Exchange, isOutsideFault } from '../records/episode.js';
import type { JsonObject } from '../util/json.js';
import { within } from '../util/time.js';
import type { Codec } from './codecs/codec.js';
import type { ModelResult, Failure, PinnedRequest } from './model.js';
import { type Channel, MAX_RECORDING_BYTES, requestsOf } from './recording.js';
import { type ModelRequest, textIn } from './request.js';
import { normaliseRequest, firstDifference, reorders } from './normalised-request.js';

/** How long an answer waits for one that came before it, which a changed loop may never ask for. */
const PATIENCE_MS = 3000;
/** Between overlapping answers, so that the harness has read one before the next arrives. */
const SPACING_MS = 25;

interface Entry {
  exchange: Exchange;
  /** `null` where the recording was full. */
  body: JsonObject | null;
  normalised?: JsonObject;
}

const endOf = ({ startMs = 0, durationMs }: Exchange): number => startMs + durationMs;

/** A recording with no start times shows only that identical requests may have overlapped. */
function overlap(a: Exchange, b: Exchange): boolean {
  if (a.startMs === undefined || b.startMs === undefined) return a.key === b.key;
  return a.startMs < endOf(b) && b.startMs < endOf(a);
}

function failure(fault: Failure['fault'], code: string, message: string): ModelResult {
  return { failure: { fault, status: null, code, message } };
}

export class Playback {
  private readonly exchanges: Exchange[];
  private readonly unused: Entry[];
  private readonly deliveries = new Map<Exchange, { done: Promise<void>; mark(): void }>();
  private asked = 0;

  constructor(
    private readonly episode: Episode | null,
    private readonly channel: Channel,
    private readonly codec: Codec,
    private readonly varies: readonly RegExp[] = [],
  ) {
    this.unused = requestsOf(episode?.traffic ?? [], channel, codec).map(([exchange, body]) => ({
      exchange,
      body,
    }));
    this.exchanges = this.unused.map(({ exchange }) => exchange);
  }

  /** The first unused exchange that asked the same; `null` when there is none. */
  take({ request, body, key }: Pick<PinnedRequest, 'request' | 'body' | 'key'>): Exchange | null {
    this.asked++;
    // The next one goes first even if a later one is the same to the letter, so that duplicates keep their order.
    const index =
      this.unused[0]?.exchange.key === key() ? 0 : this.indexOfLike(this.asRecorded(request, body), key());
    return index < 0 ? null : this.unused.splice(index, 1)[0]!.exchange;
  }

  /** What `exchange` was answered, once the overlapping answers that came before it have been given. */
  async answer(exchange: Exchange, over: AbortSignal): Promise<ModelResult> {
    const { response, error } = exchange;
    // The episode ended while it waited, as the loser of a race does.
    if (error?.fault === 'halted' && exchange.caller !== 'grader' && !this.isUnfinished() && !over.aborted) {
      await new Promise((resolve) => over.addEventListener('abort', resolve, { once: true }));
    }
    const earlier = this.exchanges.filter(
      (other) => overlap(other, exchange) && endOf(other) < endOf(exchange),
    );
    if (earlier.length > 0 && !over.aborted) {
      await within(PATIENCE_MS, Promise.all(earlier.map((other) => this.deliveryOf(other).done)));
      await sleep(SPACING_MS);
    }
    this.deliveryOf(exchange).mark();

    const reply = response && this.codec.decodeReply(response);
    if (reply) return { reply, noUsableTool: exchange.noUsableTool };
    if (error === null) return this.cutShort();
    if (error.fault === 'request') return { failure: { ...error, fault: 'request' } };
    const message = `The recording has no answer to ${this.lastAsked()} (${error.message})`;
    return failure(error.fault === 'provider' ? 'provider' : 'halted', 'not_recorded', message);
  }

  /** Why `take` found nothing for `body`. Only a request that the recording shows to be new is a divergence. */
  miss(body: JsonObject): ModelResult {
    const [next] = this.unused;
    if (next?.body === null) return this.cutShort();
    if (!next && this.isUnfinished()) {
      const ending = this.episode?.ending ?? 'not_run';
      return failure(
        'halted',
        'not_recorded',
        `The recorded episode ended as ${ending} before ${this.lastAsked()}`,
      );
    }
    const difference = next
      ? firstDifference(this.normalised(next), this.normalise(body))
      : 'the recording ends before it';
    return failure('diverged', 'replay_diverged', `Replay differs at ${this.lastAsked()}: ${difference}`);
  }

  /** The first release passed on settings of the harness's that are dropped now, and its recordings hold them. */
  private asRecorded({ raw }: ModelRequest, body: JsonObject): JsonObject {
    const recorded = this.unused[0];
    if (!raw || recorded?.exchange.startMs !== undefined) return body;
    const passedOn = Object.entries(raw.body).filter(([setting]) => setting in (recorded?.body ?? {}));
    return { ...Object.fromEntries(passedOn), ...body };
  }

  private indexOfLike(body: JsonObject, key: string): number {
    const wanted = this.normalise(body);
    const same = this.unused.findIndex(
      (entry) =>
        entry.exchange.key === key ||
        (entry.body && firstDifference(this.normalised(entry), wanted) === null),
    );
    if (same >= 0) return same;
    const duplicates = this.answersToDuplicates();
    return this.unused.findIndex(
      (entry) => entry.body && reorders(this.normalised(entry), wanted, duplicates),
    );
  }

  /** Nothing tells identical requests apart, so each may get the answer that another got when recorded. */
  private answersToDuplicates(): string[] {
    const hasDuplicate = (one: Exchange): boolean =>
      this.exchanges.some((other) => other !== one && other.key === one.key && overlap(one, other));
    const texts = this.exchanges
      .filter(hasDuplicate)
      .flatMap(({ response }) => textIn((response && this.codec.decodeReply(response))?.parts ?? []) || []);
    return [...new Set(texts)];
  }

  private normalised(entry: Entry): JsonObject {
    return (entry.normalised ??= this.normalise(entry.body!));
  }

  private normalise(body: JsonObject): JsonObject {
    const steady = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? this.varies.reduce((text, one) => text.replace(one, '…'), value) : value;
    const compared =
      this.varies.length === 0 ? body : (JSON.parse(JSON.stringify(body, steady)) as JsonObject);
    return normaliseRequest(compared, this.codec.historyField);
  }

  private deliveryOf(exchange: Exchange): { done: Promise<void>; mark(): void } {
    if (!this.deliveries.has(exchange)) {
      let mark!: () => void;
      const done = new Promise<void>((resolve) => (mark = resolve));
      this.deliveries.set(exchange, { done, mark });
    }
    return this.deliveries.get(exchange)!;
  }

  private isUnfinished(): boolean {
    return this.episode === null || isOutsideFault(this.episode.ending);
  }

  private lastAsked(): string {
    const { caller, secondModel } = this.channel;
    return `the ${caller}'s request ${this.asked}${secondModel ? ` to ${secondModel}` : ''}`;
  }

  private cutShort(): ModelResult {
    const limit = `${MAX_RECORDING_BYTES / 2 ** 20} MiB`;
    return failure(
      'halted',
      'not_recorded',
      `The recording was cut at its limit of ${limit} before ${this.lastAsked()}`,
    );
  }
}
