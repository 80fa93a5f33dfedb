/** Runs the agent's moves one at a time, and the calls of one answer in the model's order wherever that matters. */
import type { CallOrder } from '../records/episode.js';
import { within } from '../util/time.js';
import type { ModelAnswer, Origin } from './answers.js';

/** How long a call waits for an earlier one of its answer, which the loop may have decided not to make. */
export const ORDER_GRACE_MS = 1000;
/** A replay knows from its recording which calls will come, so it can wait out a busy machine. */
const REPLAY_GRACE_MS = 20_000;

/** Opens when a call has its place in the queue, or is no longer waited for. */
interface Latch {
  opened: Promise<void>;
  open(): void;
}

function newLatch(): Latch {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

/** The calls of one answer, by their positions in it. */
interface AnswerCalls {
  /** The model's order, or in a replay the recorded one. */
  expected: number[];
  latches: Latch[];
  /** As they were queued. */
  order: number[];
  /** Whether a call went ahead of one that the model had put before it. */
  departs: boolean;
}

export class MoveQueue {
  /** The time for which calls waited in vain. The wait is ours, so the loop is not charged for it. */
  heldMs = 0;
  private heldUntilMs = 0;
  private graceMs: number;
  private tail: Promise<unknown> = Promise.resolve();
  private readonly answers = new Map<number, AnswerCalls>();
  private readonly unfinished = new Set<Promise<unknown>>();

  /** `recorded` is given in a replay: the `callOrders` of the episode that it repeats. */
  constructor(
    private readonly writes: (tool: string) => boolean,
    private readonly recorded?: readonly CallOrder[],
  ) {
    this.graceMs = recorded ? REPLAY_GRACE_MS : ORDER_GRACE_MS;
  }

  get callOrders(): CallOrder[] {
    return [...this.answers].flatMap(([answer, { order, departs }]) => (departs ? [{ answer, order }] : []));
  }

  get idle(): boolean {
    return this.unfinished.size === 0;
  }

  calls<T>(origin: Origin | null, play: () => Promise<T>): Promise<T> {
    return this.track(origin ? this.inOrder(origin, play) : this.enqueue(play));
  }

  /** The user answers only after the calls that were sent before. */
  speech<T>(play: () => Promise<T>): Promise<T> {
    return this.track(Promise.allSettled(this.unfinished).then(() => this.enqueue(play)));
  }

  /** Threads race, and two bookings that swapped places would swap their ids. Reads need not wait for reads. */
  private async inOrder<T>({ answer, positions }: Origin, play: () => Promise<T>): Promise<T> {
    const answerCalls = this.callsOf(answer);
    const { expected, latches } = answerCalls;
    const own = positions.filter((position) => position !== null);
    const writesAt = (position: number): boolean => this.writes(answer.calls[position]!.name);
    const place = expected.findIndex((position) => own.includes(position));
    const before = expected.slice(0, Math.max(place, 0));
    const awaited = before.filter((position) => writesAt(position) || own.some(writesAt));
    const queued = Promise.all(awaited.map((position) => latches[position]!.opened));
    const sinceMs = performance.now();
    if (awaited.length > 0 && !(await within(this.graceMs, queued))) {
      for (const position of before) if (!answer.claimed.has(position)) latches[position]!.open();
      this.giveUp(answerCalls, sinceMs);
      await queued;
    }
    const played = this.enqueue(play);
    answerCalls.order.push(...own);
    for (const position of own) latches[position]!.open();
    return played;
  }

  private callsOf({ index, calls }: ModelAnswer): AnswerCalls {
    const known = this.answers.get(index);
    if (known) return known;
    const recorded = this.recorded?.find(({ answer }) => answer === index)?.order;
    const answerCalls = {
      expected: recorded?.filter((position) => position < calls.length) ?? [...calls.keys()],
      latches: calls.map(newLatch),
      order: [],
      departs: recorded !== undefined,
    };
    this.answers.set(index, answerCalls);
    return answerCalls;
  }

  private giveUp(answerCalls: AnswerCalls, sinceMs: number): void {
    const nowMs = performance.now();
    this.heldMs += nowMs - Math.max(sinceMs, this.heldUntilMs);
    this.heldUntilMs = nowMs;
    answerCalls.departs = true;
    // In a replay, the loop is evidently not doing what was recorded.
    this.graceMs = ORDER_GRACE_MS;
  }

  private enqueue<T>(play: () => Promise<T>): Promise<T> {
    const played = this.tail.then(play);
    this.tail = played.catch(() => {});
    return played;
  }

  private track<T>(move: Promise<T>): Promise<T> {
    const tracked = move.finally(() => this.unfinished.delete(tracked));
    this.unfinished.add(tracked);
    return tracked;
  }
}
