/** Runs the agent's moves one at a time, and the calls of one answer in the model's order wherever that matters. */
import { within } from '../util/time.js';
import type { ModelAnswer, Origin } from './answers.js';

/** How long a call waits for an earlier one of its answer, which the loop may have decided not to make. */
export const ORDER_GRACE_MS = 1000;

/** Opens when a call has its place in the queue, or is no longer waited for. */
interface Gate {
  opened: Promise<void>;
  open(): void;
}

function newGate(): Gate {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

export class MoveQueue {
  private tail: Promise<unknown> = Promise.resolve();
  private readonly gates = new WeakMap<ModelAnswer, Gate[]>();
  private readonly unfinished = new Set<Promise<unknown>>();

  constructor(private readonly writes: (tool: string) => boolean) {}

  get idle(): boolean {
    return this.unfinished.size === 0;
  }

  calls<T>(origin: Origin | null, play: () => Promise<T>): Promise<T> {
    return this.track(origin ? this.inModelOrder(origin, play) : this.enqueue(play));
  }

  /** The user answers only after the calls that were sent before. */
  speech<T>(play: () => Promise<T>): Promise<T> {
    return this.track(Promise.allSettled(this.unfinished).then(() => this.enqueue(play)));
  }

  /** Threads race, and two bookings that swapped places would swap their ids. Reads need not wait for reads. */
  private async inModelOrder<T>({ answer, positions }: Origin, play: () => Promise<T>): Promise<T> {
    const gates = this.gates.get(answer) ?? answer.calls.map(newGate);
    this.gates.set(answer, gates);
    const own = positions.filter((position) => position !== null);
    const writesAt = (position: number): boolean => this.writes(answer.calls[position]!.name);
    const earlier = [...gates.keys()].filter(
      (position) => position < Math.min(...own) && (writesAt(position) || own.some(writesAt)),
    );
    const queued = Promise.all(earlier.map((position) => gates[position]!.opened));
    if (earlier.length > 0 && !(await within(ORDER_GRACE_MS, queued))) {
      for (const position of gates.keys()) {
        if (position < Math.min(...own) && !answer.claimed.has(position)) gates[position]!.open();
      }
      await queued;
    }
    const played = this.enqueue(play);
    for (const position of own) gates[position]!.open();
    return played;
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
