/** The earlier runs of each harness, from the summaries beside this run. */
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { counted } from '../../util/text.js';
import { type CellSummary, type Summary, summarySchema } from '../../records/summary.js';
import { listRuns, type Run } from '../../store/runs.js';
import { dateTime } from '../../util/format.js';
import type { Probe } from './view.js';

/** Every run ends with a report, so its cost must not grow with the results folder. */
const RUNS_READ = 60;
const PROBES_SHOWN = 20;

const cellSchema = summarySchema.shape.cells.element.pick({
  harness: true,
  model: true,
  complete: true,
  actions: true,
  peakRssMiB: true,
});
const pastSchema = summarySchema
  .pick({
    formatVersion: true,
    kind: true,
    createdAt: true,
    suite: true,
    set: true,
    tasks: true,
    git: true,
    forced: true,
    replayOf: true,
  })
  .extend({ cells: cellSchema.array() });
type Past = ReturnType<typeof pastSchema.parse>;

/** Another run that is unfinished or damaged is no reason to fail this one's report. */
function readPast(dir: string): Past[] {
  try {
    return [pastSchema.parse(JSON.parse(readFileSync(join(dir, 'summary.json'), 'utf8')))];
  } catch {
    return [];
  }
}

function probeIn(past: Past, { harness, model }: CellSummary): Probe[] {
  const cell = past.cells.find((other) => other.harness === harness && other.model === model);
  if (cell === undefined) return [];
  const dirty = past.git?.dirty ?? false;
  const marks = [
    dirty && 'uncommitted code',
    past.forced !== null && 'forced',
    past.replayOf !== null && 'replay',
    !cell.complete && 'incomplete',
  ];
  return [
    {
      when: dateTime(past.createdAt),
      tasks: past.set ?? counted(past.tasks.length, 'task'),
      ...cell.actions,
      peakRssMiB: cell.peakRssMiB,
      dirty,
      marks: marks.filter((mark) => mark !== false),
    },
  ];
}

/** For each cell, its runs with the same model and suite, oldest first and ending with this one. */
export function probesUpTo({ dir }: Run, summary: Summary): Probe[][] {
  if (summary.kind === 'audit') return summary.cells.map(() => []);
  const earlier = listRuns(dirname(dir))
    .filter((other) => other !== dir && basename(other) < summary.runId)
    .slice(-RUNS_READ)
    .flatMap(readPast)
    .filter(({ kind, suite }) => kind !== 'audit' && suite === summary.suite);
  return summary.cells.map((cell) =>
    cell.role === 'baseline'
      ? []
      : [...earlier, summary].flatMap((past) => probeIn(past, cell)).slice(-PROBES_SHOWN),
  );
}
