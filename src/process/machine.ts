import { existsSync, readFileSync } from 'node:fs';
import { freemem, totalmem } from 'node:os';
import { runBriefly } from './service.js';

const MIB = 1024 * 1024;
const CGROUP_FILES = [
  ['/sys/fs/cgroup/memory.current', '/sys/fs/cgroup/memory.stat'],
  ['/sys/fs/cgroup/memory/memory.usage_in_bytes', '/sys/fs/cgroup/memory/memory.stat'],
] as const;

/** What a container's limit leaves. Its usage includes file cache, which the kernel gives back when asked. */
function containerBytes(): number {
  const limit = process.constrainedMemory();
  if (!limit || limit >= totalmem()) return Infinity;
  for (const [usageFile, statFile] of CGROUP_FILES) {
    try {
      const cache = [...readFileSync(statFile, 'utf8').matchAll(/^(?:in)?active_file (\d+)/gm)];
      const reclaimable = cache.reduce((sum, match) => sum + Number(match[1]), 0);
      return limit - Number(readFileSync(usageFile, 'utf8')) + reclaimable;
    } catch {
      // The other version of cgroups, or none.
    }
  }
  return Infinity;
}

/** The memory that a new process could take without swapping. */
export async function availableMiB(): Promise<number> {
  if (process.platform !== 'darwin') return Math.min(freemem(), containerBytes()) / MIB;
  // macOS keeps almost no page free, so its own percentage of available memory is the figure to use.
  const level = await runBriefly(['/usr/sbin/sysctl', '-n', 'kern.memorystatus_level'], { timeoutMs: 5000 });
  return level.status === 0 ? (totalmem() * Number(level.stdout)) / 100 / MIB : Infinity;
}

/** How many files this process may hold open. */
export async function openFileLimit(): Promise<number> {
  const limit = existsSync('/proc/self/limits')
    ? /^Max open files\s+(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1]
    : (await runBriefly(['/bin/sh', '-c', 'ulimit -n'], { timeoutMs: 5000 })).stdout;
  return Number(limit) || Infinity;
}
