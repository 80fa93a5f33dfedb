/** Which processes belong to which tree, and what they hold. */

/** Every process of a tree inherits this variable, so it still finds one that left its parent and session. */
export const MARKER = 'TWOLOOP_TREE';

export interface TreeMembers {
  /** The root's pid, which is also its session's and process group's. */
  root: number;
  marker: string;
  /** The living members found so far. The process table adds and removes them. */
  members: Set<number>;
  /** Those that are its sandbox's own. Ending one ends all the others at once. */
  sandbox?: number[];
}

export interface MemoryReading {
  rssKiB: number;
  /** The most that the process ever held; its RSS where the system does not say. */
  highKiB: number;
}

export interface ProcessTable {
  /** The time between samples while a tree is changing, and while it is steady. */
  readonly intervalMs: { busy: number; calm: number };
  /** Brings each tree's members up to date. */
  update(trees: readonly TreeMembers[]): Promise<void> | void;
  /** Leaves out, and removes from the tree, the members that have ended. */
  read(tree: TreeMembers): Promise<Map<number, MemoryReading>> | Map<number, MemoryReading>;
  /** A closer look, which costs time in proportion to the memory held. Absent where the system offers none. */
  inspect?(readings: ReadonlyMap<number, MemoryReading>): Inspection;
}

export interface Inspection {
  /** How much more the processes' RSS adds up to than their PSS, which divides each shared page among its users. */
  overcountKiB: number | null;
  /** The RSS of each program among them that only starts another. */
  wrappersKiB: Record<string, number>;
}

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its session, or its process group where sessions are not reported. */
  group: number;
  marker(): string | undefined;
}

/** A tree whose marker ends in a dot takes in every marker that starts with it. */
function owns({ marker }: TreeMembers, found: string | undefined): boolean {
  return found === marker || (marker.endsWith('.') && found?.startsWith(marker) === true);
}

/** Adds each process to the tree of its parent, its group or its marker. */
export function assignToTrees(processes: readonly ProcessEntry[], trees: readonly TreeMembers[]): void {
  const byParentOrGroup = ({ pid, parent, group }: ProcessEntry): TreeMembers | undefined =>
    trees.find(({ root, members }) => root === group || members.has(pid) || members.has(parent));
  const byMarker = (process: ProcessEntry): TreeMembers | undefined => {
    const marker = process.marker();
    return marker === undefined ? undefined : trees.find((tree) => owns(tree, marker));
  };
  let rest = processes.filter(
    (process) => !(byParentOrGroup(process) ?? byMarker(process))?.members.add(process.pid),
  );
  // Pids wrap around, so a child can be listed before its parent.
  for (let before = processes.length; rest.length < before;) {
    before = rest.length;
    rest = rest.filter((process) => !byParentOrGroup(process)?.members.add(process.pid));
  }
}

/** Ignores a process that has gone already. A negative pid is a process group. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // Ended, or no longer ours.
  }
}
