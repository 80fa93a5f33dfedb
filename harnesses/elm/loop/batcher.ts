import { setImmediate } from 'node:timers/promises';

interface Waiting<Item, ToolOutcome> {
  item: Item;
  resolve(result: ToolOutcome): void;
  reject(error: unknown): void;
}

/**
 * Batches the calls of concurrent async functions. Whenever all of them are waiting, what they wait for is sent
 * together. One batch is out at a time, so the order of events is the same in a replay.
 */
export class Batcher {
  /** Each sends its batch, or returns `null` when nothing waits. */
  private readonly senders: (() => Promise<void> | null)[] = [];
  private running = false;

  /** A function for one item, served by `send` with up to `size` others. Batches made earlier go first. */
  batch<Item, ToolOutcome>(
    size: number,
    send: (items: Item[]) => Promise<ToolOutcome[]>,
  ): (item: Item) => Promise<ToolOutcome> {
    const waiting: Waiting<Item, ToolOutcome>[] = [];
    this.senders.push(() => {
      const taken = waiting.splice(0, size);
      if (taken.length === 0) return null;
      return send(taken.map(({ item }) => item)).then(
        (results) => taken.forEach((each, index) => each.resolve(results[index]!)),
        (error: unknown) => taken.forEach((each) => each.reject(error)),
      );
    });
    return (item) =>
      new Promise((resolve, reject) => {
        waiting.push({ item, resolve, reject });
        if (!this.running) void this.run();
      });
  }

  private async run(): Promise<void> {
    this.running = true;
    for (;;) {
      // Everything that can go on without an answer does so before this.
      await setImmediate();
      const sent = this.senders.reduce<Promise<void> | null>((first, send) => first ?? send(), null);
      if (!sent) break;
      await sent;
    }
    this.running = false;
  }
}
