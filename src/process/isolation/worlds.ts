/** Gives each episode of one harness a world of its own (docs/loops.md): a copy of the project, a `HOME` and a `TMPDIR`. */
import { appendFileSync, copyFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, extname, join, relative } from 'node:path';
import type { WorldPaths } from '../../records/episode.js';
import type { Env, HarnessSpec, Isolation } from '../../records/harness.js';
import { isWithin, replacePaths } from '../../util/paths.js';
import { allowedEnvironment } from '../environment.js';
import type { Launch } from '../tree.js';
import { Copy, recordsReads, remove } from './copy.js';
import { editableFolders, relocatable } from './folders.js';
import { homeVariables, withRealHome } from './home.js';
import { isInstalled, type Listing, sizesAndTimesOf, statsOf } from './project.js';
import { mountable, OWN_FOLDERS, ownMounts, wholeMachine } from './mounts.js';
import { inSandbox } from './sandbox.js';
import { makeScratch, type Scratch } from './scratch.js';
import { confinedLaunch, type Site } from './site.js';
import type { Snapshot } from './snapshot.js';

export interface World {
  /** As the harness sees them. */
  readonly paths: WorldPaths;
  /** The project's real path. */
  readonly origin: string;
  /** The variables that lead to them. */
  readonly env: Env;
  /** How to start the harness here, given its whole environment and where it meets its workspace. */
  launch(env: Env, site?: Site): Launch;
  /** Once the harness is gone: the real paths of the project files that it read. */
  close(): Promise<string[]>;
}

/** A harness with the worlds that it runs in. A built-in one needs none. */
export interface Harness extends HarnessSpec {
  worlds?: Worlds;
  /** Those of its sources that episodes read where they are, and that have changed since the run began. */
  editedFiles?(): string[];
}

/** A path that is not there yet is made: a file if it has an extension, else a folder. */
function makeShared(path: string): void {
  if (existsSync(path)) return;
  mkdirSync(extname(path) ? dirname(path) : path, { recursive: true });
  if (extname(path)) appendFileSync(path, '');
}

/** An empty repository, since programs find a project's root by it. The real one holds what was left out. */
function markCheckout(folder: string): void {
  for (const name of ['objects', 'refs']) mkdirSync(join(folder, '.git', name), { recursive: true });
  writeFileSync(join(folder, '.git/HEAD'), 'ref: refs/heads/main\n');
}

export class Worlds {
  private readonly idle: Copy[] = [];
  private made = 0;
  private prepared?: { scratch: Scratch; listing: Listing; seesReads: boolean; pythonPath: string[] };

  constructor(
    private readonly harness: HarnessSpec,
    readonly snapshot: Snapshot,
    private readonly isolation: Isolation,
  ) {}

  /** What a file held when the run began; `undefined` for one that is not copied. */
  contentOf(path: string): Buffer | undefined {
    const entry = this.snapshot.listing.get(path);
    if (entry?.kind === 'large') entry.content ??= Buffer.from(sizesAndTimesOf(path));
    return entry && 'content' in entry ? entry.content : undefined;
  }

  /** The real paths of the files whose reading is seen. */
  files(): string[] {
    return [...this.snapshot.listing.keys()].filter((path) => this.contentOf(path));
  }

  async open(): Promise<World> {
    const { scratch, listing, seesReads, pythonPath } = (this.prepared ??= this.prepare());
    const copy = this.idle.pop() ?? new Copy(join(scratch.path, `${this.made++}`, 'files'), listing);
    await copy.restore();
    const { roots } = this.snapshot;
    const copied = roots.filter((root) => this.snapshot.listing.get(root)?.kind === 'folder');
    const lacksGit = (git: string): boolean => existsSync(git) && !this.snapshot.listing.has(git);
    for (const root of copied) if (lacksGit(join(root, '.git'))) markCheckout(copy.base + root);
    const own = this.emptyFolders(join(dirname(copy.base), 'own'));

    const isSandbox = this.isolation === 'sandbox';
    const [base, folders] = isSandbox ? ['', OWN_FOLDERS] : [copy.base, join(own, 'twoloop')];
    const paths = { project: base + roots[0], home: join(folders, 'home'), tmp: join(folders, 'tmp') };
    const argv = this.harness.argv.map(withRealHome) as [string, ...string[]];
    const { cwd, named } = this.harness;
    const moved = (text: string): string =>
      replacePaths(text, new Map(copied.map((one) => [one, base + one])));
    const homeEnv = homeVariables(paths.home, paths.tmp);
    return {
      paths,
      origin: roots[0],
      env: homeEnv,
      launch: (env, site) => {
        if (isSandbox) {
          const { harness, snapshot } = this;
          const mounts = ownMounts(snapshot, { base: copy.base, own });
          if (site || harness.ownTools) {
            const inherited = { ...allowedEnvironment(), ...homeEnv };
            const confined = { harness, snapshot, argv, env, inherited, own: mounts };
            return confinedLaunch(confined, site ?? { tmp: own, mounts: [], env: {} });
          }
          const machine = wholeMachine(snapshot, own, [...argv, ...Object.values({ ...env, ...named })]);
          return { argv: inSandbox(argv, cwd, [...machine, ...mounts]), env, sandboxed: true };
        }
        const PYTHONPATH = [env.PYTHONPATH, ...pythonPath].filter(Boolean).join(delimiter);
        const variables = Object.entries({ ...env, PYTHONPATH }).map(([name, value]) => [
          name,
          value.startsWith(scratch.path) ? value : moved(value),
        ]);
        return {
          argv: argv.map(moved) as typeof argv,
          cwd: site?.cwd ?? moved(cwd),
          env: { ...(Object.fromEntries(variables) as Env), ...site?.env },
        };
      },
      close: async () => {
        const read = seesReads ? await copy.read() : this.files();
        // A file that was saved by renaming has taken the place of its link.
        for (const path of isSandbox ? [] : this.snapshot.shared) {
          const isReplaced = listing.get(path)?.kind === 'linked' && statsOf(copy.base + path)?.isFile();
          if (isReplaced) copyFileSync(copy.base + path, path);
        }
        this.idle.push(copy);
        return read.filter((path) => !isInstalled(relative(roots[0], path)));
      },
    };
  }

  async close(): Promise<void> {
    await this.prepared?.scratch.remove();
  }

  private prepare(): NonNullable<Worlds['prepared']> {
    const { listing, shared } = this.snapshot;
    shared.forEach(makeShared);
    const scratch = makeScratch();
    const seesReads = recordsReads(scratch.path);
    if (this.isolation === 'folders') {
      const pythonPath = editableFolders(listing);
      return { scratch, seesReads, listing: relocatable(this.snapshot), pythonPath };
    }
    return { scratch, seesReads, listing: mountable(listing), pythonPath: [] };
  }

  /** What is shared from the real `HOME` is at the same place in the episode's. */
  private emptyFolders(own: string): string {
    remove(own);
    for (const name of ['home', 'tmp']) mkdirSync(join(own, 'twoloop', name), { recursive: true });
    for (const path of this.snapshot.shared.filter((one) => isWithin(one, homedir())).sort()) {
      const link = join(own, 'twoloop/home', relative(homedir(), path));
      if (path === homedir()) remove(link);
      mkdirSync(dirname(link), { recursive: true });
      if (!existsSync(link)) symlinkSync(path, link);
    }
    return own;
  }
}
