/** Readies a run's harnesses: takes each one's project as it is now, and notes what must be watched outside it. */
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isScript } from '../process/command.js';
import { isEnvFile } from '../process/isolation/project.js';
import { sandboxFault } from '../process/isolation/sandbox.js';
import { takeSnapshot } from '../process/isolation/snapshot.js';
import { type Harness, Worlds } from '../process/isolation/worlds.js';
import type { HarnessSpec, Isolation } from '../records/harness.js';
import type { Suite } from '../records/suite.js';
import { UsageError } from '../util/errors.js';
import { isWithin, realPathOf } from '../util/paths.js';

/** The one asked for, or else the strongest that works here. */
export async function chooseIsolation(asked: Isolation | undefined): Promise<Isolation> {
  const fault = asked === 'folders' ? 'not asked for' : await sandboxFault();
  if (fault === null) return 'sandbox';
  if (asked !== 'sandbox') return 'folders';
  throw new UsageError(
    `This machine has no sandbox (${fault}). Install bubblewrap, or use --isolation folders.`,
  );
}

/** A program with a shell of its own, and no file of the user's, starts in an empty folder and not in the project. */
const EMPTY_PROJECT = '/tmp/twoloop-program';

/** Without a sandbox, a model's commands can do all that the user can. */
export async function assertConfined(
  isolation: Isolation,
  asked: Isolation | undefined,
  model: string,
): Promise<void> {
  if (isolation === 'sandbox' || asked === 'folders') return;
  throw new UsageError(
    `${model} would run shell commands with your files, credentials and network, since this machine has no ` +
      `sandbox (${await sandboxFault()}). Install bubblewrap, or accept that with --isolation folders.`,
  );
}

/** A confined harness still sees its project, which must therefore not hold the user's credentials. */
function assertHomeUnseen(name: string, projects: readonly string[]): void {
  const project = projects.find((root) => isWithin(realPathOf(homedir()), realPathOf(root)));
  if (project === undefined) return;
  throw new UsageError(
    `The project of ${name} is ${project}, so a model's commands could read your whole home folder. ` +
      'Give it a folder of its own, with "git init" there if your home is a checkout.',
  );
}

/** The change time also moves for an edit that is undone. */
function watch(files: [name: string, path: string][]): () => string[] {
  const changeTimeOf = (path: string): number | undefined =>
    statSync(path, { throwIfNoEntry: false })?.ctimeMs;
  const changeTimes = files.map(([, path]) => changeTimeOf(path));
  return () =>
    files.flatMap(([name, path], index) => (changeTimeOf(path) === changeTimes[index] ? [] : name));
}

/** Close the result's `worlds` afterwards. */
export async function isolate(
  spec: HarnessSpec,
  {
    isolation,
    out,
    suite,
  }: { isolation: Isolation; out: string; suite: Pick<Suite, 'taskFiles' | 'runsCommands'> },
): Promise<Harness> {
  if (spec.builtIn) return { ...spec, editedFiles: watch(Object.entries(spec.sources)) };
  const hidden = [out, ...(suite.taskFiles ?? []), resolve('.env'), join(spec.cwd, '.env')];
  const needsProject = !spec.ownTools || Object.keys({ ...spec.named, ...spec.sources }).length > 0;
  const placed = needsProject ? spec : { ...spec, cwd: EMPTY_PROJECT };
  const snapshot = await takeSnapshot(placed, hidden);
  if (isolation === 'sandbox' && (spec.ownTools || suite.runsCommands))
    assertHomeUnseen(spec.name, snapshot.roots);
  const worlds = new Worlds(placed, snapshot, isolation);
  const isUncopied = ([, path]: [string, string]): boolean => !worlds.contentOf(path);
  const isShared = (path: string): boolean => worlds.snapshot.shared.some((shared) => isWithin(path, shared));
  // Nothing shows whether a named file outside the copy is read, so it counts as a source.
  const named = Object.entries(spec.named ?? {})
    .filter(isUncopied)
    .filter(([, path]) => !isEnvFile(path) && (isScript(path) || !isShared(path)));
  const sources = [...named, ...Object.entries(spec.sources)].filter(
    ([, path]) => !spec.excluded?.includes(path),
  );
  return {
    ...spec,
    worlds,
    sources: Object.fromEntries(sources),
    editedFiles: watch(sources.filter(isUncopied)),
  };
}
