/** The plan of an audit. */
import { basename, dirname, resolve } from 'node:path';
import { FORMAT_VERSION } from '../../src/records/format.js';
import type { CellSpec, Manifest } from '../../src/records/manifest.js';
import type { Task } from '../../src/records/task.js';
import { VERSION } from '../../src/util/paths.js';
import { type ImportedCell, isBare } from './cell.js';
import { differencesOf, type NamedCell } from './differences.js';

const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];
/** The value that all share, or `null`. */
const common = <T>(values: readonly T[]): T | null => (distinct(values).length === 1 ? values[0]! : null);

export function stemOf(path: string): string {
  const stem = basename(resolve(path)).replace(/(\.json)?(\.gz)?$/i, '');
  return /^(results?|trajectory)$/i.test(stem) ? basename(dirname(resolve(path))) : stem;
}

/** The agents' own names when they tell the cells apart, else the files' names, else those with their folders. */
function namesOf(cells: readonly ImportedCell[]): string[] {
  const areDistinct = (values: string[]): boolean => distinct(values).length === cells.length;
  const agents = cells.map(({ agent }) => agent);
  // Cells that one path holds can differ in their settings alone, and their labels are then numbered.
  if (areDistinct(cells.map(({ identity }) => identity)) || common(cells.map(({ path }) => path)) !== null)
    return agents;
  const stems = cells.map(({ path, agent }) => {
    const hasOthers = cells.some((other) => other.path === path && other.agent !== agent);
    return hasOthers ? `${stemOf(path)}/${agent}` : stemOf(path);
  });
  const choices = [stems, cells.map(({ path }, at) => `${basename(dirname(resolve(path)))}/${stems[at]}`)];
  return choices.find(areDistinct) ?? stems.map((stem, index) => `${stem}#${index + 1}`);
}

function specsOf(cells: readonly NamedCell[]): CellSpec[] {
  // A run of ours with several models has a reference for each.
  const isReference = (cell: NamedCell): boolean =>
    cell === cells.find(({ role, model, marks }) => role === 'reference' && (!marks || model === cell.model));
  return cells.map((cell) => {
    const { path, domain, userModel, solo, tasks, trials, tau2Pass1, policy, hasRules, role, marks } = cell;
    return {
      builtInModel: false,
      ...marks?.cell,
      harness: cell.name,
      model: cell.model,
      role: role === 'reference' && !isReference(cell) ? 'candidate' : role,
      fingerprint: null,
      fingerprintParts: {},
      file: { path, domain, userModel, solo, tasks, trials, tau2Pass1, policy, hasRules },
    };
  });
}

function suiteOf(cells: readonly NamedCell[]): Manifest['suite'] {
  const exported = cells.map(({ marks }) => marks?.suite);
  const isOneRun = cells.length === 1 || common(cells.map(({ marks }) => marks?.runId ?? null)) !== null;
  return {
    name: distinct(cells.flatMap(({ suites }) => suites)).join(' + ') || 'unnamed tasks',
    domain: distinct(cells.map(({ domain }) => domain)).join(' + '),
    set: common(exported.map((suite) => suite?.set ?? null)),
    dataHash: common(exported.map((suite) => suite?.dataHash ?? null)),
    pinned: exported.some((suite) => suite?.pinned === false)
      ? false
      : common(exported.map((suite) => suite?.pinned ?? null)),
    notes: distinct(cells.flatMap(({ name, notes }) => notes(cells.length > 1 ? name : null))),
    tools: isOneRun ? exported[0]?.tools : undefined,
    policy: common(cells.map(({ policy }) => policy)),
    writeTools: cells.some(({ writeTools }) => writeTools === null)
      ? null
      : distinct(cells.flatMap(({ writeTools }) => writeTools ?? [])),
    handOffTools: distinct(cells.flatMap(({ handOffTools }) => handOffTools)),
  };
}

export function manifestOf(runId: string, imported: readonly ImportedCell[]): Manifest {
  const tasks = new Map<string, Task>();
  for (const task of imported.flatMap((cell) => cell.tasks)) {
    if (isBare(tasks.get(task.id) ?? task) || !tasks.has(task.id)) tasks.set(task.id, task);
  }
  const names = namesOf(imported);
  const cells = imported.map((cell, index) => ({
    ...cell,
    name: names[index]!,
    // A task that a cell never started is taken to be the one that the others ran.
    tasks: cell.tasks.map((task) => (isBare(task) ? tasks.get(task.id)! : task)),
  }));
  const mark = (key: 'forced' | 'replayOf' | 'reuseOf'): string | null =>
    distinct(cells.flatMap(({ marks }) => marks?.[key] ?? [])).join('; ') || null;
  return {
    formatVersion: FORMAT_VERSION,
    runId,
    kind: 'audit',
    createdAt: new Date().toISOString(),
    twoloopVersion: VERSION,
    suite: suiteOf(cells),
    tasks: [...tasks.values()],
    trials: Math.max(...cells.map(({ trials }) => trials)),
    seed: common(cells.map(({ seed }) => seed)) ?? 0,
    user: {
      model: distinct(cells.flatMap(({ userModel }) => userModel ?? [])).join(' + ') || null,
      builtIn: cells.some(({ marks }) => marks?.builtInUser),
    },
    cells: specsOf(cells),
    settings: {},
    gate: null,
    git: null,
    forced: mark('forced'),
    replayOf: mark('replayOf'),
    reuseOf: mark('reuseOf') ?? undefined,
    shard: null,
    exposure: cells.flatMap(({ name, marks }) =>
      (marks?.exposure ?? []).map((entry) => ({ ...entry, harness: name })),
    ),
    findings: [
      ...differencesOf(cells),
      ...cells.flatMap(({ name, model, findings }) =>
        findings.map((finding) => ({ ...finding, harness: name, model, task: null })),
      ),
    ],
  };
}
