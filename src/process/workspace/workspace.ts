/**
 * One episode's workspace: its folder, the agent's shell and the tests' (docs/workspaces.md). Each shell has a
 * sandbox of its own, so the agent never sees the tests, their processes or their reward. Both are set up before
 * the agent acts, so nothing that it does can change what is mounted.
 */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import type { Server } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { quote } from 'shell-quote';
import type { Changes } from '../../records/episode.js';
import type { Env, HarnessSpec } from '../../records/harness.js';
import type { WorkspaceTask } from '../../records/workspace.js';
import { isWithin, replacePaths } from '../../util/paths.js';
import { allowedEnvironment } from '../environment.js';
import { confinedMounts, DEVICES } from '../isolation/confined.js';
import { homeVariables } from '../isolation/home.js';
import { installsNamedBy } from '../isolation/installs.js';
import { projectOf } from '../isolation/project.js';
import { inSandbox, type Mount, onceInside, readOnly, writable } from '../isolation/sandbox.js';
import { makeScratch } from '../isolation/scratch.js';
import { OWN_FILES, type Site } from '../isolation/site.js';
import type { Launch } from '../tree.js';
import { changesIn, type FileVersions, fileVersionsIn } from './changes.js';
import { copyImage } from './image-copy.js';
import { Namespaces } from './namespaces.js';
import { readReward, type TestResult } from './reward.js';
import { copyScripts } from './scripts.js';
import { Shell, SHELL_ARGV } from './shell.js';

const HOME = '/tmp/twoloop/home';
const INSTRUCTION = join(OWN_FILES, 'instruction.md');
const SHARED_LOGS = ['logs/agent', 'logs/artifacts'];
const IMAGE_ENV = { HOME: '/root', PATH: '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' };

export class Workspace {
  /** The agent's. */
  shell!: Shell;
  private testShell!: Shell;
  private namespaces?: Namespaces;
  private versions: FileVersions = new Map();
  private origins: string[] = [];
  private readonly scratch = makeScratch();
  /** The folder whose changes are kept, as commands see it and where it really is. */
  private readonly folder: { seen: string; real: string };
  /** Without a sandbox, the folders that a task names are elsewhere, and its texts are changed to say so. */
  private readonly moves = new Map<string, string>();

  private constructor(readonly task: WorkspaceTask) {
    const seen = task.workdir === '/' ? '/app' : task.workdir;
    this.folder = { seen, real: this.own('app') };
    if (task.isolation === 'sandbox') return;
    this.moves.set(seen, this.folder.real);
    for (const name of ['/tests', '/solution', '/logs']) this.moves.set(name, this.own(name));
  }

  static async open(task: WorkspaceTask, maxRssMiB: number): Promise<Workspace> {
    const workspace = new Workspace(task);
    try {
      await workspace.setUp(maxRssMiB);
      return workspace;
    } catch (error) {
      await workspace.close();
      throw error;
    }
  }

  get instruction(): string {
    return this.moved(this.task.instruction);
  }

  /** The folder that holds all of its paths, where those differ between episodes. */
  get movedTo(): string | undefined {
    return this.moves.size > 0 ? this.scratch.path : undefined;
  }

  /** The script that runs once `revealSolution` has put it there. */
  get solutionScript(): string {
    return this.moved('/solution/solve.sh');
  }

  /** `null` when the task has no solution. */
  get solutionCommand(): string | null {
    const { solution } = this.task;
    const variables = Object.entries(solution?.env ?? {}).map(([name, value]) => `${name}=${quote([value])}`);
    return solution && [...variables, 'bash', quote([this.solutionScript])].join(' ');
  }

  async revealSolution(): Promise<void> {
    const { solution } = this.task;
    if (solution) await copyScripts(solution.folder, this.own('solution'), this.moves);
  }

  /** For a harness that runs outside the workspace's sandbox. */
  get variables(): Env {
    return { TWOLOOP_WORKSPACE: this.folder.real, TWOLOOP_INSTRUCTION: this.own('instruction.md') };
  }

  /** A harness with its own tools works in the task's world. Any other stays in its own, and sees the folder. */
  siteFor({ ownTools, cwd }: HarnessSpec): Site {
    const { task, folder, namespaces } = this;
    const tmp = this.own('tmp');
    const inside = ownTools && { cwd: this.moved(task.workdir) };
    const env = ownTools ? task.env : {};
    if (task.isolation === 'folders')
      return { tmp, mounts: [], ...inside, env: { ...env, ...this.variables } };

    const image = (ownTools && task.image && { ...task.image, copy: this.own('root') }) || undefined;
    const hidesProject = !ownTools && (isWithin(cwd, folder.seen) || isWithin(folder.seen, projectOf(cwd)));
    const at = hidesProject ? join(OWN_FILES, 'workspace') : folder.seen;
    return {
      image,
      tmp,
      ...inside,
      mounts: [...this.mounts('agent', at), readOnly(this.own('instruction.md'), INSTRUCTION)],
      env: { ...(image ? this.env() : env), TWOLOOP_WORKSPACE: at, TWOLOOP_INSTRUCTION: INSTRUCTION },
      enter: namespaces && ((argv) => namespaces.enter(argv, task.hasNetwork)),
    };
  }

  /** A socket that a harness in its sandbox can reach, when the machine's loopback is out of its reach. */
  async listen(): Promise<Server | undefined> {
    return this.task.hasNetwork ? undefined : this.namespaces?.listen();
  }

  changes(): Promise<Changes> {
    return changesIn(this.folder.real, this.versions, this.origins);
  }

  /** Once only. */
  async test(): Promise<TestResult> {
    const { folder, timeoutS } = this.task.tests;
    this.shell.interrupt();
    await copyScripts(folder, this.own('tests'), this.moves);
    const verifier = this.own('logs/verifier');
    for (const name of ['reward.json', 'reward.txt'])
      rmSync(join(verifier, name), { recursive: true, force: true });
    const command = quote(['bash', this.moved('/tests/test.sh')]);
    const { output: log, status } = await this.testShell.run(command, timeoutS * 1000);
    await this.testShell.close();
    if (typeof status === 'number') return { log, ...readReward(verifier) };
    return {
      log,
      rewards: null,
      fault:
        status === 'timeout'
          ? `the tests were still running after ${timeoutS} s`
          : 'the tests were killed, or held more than --max-rss',
    };
  }

  /** Ends the running command of both shells. */
  interrupt(): void {
    for (const shell of [this.shell, this.testShell]) shell.interrupt();
  }

  async close(): Promise<void> {
    await Promise.all([this.shell?.close(), this.testShell?.close(), this.namespaces?.close()]);
    await this.scratch.remove();
  }

  private own(path: string): string {
    return join(this.scratch.path, path);
  }

  private moved(text: string): string {
    return replacePaths(text, this.moves);
  }

  private async setUp(maxRssMiB: number): Promise<void> {
    const { image, files, hasNetwork, tests, isolation } = this.task;
    for (const name of ['app', 'tests', 'solution', 'logs/verifier', ...SHARED_LOGS, HOME])
      mkdirSync(this.own(name), { recursive: true });
    writeFileSync(this.own('instruction.md'), this.instruction);
    const copy = image && (await copyImage(image, this.own('root'), this.folder));
    if (files) await cp(files, this.folder.real, { recursive: true, verbatimSymlinks: true });
    this.origins = [copy?.folder, files].flatMap((origin) => origin ?? []);
    this.versions = await fileVersionsIn(this.folder.real);
    if (isolation === 'sandbox' && (copy || !hasNetwork || !tests.hasNetwork))
      this.namespaces = await Namespaces.open(copy?.mounts ?? []);
    // An episode counts this shell with its harness, and ends first.
    this.shell = new Shell(this.launch('agent'), 2 * maxRssMiB);
    this.testShell = new Shell(this.launch('tests'), maxRssMiB);
    await Promise.all([this.shell.ready(), this.testShell.ready()]);
  }

  private env(): Env {
    const { image, env } = this.task;
    return { ...(image ? { ...IMAGE_ENV, ...image.env } : this.machineEnv()), ...env };
  }

  private machineEnv(): Env {
    const [home, tmp] =
      this.task.isolation === 'sandbox' ? [HOME, '/tmp'] : [this.own(HOME), this.own('tmp')];
    const PATH = [process.env.PATH, dirname(process.execPath)].join(delimiter);
    return { ...allowedEnvironment(), ...homeVariables(home, tmp), PATH };
  }

  private mounts(role: 'agent' | 'tests', folderAt: string): Mount[] {
    const mine = (name: string): Mount => writable(this.own(name), `/${name}`);
    // An image's files are shared, so the agent has a mount at /tests that it cannot replace.
    const hidden = [['--dir', '/logs/verifier'], ...(this.task.image ? [['--tmpfs', '/tests']] : [])];
    return [
      writable(this.folder.real, folderAt),
      readOnly(this.own('solution'), '/solution'),
      ['--tmpfs', '/logs'],
      ...SHARED_LOGS.map(mine),
      ...(role === 'tests' ? ['tests', 'logs/verifier'].map(mine) : hidden),
    ];
  }

  private launch(role: 'agent' | 'tests'): Launch {
    const { image, tests, workdir, hidden, isolation } = this.task;
    const env = { ...this.env(), ...(role === 'tests' && tests.env) };
    if (isolation === 'folders') return { argv: SHELL_ARGV, cwd: this.folder.real, env };
    const root = image
      ? [writable(this.own('root'), '/')]
      : [writable(this.own('tmp'), '/tmp'), ...confinedMounts(installsNamedBy(this.machineEnv()), hidden)];
    const mounts = [...root, ...DEVICES, ...this.mounts(role, this.folder.seen)];
    if (!image) mounts.push(['--remount-ro', '/']);
    const argv = inSandbox(SHELL_ARGV, workdir, mounts, { isInit: true, isRoot: !!this.namespaces });
    const { hasNetwork } = role === 'tests' ? tests : this.task;
    return { argv: this.namespaces?.enter(argv, hasNetwork) ?? argv, env: onceInside(env), sandboxed: true };
  }
}
