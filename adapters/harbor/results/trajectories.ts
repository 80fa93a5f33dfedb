/** ATIF files that stand alone, each as a trial. Only those that twoloop exported have a task and a reward. */
import { resolve } from 'node:path';
import { validateStored } from '../../../src/store/files.js';
import { groupBy } from '../../../src/util/group.js';
import { bareTask, checkSize, UNKNOWN_MODEL } from '../../audit/cell.js';
import { stemOf } from '../../audit/manifest.js';
import type { Agent, Outcome, Trial } from '../../audit/trials.js';
import { openTrajectory, partsOf, play, type Trajectory } from './atif.js';
import { type Exported, exportedSchema } from './export.js';
import { graded, spendOf, timesOf } from './files.js';

function foreignTrial(path: string, { name, version, model_name: model }: Trajectory['agent']): Trial {
  const read = (): Outcome => {
    const { transcript, usage, unread, times } = play(path);
    return {
      ending: 'other',
      ...graded("a trajectory holds no reward; audit its job's folder for that"),
      transcript,
      ...(unread && { unread, partlyRecorded: true }),
      spend: spendOf(usage),
      ...timesOf(...times),
    };
  };
  return {
    agent: { key: JSON.stringify([name, model ?? null]), agent: name, model: model ?? UNKNOWN_MODEL },
    task: bareTask(stemOf(path.replace(/\/agent(\/trajectory\.json)$/, '$1'))),
    run: '',
    suite: 'trajectories',
    version: version ?? undefined,
    id: resolve(path),
    read,
  };
}

const exportedIn = (path: string, { extra }: Trajectory): Exported | null =>
  extra?.twoloop == null
    ? null
    : validateStored(exportedSchema, extra.twoloop, `The "extra.twoloop" of ${path}`);

function readExported(path: string): Outcome {
  const trajectory = openTrajectory(path);
  return { ...exportedIn(path, trajectory)!.episode, transcript: play(path, trajectory).transcript };
}

/** What is kept of an exported file until its episode is read. */
interface Head {
  path: string;
  task: Exported['task'];
  trial: number;
  hasRecord: boolean;
}

/** Every planned episode of one exported cell, with or without a file. */
function exportedTrials({ name, model_name }: Trajectory['agent'], first: Exported, heads: Head[]): Trial[] {
  const { plan, task: _, episode: __, slot, ...marks } = first;
  const { tasks, trials, ...terms } = plan;
  const { name: suite, writeTools, handOffTools } = marks.suite;
  const agent: Agent = {
    key: `${marks.runId} ${slot.cell}`,
    agent: name,
    model: model_name ?? UNKNOWN_MODEL,
    role: marks.cell.role,
    ...terms,
    writeTools,
    handOffTools,
    marks,
  };
  checkSize(heads[0]!.path, tasks.length, trials);
  const byTask = groupBy(heads, ({ task }) => task.id);
  return tasks.flatMap((id) => {
    const files = byTask.get(id) ?? [];
    return Array.from({ length: trials }, (___, trial): Trial => {
      const file = files.find((head) => head.trial === trial && head.hasRecord);
      const task = files[0]?.task ?? bareTask(id);
      return { agent, task, run: marks.runId, suite, ...(file && { read: () => readExported(file.path) }) };
    });
  });
}

export function readTrajectories(paths: readonly string[]): Trial[] {
  const foreign = new Map<string, Trial>();
  const parts = new Set<string>();
  const cells = new Map<string, Parameters<typeof exportedTrials>>();
  for (const path of paths) {
    const trajectory = openTrajectory(path);
    const exported = exportedIn(path, trajectory);
    if (exported === null) {
      foreign.set(resolve(path), foreignTrial(path, trajectory.agent));
      for (const part of partsOf(path, trajectory)) if (part !== resolve(path)) parts.add(part);
      continue;
    }
    const { runId, slot, task, episode } = exported;
    const key = `${runId} ${String(slot.cell).padStart(6)}`;
    if (!cells.has(key)) cells.set(key, [trajectory.agent, exported, []]);
    cells.get(key)![2].push({ path, task, trial: slot.trial, hasRecord: episode !== undefined });
  }
  return [
    ...[...cells.keys()].sort().flatMap((key) => exportedTrials(...cells.get(key)!)),
    ...[...foreign].flatMap(([path, trial]) => (parts.has(path) ? [] : [trial])),
  ];
}
