/** The process table on Linux, from `/proc`, whose `VmHWM` also catches a spike between two samples. */
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import {
  assignToTrees,
  type ProcessTable,
  type TreeMembers,
  type Inspection,
  type ProcessEntry,
  MARKER,
  type MemoryReading,
} from './process-table.js';
import { wrapperIn } from './wrappers.js';

const PF_FORKNOEXEC = 0x40;
/** Between fork and exec a child reports its parent's memory. One that stays so this long is a real fork. */
const FORK_GRACE_MS = 100;
const MARKER_PATTERN = new RegExp(`(?:^|\0)${MARKER}=([^\0]*)`);
const HAS_PSS = existsSync('/proc/self/smaps_rollup');
const scratch = Buffer.allocUnsafe(8192);

function readSmall(path: string): string {
  try {
    const file = openSync(path, 'r');
    try {
      return scratch.toString('latin1', 0, readSync(file, scratch));
    } finally {
      closeSync(file);
    }
  } catch {
    return '';
  }
}

/** The fields of `stat` after the command's name, which may itself hold spaces and brackets. */
function statOf(pid: number): string[] {
  const stat = readSmall(`/proc/${pid}/stat`);
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function environmentOf(pid: number): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1');
  } catch {
    return undefined;
  }
}

function listPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

function kib(status: string, field: string): number | null {
  const start = status.indexOf(field);
  return start < 0
    ? null
    : Number.parseInt(status.slice(start + field.length, start + field.length + 24), 10);
}

function inspect(readings: ReadonlyMap<number, MemoryReading>): Inspection {
  const rollups = [...readings].map(([pid, { rssKiB }]) => {
    const rollup = readSmall(`/proc/${pid}/smaps_rollup`);
    const [rss, pss] = [kib(rollup, 'Rss:'), kib(rollup, 'Pss:')];
    return { pid, rssKiB, overcount: rss === null || pss === null ? null : rss - pss };
  });
  const wrappersKiB: Inspection['wrappersKiB'] = {};
  let overcountKiB = 0;
  for (const { pid, rssKiB, overcount } of rollups) {
    const command = readSmall(`/proc/${pid}/cmdline`).replaceAll('\0', ' ');
    // One that ended meanwhile has left its share of each page to the others.
    overcountKiB += command === '' ? rssKiB : (overcount ?? 0);
    const wrapper = wrapperIn(command);
    if (wrapper) wrappersKiB[wrapper] = (wrappersKiB[wrapper] ?? 0) + rssKiB;
  }
  return { overcountKiB: HAS_PSS ? overcountKiB : null, wrappersKiB };
}

/** `fromScratch` also considers the processes that exist already. */
export function procTable(fromScratch: boolean): ProcessTable {
  let seen = new Set(fromScratch ? [] : listPids());
  /** Processes caught in the middle of exec, when their environment reads as empty. They get a second look. */
  let unsure = new Set<number>();
  let newestPid = '';
  const forkedAt = new Map<number, number>();

  function isMidFork(pid: number): boolean {
    const since = forkedAt.get(pid);
    if (since === undefined) return false;
    const young = performance.now() - since < FORK_GRACE_MS;
    if (young && Number(statOf(pid)[6]) & PF_FORKNOEXEC) return true;
    forkedAt.delete(pid);
    return false;
  }

  return {
    intervalMs: { busy: 10, calm: 50 },
    inspect,

    update(trees: readonly TreeMembers[]): void {
      // The last field of loadavg is the newest pid. Sandboxed kernels report 0 there.
      const newest = readSmall('/proc/loadavg').trim().split(' ').at(-1) ?? '';
      if (newest === newestPid && Number(newest) > 0 && unsure.size === 0) return;
      newestPid = newest;

      const pids = listPids();
      const secondLook = unsure;
      unsure = new Set();
      const fresh = pids.filter((pid) => !seen.has(pid) || secondLook.has(pid));
      seen = new Set(pids);
      for (const pid of forkedAt.keys()) if (!seen.has(pid)) forkedAt.delete(pid);

      const entries = fresh.map((pid): ProcessEntry => {
        const stat = statOf(pid);
        if (Number(stat[6]) & PF_FORKNOEXEC) forkedAt.set(pid, performance.now());
        const marker = (): string | undefined => {
          const environment = environmentOf(pid);
          if (environment === '' && !secondLook.has(pid)) unsure.add(pid);
          return MARKER_PATTERN.exec(environment ?? '')?.[1];
        };
        return { pid, parent: Number(stat[1]), group: Number(stat[3]), marker };
      });
      assignToTrees(entries, trees);
    },

    read({ members }: TreeMembers): Map<number, MemoryReading> {
      const readings = new Map<number, MemoryReading>();
      for (const pid of members) {
        if (isMidFork(pid)) continue;
        const status = readSmall(`/proc/${pid}/status`);
        const rssKiB = kib(status, 'VmRSS:');
        // A zombie has a status but no memory.
        if (rssKiB === null) members.delete(pid);
        else readings.set(pid, { rssKiB, highKiB: kib(status, 'VmHWM:') ?? rssKiB });
      }
      return readings;
    },
  };
}
