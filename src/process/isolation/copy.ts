/**
 * One copy of a project, put back as it was between episodes. Its files' access times are set to zero, and the
 * kernel moves one on the first read. So the copy shows what a loop read, in any language and with no hook in it.
 */
import {
  chmodSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { type Entry, type Listing, statsOf } from './project.js';

/** Other episodes are being served meanwhile. */
const ENTRIES_AT_ONCE = 64;

const isUntouched = (now?: Stats, then?: Stats): boolean =>
  !!now && !!then && now.ino === then.ino && now.ctimeMs === then.ctimeMs && now.mtimeMs === then.mtimeMs;

/** Go, for one, leaves folders that their owner may not write to. */
export function remove(path: string): void {
  if (statsOf(path)?.isDirectory()) {
    chmodSync(path, 0o700);
    for (const name of readdirSync(path)) remove(join(path, name));
  }
  rmSync(path, { recursive: true, force: true });
}

/** A `noatime` mount does not. */
export function recordsReads(folder: string): boolean {
  const path = join(folder, 'probe');
  writeFileSync(path, 'probe');
  lutimesSync(path, 0, 1);
  readFileSync(path);
  return lstatSync(path).atimeMs !== 0;
}

export class Copy {
  private readonly stamps = new Map<string, Stats>();

  /** Each entry of `listing` stands at `base` followed by its real path. */
  constructor(
    readonly base: string,
    private readonly listing: Listing,
  ) {}

  /** The real paths of the files that were read or removed since `restore`. */
  async read(): Promise<string[]> {
    const paths: string[] = [];
    await this.forEach((path, { kind }) => {
      if (kind !== 'folder' && kind !== 'linked' && statsOf(this.base + path)?.atimeMs !== 0)
        paths.push(path);
    });
    return paths;
  }

  /** From the top down, so that nothing is written through a link that a loop put in a folder's place. */
  async restore(): Promise<void> {
    const isNew = this.stamps.size === 0;
    const changedFolders = new Set<string>();
    await this.forEach((path, entry) => {
      const now = isNew ? undefined : statsOf(this.base + path);
      const isSame = isUntouched(now, this.stamps.get(path));
      if (!isSame) {
        this.write(path, entry, now);
        changedFolders.add(entry.kind === 'folder' ? path : dirname(path));
      }
      if (entry.kind !== 'folder' && !(isSame && now?.atimeMs === 0)) this.stamp(path, entry);
    });
    for (const folder of changedFolders) this.stamp(folder, { kind: 'folder' });
  }

  private write(path: string, entry: Entry, now: Stats | undefined): void {
    const place = this.base + path;
    if (entry.kind === 'folder' && now?.isDirectory()) {
      chmodSync(place, 0o755);
      const strangers = readdirSync(place).filter((name) => !this.listing.has(join(path, name)));
      return strangers.forEach((name) => remove(join(place, name)));
    }
    if (now) remove(place);
    if (entry.kind === 'folder') mkdirSync(place, { recursive: true });
    else if (entry.kind === 'file') writeFileSync(place, entry.content!, { flag: 'wx', mode: entry.mode });
    else symlinkSync(entry.kind === 'symlink' ? entry.target : path, place);
  }

  /** A modification time in the past shows even a write within the clock's tick. */
  private stamp(path: string, entry: Entry): void {
    lutimesSync(this.base + path, 0, entry.kind === 'file' ? entry.mtime : 1);
    this.stamps.set(path, lstatSync(this.base + path));
  }

  private async forEach(visit: (path: string, entry: Entry) => void): Promise<void> {
    let count = 0;
    for (const [path, entry] of this.listing) {
      visit(path, entry);
      if (++count % ENTRIES_AT_ONCE === 0) await yieldToOthers();
    }
  }
}
