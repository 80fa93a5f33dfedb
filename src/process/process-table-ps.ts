/** The process table where there is no `/proc` (macOS): `ps` finds the tree and pidusage reads it. */
import { execa } from 'execa';
import pidusage from 'pidusage';
import {
  assignToTrees,
  type ProcessTable,
  type TreeMembers,
  type ProcessEntry,
  MARKER,
  type MemoryReading,
} from './process-table.js';

const MARKER_PATTERN = new RegExp(`\\s${MARKER}=(\\S+)`);

async function listProcesses(): Promise<ProcessEntry[] | null> {
  // The BSD option `e` appends each process's environment to its command.
  const listing = await execa('ps', ['axeww', '-o', 'pid=,ppid=,pgid=,stat=,command='], {
    reject: false,
    cleanup: false,
  });
  if (listing.failed) return null;
  return listing.stdout.split('\n').flatMap((line): ProcessEntry[] => {
    const [, pid, parent, group, state] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S)/.exec(line) ?? [];
    if (state === undefined || state === 'Z') return [];
    const marker = (): string | undefined => MARKER_PATTERN.exec(line)?.[1];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marker }];
  });
}

export function psTable(): ProcessTable {
  return {
    // Each sample starts a process, so there are fewer.
    intervalMs: { busy: 50, calm: 100 },

    async update(trees: readonly TreeMembers[]): Promise<void> {
      const processes = await listProcesses();
      if (processes === null) return;
      const living = new Set(processes.map(({ pid }) => pid));
      for (const { members } of trees) for (const pid of members) if (!living.has(pid)) members.delete(pid);
      assignToTrees(processes, trees);
    },

    async read({ members }: TreeMembers): Promise<Map<number, MemoryReading>> {
      if (members.size === 0) return new Map();
      // pidusage rejects when none of the pids is left, and gives null for each one that vanished.
      const usage = await pidusage([...members], { usePs: true, maxage: 1000 }).catch(() => ({}));
      const found = Object.values<pidusage.Status | null>(usage).filter((status) => status !== null);
      return new Map(
        found
          .filter(({ memory }) => memory > 0)
          .map(({ pid, memory }) => [pid, { rssKiB: memory / 1024, highKiB: memory / 1024 }]),
      );
    },
  };
}
