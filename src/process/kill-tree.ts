import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessTable, type TreeMembers, signal } from './process-table.js';
import { procTable } from './process-table-proc.js';

/** `TWOLOOP_SAMPLER=ps` takes the portable path on Linux too. */
export async function openProcessTable(fromScratch: boolean): Promise<ProcessTable> {
  if (process.platform === 'linux' && process.env.TWOLOOP_SAMPLER !== 'ps') return procTable(fromScratch);
  return (await import('./process-table-ps.js')).psTable();
}

/** Past this, a process that SIGKILL has not ended is stuck in the kernel, and waiting is no use. */
const GIVE_UP_MS = 5000;

/**
 * Ends every member, and those that appear meanwhile: SIGTERM, then SIGKILL after `graceMs`.
 * `refresh` brings the members up to date.
 */
export async function killTree(
  tree: TreeMembers,
  graceMs: number,
  refresh: () => Promise<void>,
): Promise<void> {
  const start = performance.now();
  const warned = new Set<number>();
  for (await refresh(); tree.members.size > 0; await refresh()) {
    const waitedMs = performance.now() - start;
    if (waitedMs > graceMs + GIVE_UP_MS) return;
    // The group first: it takes in a child forked since the last look.
    if (waitedMs >= graceMs && tree.members.has(tree.root)) signal(-tree.root, 'SIGKILL');
    for (const pid of tree.members) {
      if (waitedMs >= graceMs) signal(pid, 'SIGKILL');
      else if (!warned.has(pid) && !tree.sandbox?.includes(pid)) signal(pid, 'SIGTERM');
      warned.add(pid);
    }
    await sleep(5);
  }
}
