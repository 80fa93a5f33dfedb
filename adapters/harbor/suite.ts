/** A folder of workspace tasks in Harbor's layout, or one such task, as a suite (docs/workspaces.md). */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { projectOf, sizesAndTimesOf } from '../../src/process/isolation/project.js';
import { isBuilt } from '../../src/process/workspace/image.js';
import type { Isolation } from '../../src/records/harness.js';
import type { Suite } from '../../src/records/suite.js';
import type { TaskProblem } from '../../src/records/survey.js';
import { suiteIdOf, type Task } from '../../src/records/task.js';
import { SHELL_TOOL, type WorkspaceTask } from '../../src/records/workspace.js';
import { UsageError } from '../../src/util/errors.js';
import { listed } from '../../src/util/format.js';
import { digestOf } from '../../src/util/json.js';
import { realPathOf } from '../../src/util/paths.js';
import { CONTROL_TASKS, resolveSpec, setsBySplit } from '../common/sets.js';
import { type HarborTask, networkOf, readTask, TASK_FILE } from './task.js';
import { problemsOf } from './validate.js';
import { imageSourceOf, templatesOf, workspaceOf } from './workspace.js';

const POLICY =
  'You work alone in a folder on a computer, and nobody can answer questions. Do the task with the tools that ' +
  'you have, and check your work. When you have finished, say so in a message with no call. That ends the task.';

export interface WorkspaceSuiteOptions {
  isolation: Isolation;
  /** The results folder, which holds what other episodes did. */
  out: string;
  maxRss: number;
  notice(text: string): void;
}

function taskFolders(root: string): string[] {
  const isTask = (folder: string): boolean => existsSync(join(folder, TASK_FILE));
  if (isTask(root)) return [root];
  const folders = readdirSync(root)
    .sort()
    .map((name) => join(root, name));
  // A task that lacks its settings would otherwise drop out of every denominator.
  const found = folders.filter((folder) => isTask(folder) || existsSync(join(folder, 'instruction.md')));
  if (found.length > 0) return found;
  throw new UsageError(
    `${root} has no ${TASK_FILE}, and nor has any folder in it. Name a task's folder or a folder of tasks; "twoloop init workspace" writes one.`,
  );
}

/** `supported` is a set when some task cannot run here. */
function setsOf(all: readonly HarborTask[]): Map<string, string[]> {
  const supported = all.filter(({ unsupported }) => unsupported.length === 0);
  return setsBySplit(all, (dev) => (dev.length > 0 ? dev : supported).slice(0, CONTROL_TASKS), supported);
}

const hasNetwork = ({ config }: HarborTask): boolean =>
  [config.agent, config.verifier].some(({ network_mode }) => networkOf(config, network_mode) === 'public');

const needsOf = ({ unsupported }: HarborTask): string => `needs ${unsupported.join(' and ')}`;
const refusalOf = (faulty: readonly HarborTask[]): string =>
  `Some tasks need what this twoloop does not offer here:\n${faulty.map((one) => `  ${one.task.id} ${needsOf(one)}`).join('\n')}\n`;

function notesOn(chosen: readonly HarborTask[], { isolation, maxRss }: WorkspaceSuiteOptions): string[] {
  const note = (fact: string, applies: (one: HarborTask) => boolean): string[] => {
    const ids = chosen.filter(applies).map(({ task }) => task.id);
    return ids.length > 0 ? [`${fact}: ${listed(ids)}.`] : [];
  };
  return [
    ...note(
      'With no sandbox, commands can use the network, which these tasks forbid',
      ({ config }) => isolation === 'folders' && networkOf(config, config.agent.network_mode) !== 'public',
    ),
    ...note(
      'These tasks have no solution/solve.sh, so the oracle cannot pass them',
      ({ folder }) => !existsSync(join(folder, 'solution/solve.sh')),
    ),
    ...note(
      'These tasks have a split of their own, neither in dev nor held out',
      ({ split }) => !/^(dev3?|heldout)$/.test(split),
    ),
    ...note(
      `These tasks allow their commands more memory than --max-rss ${maxRss} does`,
      ({ config }) => (config.environment.memory_mb ?? 0) > maxRss,
    ),
  ];
}

export function openWorkspaceSuite(path: string, options: WorkspaceSuiteOptions): Suite {
  const { isolation, out, maxRss, notice } = options;
  const root = realPathOf(path);
  const name = basename(root);
  const all = taskFolders(root).map(readTask);
  for (const one of all)
    if (isolation === 'folders' && imageSourceOf(one))
      one.unsupported.push('a sandbox (bubblewrap) for its image');
  const byId = new Map(all.map((one) => [one.task.id, one]));
  const sets = setsOf(all);
  const refused = all.filter(({ unsupported }) => unsupported.length > 0);
  if (refused.length === all.length) throw new UsageError(`${refusalOf(refused)}Choose other tasks.`);

  // A checkout's history holds the tests too.
  const taskFiles = [...all.map(({ folder }) => folder), join(projectOf(root), '.git')];
  const hidden = [...taskFiles, out, resolve('.env')].map(realPathOf);
  const atOpening = all.map(({ folder }) => sizesAndTimesOf(folder));
  const worlds = new Map<HarborTask, Promise<WorkspaceTask>>();
  function worldOf(task: Task): Promise<WorkspaceTask> {
    const one = byId.get(suiteIdOf(task))!;
    if (!worlds.has(one)) {
      const source = imageSourceOf(one);
      if (source && !isBuilt(source))
        notice(`Building the image of ${one.task.id}. It is kept for later runs.`);
      worlds.set(one, workspaceOf(one, { isolation, hidden }));
    }
    return worlds.get(one)!;
  }

  return {
    name,
    domain: 'workspace',
    dataHash: digestOf(
      all.map(({ task, config }) => [task.id, task.scenario, task.filesHash, config.metadata.split]),
    ),
    pinned: null,
    policy: POLICY,
    tools: [SHELL_TOOL],
    writeTools: [],
    handOffTools: [],
    userGuidelines: '',
    variables: Object.fromEntries(all.flatMap(templatesOf)),
    taskFiles,
    sharesPorts: isolation === 'folders' || all.some((one) => !refused.includes(one) && hasNetwork(one)),
    runsCommands: true,
    noUser: true,
    outcomeOnly: true,
    ownTimeouts: true,
    sets: [...sets.keys()],
    async select(spec) {
      const { set, ids } = resolveSpec(spec, { suite: name, sets, ids: [...byId.keys()] });
      const chosen = ids.map((id) => byId.get(id)!);
      const faulty = chosen.filter((one) => refused.includes(one));
      return {
        set,
        tasks: chosen.map(({ task }) => task),
        notes: notesOn(chosen, options),
        refusal: faulty.length > 0 ? `${refusalOf(faulty)}--tasks supported has the others.` : undefined,
      };
    },
    /** Before a run, a task with an image is only built: its tests can take minutes, and `noop` shows its floor. */
    async validateTasks(tasks, { depth, signal }) {
      const problems: TaskProblem[] = [];
      for (const task of tasks) {
        const one = byId.get(task.id)!;
        if (refused.includes(one))
          problems.push({ task: task.id, code: 'unsupported', message: needsOf(one) });
        if (refused.includes(one) || depth === 'read' || signal?.aborted) continue;
        const [world, solves] = [await worldOf(task), depth === 'thorough'];
        if (solves || !world.image)
          problems.push(...(await problemsOf(task, world, { solves, maxRssMiB: maxRss, signal })));
      }
      return problems;
    },
    workspaceOf: worldOf,
    editedFiles: () =>
      all.flatMap(({ folder, task }, at) => (sizesAndTimesOf(folder) === atOpening[at] ? [] : task.id)),
    open: () =>
      Promise.reject(new UsageError(`${name} has workspace tasks, and this needs a suite of conversations.`)),
    close: () => Promise.resolve(),
  };
}
