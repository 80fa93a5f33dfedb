/** The plan of an audit: one cell per file. */
import { basename, dirname, resolve } from 'node:path';
import { VERSION } from '../../../src/util/paths.js';
import { FORMAT_VERSION } from '../../../src/records/format.js';
import type { CellSpec, Manifest } from '../../../src/records/manifest.js';
import type { Task } from '../../../src/records/task.js';
import { HAND_OFF_TOOLS } from '../../airline/tools.js';
import type { ImportedFile } from './import-file.js';
import { type NamedFile, notesOf, warningsOf } from './warnings.js';

const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];
const tasksOf = ({ tasks }: ImportedFile): Task[] => [...tasks.values()].map(({ task }) => task);
/** The value that all share, or `null`. */
const common = <T>(values: readonly T[]): T | null => (distinct(values).length === 1 ? values[0]! : null);

function stemOf(path: string): string {
  const stem = basename(resolve(path)).replace(/(\.json)?(\.gz)?$/i, '');
  return stem.toLowerCase() === 'results' ? basename(dirname(resolve(path))) : stem;
}

/** The agents' own names when they tell the files apart, else the files' names, else those with their folders. */
function namesOf(files: readonly ImportedFile[]): string[] {
  const stems = files.map(({ path }) => stemOf(path));
  const choices = [
    files.map(({ implementation }) => implementation),
    stems,
    files.map(({ path }, index) => `${basename(dirname(resolve(path)))}/${stems[index]}`),
  ];
  const numbered = stems.map((stem, index) => `${stem}#${index + 1}`);
  return choices.find((names) => distinct(names).length === files.length) ?? numbered;
}

/** The reference is the first file from tau2's own agent, or the first that was the reference of a run of ours. */
function cellsOf(files: readonly NamedFile[]): CellSpec[] {
  const isReference = ({ extras, implementation }: NamedFile): boolean =>
    extras ? extras.cell.role === 'reference' : implementation === 'llm_agent';
  const reference = files.find(isReference);
  return files.map((file) => {
    const { path, domain, userModel, solo, trials, tau2Pass1, extras } = file;
    const hasRules = extras?.suite.hasRules ?? domain.toLowerCase() === 'airline';
    return {
      harness: file.name,
      model: file.model,
      role: file === reference ? 'reference' : extras?.cell.role === 'baseline' ? 'baseline' : 'candidate',
      builtInModel: extras?.cell.builtInModel ?? false,
      fingerprint: null,
      fingerprintParts: {},
      file: {
        path,
        domain,
        userModel,
        solo,
        tasks: tasksOf(file),
        trials,
        tau2Pass1,
        policy: file.policy,
        hasRules,
      },
    };
  });
}

function suiteOf(files: readonly NamedFile[]): Manifest['suite'] {
  const nameOf = ({ extras, domain, tauBench }: NamedFile): string =>
    extras?.suite.name ??
    (tauBench ? `tau-bench-${domain}` : domain === 'airline' ? 'tau2-airline' : `tau2:${domain}`);
  const exported = files.map(({ extras }) => extras?.suite);
  return {
    name: distinct(files.map(nameOf)).join(' + '),
    domain: distinct(files.map(({ domain }) => domain)).join(' + '),
    set: common(exported.map((suite) => suite?.set ?? null)),
    dataHash: common(exported.map((suite) => suite?.dataHash ?? null)),
    pinned: exported.some((suite) => suite?.pinned === false)
      ? false
      : common(exported.map((suite) => suite?.pinned ?? null)),
    notes: notesOf(files),
    tools: files.length === 1 ? exported[0]?.tools : undefined,
    policy: common(files.map(({ policy }) => policy)),
    writeTools: files.some(({ writeTools }) => writeTools === null)
      ? null
      : distinct(files.flatMap(({ writeTools }) => writeTools ?? [])),
    handOffTools: distinct(exported.flatMap((suite) => suite?.handOffTools ?? HAND_OFF_TOOLS)),
  };
}

export function manifestOf(runId: string, imported: readonly ImportedFile[]): Manifest {
  const names = namesOf(imported);
  const files = imported.map((file, index) => ({ ...file, name: names[index]! }));
  const mark = (key: 'forced' | 'replayOf' | 'reuseOf'): string | null => {
    const marks = distinct(files.flatMap(({ extras }) => extras?.[key] ?? []));
    return marks.length > 0 ? marks.join('; ') : null;
  };
  const tasks = new Map<string, Task>();
  for (const task of files.flatMap(tasksOf)) if (!tasks.has(task.id)) tasks.set(task.id, task);
  return {
    formatVersion: FORMAT_VERSION,
    runId,
    kind: 'audit',
    createdAt: new Date().toISOString(),
    twoloopVersion: VERSION,
    suite: suiteOf(files),
    tasks: [...tasks.values()],
    trials: Math.max(...files.map(({ trials }) => trials)),
    seed: common(files.map(({ seed }) => seed)) ?? 0,
    user: {
      model: distinct(files.flatMap(({ userModel }) => userModel ?? [])).join(' + ') || null,
      builtIn: files.some(({ extras }) => extras?.builtInUser),
    },
    cells: cellsOf(files),
    settings: {},
    gate: null,
    git: null,
    forced: mark('forced'),
    replayOf: mark('replayOf'),
    reuseOf: mark('reuseOf') ?? undefined,
    shard: null,
    exposure: files.flatMap(({ name, extras }) =>
      (extras?.exposure ?? []).map((entry) => ({ ...entry, harness: name })),
    ),
    findings: warningsOf(files),
  };
}
