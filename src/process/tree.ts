/** Starts, measures and ends process trees. Every long-lived child of twoloop starts here. */
import { randomBytes } from 'node:crypto';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { isObject, tryParse } from '../util/json.js';
import { within } from '../util/time.js';
import { capture } from './capture.js';
import { type ProcessTable, type MemoryReading, type TreeMembers, MARKER } from './process-table.js';
import { MemoryTrace } from './memory.js';
import { openProcessTable, killTree } from './kill-tree.js';
import { startWatchdog, type Watchdog } from './watchdog.js';

export type Argv = readonly [string, ...string[]];

export interface Launch {
  argv: Argv;
  cwd?: string;
  /** The whole environment. */
  env: Record<string, string>;
  /** `argv` is from `inSandbox`. The sandbox's own processes are not measured. */
  sandboxed?: boolean;
}

export interface TreeOptions extends Launch {
  maxRssMiB: number;
  /** A lower limit that the tree will be judged by afterwards. */
  gateRssMiB?: number;
  /** Called once, before the tree is killed for passing `maxRssMiB`. */
  onMemoryLimit(peakMiB: number): void;
  /** Another tree whose memory counts as this one's: the shell that runs its commands. */
  beside?: Tree;
  /** Give the caller stdin and stdout. Otherwise stdin is empty and stdout is captured. */
  piped?: boolean;
}

export interface Exit {
  /** `null` when a signal ended the process, or it never started. */
  status: number | null;
  /** Follows a subject, such as `exited with status 1`. */
  description: string;
}

export interface Tree {
  readonly pid: number | undefined;
  readonly stdin: Writable | null;
  readonly stdout: Readable;
  /** Settles when the command begins to run; `false` if it never does. */
  readonly started: Promise<boolean>;
  /** How the root ended. Others of the tree may live on. */
  readonly exited: Promise<Exit>;
  readonly members: ReadonlySet<number>;
  readonly memory: MemoryTrace;
  /** Takes a sample now. */
  sample(): Promise<void>;
  /** From now on `memory` also follows the tree's present processes by themselves. */
  markAgent(): Promise<void>;
  /** What its processes hold now, without its sandbox's own. */
  readings(table: ProcessTable): Promise<Map<number, MemoryReading>>;
  /** Ends whatever is left: SIGTERM, then SIGKILL after `graceMs`. */
  end(graceMs: number): Promise<void>;
  output(): { stdout: string; stderr: string };
}

interface Watched extends TreeMembers {
  dueMs: number;
  /** How many processes it measures, now and at its last sample. */
  size(): number;
  sampled: number;
  measure(table: ProcessTable): Promise<void>;
}

const markerPrefix = `${randomBytes(8).toString('hex')}.`;
const watched = new Set<Watched>();
let count = 0;
let sampling = false;
let shared: { table: Promise<ProcessTable>; watchdog: Watchdog } | undefined;

const roots = (): number[] => [...watched].map(({ root }) => root);

/** One loop serves all trees, so that the process table is read once a round. */
async function sampleAll(table: ProcessTable): Promise<void> {
  await table.update([...watched]);
  for (const tree of watched) {
    if (tree.dueMs <= performance.now() || tree.size() !== tree.sampled) await tree.measure(table);
  }
  sampling = watched.size > 0;
  if (sampling) setTimeout(() => void sampleAll(table), table.intervalMs.busy).unref();
}

const SANDBOX_PIPES = ['pipe', 'pipe', 'pipe'] as const;

/** The pid of the sandbox's first process, once the command starts in it; `null` when setting up failed. */
async function sandboxStart(info: Readable, start: Readable): Promise<number | null> {
  const [report, line] = await Promise.all([info, start].map((stream) => text(stream).catch(() => '')));
  const parsed = tryParse(report ?? '');
  return line && isObject(parsed) ? Number(parsed['child-pid']) : null;
}

/** A sandbox reports a signal as a shell does, by a status of 128 and its number. */
function exitOf(status: number | null, signal: string | null, { sandboxed }: Launch): Exit {
  const reported = sandboxed && Object.entries(constants.signals).find(([, code]) => code + 128 === status);
  const name = reported ? reported[0] : signal;
  return name
    ? { status: null, description: `was ended by ${name}` }
    : { status, description: `exited with status ${status}` };
}

export function startTree(options: TreeOptions): Tree {
  const { table, watchdog } = (shared ??= {
    table: openProcessTable(false),
    watchdog: startWatchdog(markerPrefix),
  });
  const marker = `${markerPrefix}${count++}`;
  if (watched.size === 0) watchdog.watch([0]);

  const [program, ...args] = options.argv;
  const child = execa(program, args, {
    cwd: options.cwd,
    env: { ...options.env, [MARKER]: marker },
    extendEnv: false,
    // Its own session, so that Ctrl-C reaches the runner alone.
    detached: true,
    cleanup: false,
    buffer: false,
    reject: false,
    stdio: [options.piped ? 'pipe' : 'ignore', 'pipe', 'pipe', ...(options.sandboxed ? SANDBOX_PIPES : [])],
  });
  // execa's promise also waits for grandchildren that hold the pipes, so the exit is taken from the event.
  const exited = new Promise<Exit>((resolve) => {
    child.once('exit', (status, signal) => resolve(exitOf(status, signal, options)));
    void child.then(({ originalMessage }) =>
      resolve({ status: null, description: `could not start (${originalMessage})` }),
    );
  });
  const stdout = options.piped ? () => '' : capture(child.stdout);
  const stderr = capture(child.stderr);

  let startMs = options.sandboxed ? null : performance.now();
  const memory = new MemoryTrace(Math.min(options.maxRssMiB, options.gateRssMiB ?? Infinity));
  let overLimit = false;
  const tree: Watched = {
    root: child.pid ?? -1,
    marker,
    members: new Set(child.pid === undefined ? [] : [child.pid]),
    dueMs: 0,
    size: () => tree.members.size + (options.beside?.members.size ?? 0),
    sampled: 0,
    async measure(reader) {
      const readings = await ownReadings(reader);
      for (const [pid, reading] of (await options.beside?.readings(reader)) ?? []) readings.set(pid, reading);
      tree.sampled = tree.size();
      if (startMs === null) return;
      const changing = memory.add(performance.now() - startMs, readings, reader);
      tree.dueMs = changing ? 0 : performance.now() + reader.intervalMs.calm;
      if (overLimit || memory.confirmedPeakMiB <= options.maxRssMiB) return;
      overLimit = true;
      options.onMemoryLimit(memory.confirmedPeakMiB);
      void killTree(tree, 0, sample);
    },
  };
  async function ownReadings(reader: ProcessTable): Promise<Map<number, MemoryReading>> {
    const readings = await reader.read(tree);
    for (const pid of tree.sandbox ?? []) readings.delete(pid);
    return readings;
  }
  async function sample(): Promise<void> {
    const reader = await table;
    await reader.update([...watched]);
    await tree.measure(reader);
  }

  async function start(): Promise<boolean> {
    if (!options.sandboxed || child.pid === undefined) return child.pid !== undefined;
    const inner = await sandboxStart(child.stdio[3] as Readable, child.stdio[4] as Readable);
    if (inner === null) return false;
    tree.sandbox = [child.pid, inner];
    startMs = performance.now();
    // A script may do a workspace task faster than samples are taken, and must still have one.
    if (options.beside) await sample();
    (child.stdio.at(5) as Writable).on('error', () => {}).end();
    return true;
  }

  watched.add(tree);
  watchdog.watch(roots());
  if (!sampling) void table.then(sampleAll);
  sampling = true;

  return {
    pid: child.pid,
    stdin: child.stdin,
    stdout: child.stdout,
    started: start(),
    exited,
    members: tree.members,
    memory,
    sample,
    readings: ownReadings,
    async markAgent() {
      await sample();
      memory.followApart([...tree.members]);
      await sample();
    },
    output: () => ({ stdout: stdout(), stderr: stderr() }),
    async end(graceMs) {
      await killTree(tree, graceMs, sample);
      watched.delete(tree);
      watchdog.watch(roots());
      // The pipes close with their last holder. One that escaped the tree must not hold up the run.
      await within(1000, child);
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}
