/** Bounded concurrency that also yields to the provider's rate limits and the machine's memory. */
import { setImmediate as yieldToIo, setTimeout as sleep } from 'node:timers/promises';
import { availableMiB, openFileLimit } from '../process/machine.js';
import type { Limits, Reporter, RunContext } from './setup.js';

/** With nothing of ours left to end, memory that stays short this long is not coming back. */
const MEMORY_PATIENCE_S = 30;
const MEMORY_POLL_MS = 200;
/** The runner's own files, and an episode's: its server, pipes, connections, spend file and perhaps an MCP server. */
const OWN_FILES = 48;
const FILES_PER_EPISODE = 12;

async function concurrencyWithinFileLimit(concurrency: number, { notice }: Reporter): Promise<number> {
  const limit = await openFileLimit();
  const most = Math.max(1, Math.floor((limit - OWN_FILES) / FILES_PER_EPISODE));
  if (most >= concurrency) return concurrency;
  notice(
    `With a limit of ${limit} open files, ${most} episodes run at once and not ${concurrency}. ulimit -n raises it.`,
  );
  return most;
}

/**
 * Calls `work`, which must not throw, for each item that `next` gives, until the run stops. When it gives none,
 * it is asked again after an item ends. If none was in progress (`isIdle`), that is the end.
 */
export async function runPool<T>(
  next: (isIdle: boolean) => T | undefined,
  work: (item: T) => Promise<void>,
  limits: Limits & { providerLimit(): number },
  { control, reporter }: RunContext,
): Promise<void> {
  const running = new Set<Promise<void>>();
  let wake = (): void => {};
  const oneEnds = (): Promise<void> => new Promise((resolve) => (wake = resolve));
  const concurrency = await concurrencyWithinFileLimit(limits.concurrency, reporter);
  let warned = false;

  async function awaitMemory(): Promise<void> {
    const patienceMs = Math.min(MEMORY_PATIENCE_S, limits.timeout ?? Infinity) * 1000;
    let idleSinceMs = performance.now();
    for (let free; control.stopReason === null && (free = await availableMiB()) < limits.minFreeMemory;) {
      const fact = `The machine has ${Math.round(free)} MiB free, under --min-free-memory ${limits.minFreeMemory}`;
      if (!warned) reporter.notice(`${fact}. No new episode starts until there is more.`);
      warned = true;
      if (running.size > 0) idleSinceMs = performance.now();
      if (performance.now() - idleSinceMs > patienceMs) control.drain(fact);
      else await sleep(MEMORY_POLL_MS);
    }
  }

  try {
    while (control.stopReason === null) {
      const isFull = running.size >= Math.min(concurrency, Math.ceil(limits.providerLimit()));
      const item = isFull ? undefined : next(running.size === 0);
      if (item === undefined) {
        if (running.size === 0) break;
        await oneEnds();
        continue;
      }
      await awaitMemory();
      if (control.stopReason !== null) break;
      const job: Promise<void> = work(item).finally(() => {
        running.delete(job);
        wake();
      });
      running.add(job);
      // Starting a process blocks, and the episodes already started must be served meanwhile.
      await yieldToIo();
    }
  } finally {
    await Promise.all(running);
  }
}
