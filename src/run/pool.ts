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

async function affordable(concurrency: number, { notice }: Reporter): Promise<number> {
  const limit = await openFileLimit();
  const most = Math.max(1, Math.floor((limit - OWN_FILES) / FILES_PER_EPISODE));
  if (most >= concurrency) return concurrency;
  notice(
    `With a limit of ${limit} open files, ${most} episodes run at once and not ${concurrency}. ulimit -n raises it.`,
  );
  return most;
}

/**
 * Calls `work` for each item in order, until they are done or the run stops. `work` must not throw. An item
 * that may not start yet waits for those in progress, and is the end when none is left.
 */
export async function runPool<T>(
  items: Iterable<T>,
  work: (item: T) => Promise<void>,
  limits: Limits & { providerLimit(): number; mayStart?(item: T): boolean },
  { control, reporter }: RunContext,
): Promise<void> {
  const running = new Set<Promise<void>>();
  let wake = (): void => {};
  const oneEnds = (): Promise<void> => new Promise((resolve) => (wake = resolve));
  const { mayStart = () => true } = limits;
  const concurrency = await affordable(limits.concurrency, reporter);
  let warned = false;

  async function awaitMemory(): Promise<void> {
    const patienceMs = Math.min(MEMORY_PATIENCE_S, limits.timeout) * 1000;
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
    for (const item of items) {
      while (running.size >= Math.min(concurrency, Math.ceil(limits.providerLimit()))) await oneEnds();
      while (running.size > 0 && !mayStart(item)) await oneEnds();
      if (!mayStart(item)) break;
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
