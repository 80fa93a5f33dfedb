/** Grows the plan of a sequential gate by what its candidates must still be seen on. */
import { summarize } from '../analysis/summarize.js';
import { type Manifest, plays } from '../records/manifest.js';
import type { Suite } from '../records/suite.js';
import { suiteIdOf, type Task } from '../records/task.js';
import { type GateResult, sameCell } from '../records/summary.js';
import { episodesOf, type Run, saveManifest } from '../store/runs.js';
import { UsageError } from '../util/errors.js';
import { seeded } from '../util/random.js';
import type { Cell } from './setup.js';

/** The `dev` tasks that need a write or a changed workspace, in a seeded order, with those of the control set last. */
export function drawOrderOf(
  suite: Suite,
  dev: readonly Task[],
  control: readonly Task[],
  seed: number,
): string[] {
  const writing = dev.filter(
    ({ heldout, expected, outcomeOnly }) =>
      !heldout &&
      (outcomeOnly || expected.some(({ name, by }) => by === 'agent' && suite.writeTools.includes(name))),
  );
  const isControl = (id: string): number => Number(control.some((task) => task.id === id));
  const ids = seeded('gate', seed).shuffle(writing.map(({ id }) => id));
  return ids.sort((a, b) => isControl(a) - isControl(b));
}

/** The tasks of a candidate's next episodes. One that it has played before goes under an id of its own. */
function nextTasks(
  { again, draws }: NonNullable<GateResult['pending']>,
  own: readonly Task[],
  known: readonly Task[],
  order: readonly string[],
): Task[] {
  const played = [...own];
  const add = (id: string, reason: 'second_look' | 'writes'): void => {
    const times = played.filter((task) => suiteIdOf(task) === id).length;
    const suffix = reason === 'second_look' ? 'again' : `draw ${times + 1}`;
    const task = known.find((one) => one.id === id)!;
    played.push({ ...task, id: times === 0 ? id : `${id} (${suffix})`, drawn: { task: id, reason } });
  };
  for (const id of again) add(id, 'second_look');
  const drawn = own.filter((task) => task.drawn?.reason === 'writes').length;
  for (let index = drawn; index < drawn + draws; index++) add(order[index % order.length]!, 'writes');
  return played.slice(own.length);
}

/** A candidate's reference plays along, so that a weak model can be told from a broken loop. */
function addTasks(manifest: Manifest, { harness, model }: GateResult, tasks: readonly Task[]): void {
  manifest.tasks = [
    ...manifest.tasks,
    ...tasks.filter(({ id }) => !manifest.tasks.some((task) => task.id === id)),
  ];
  manifest.cells = manifest.cells.map((cell) =>
    cell.model === model && (cell.harness === harness || cell.role === 'reference')
      ? { ...cell, drawn: [...new Set([...(cell.drawn ?? []), ...tasks.map(({ id }) => id)])] }
      : cell,
  );
}

/** Returns whether the plan grew. It grows only from whole evidence, so a resumed gate draws the same tasks. */
export function drawMore(run: Run, dev: readonly Task[]): boolean {
  const { manifest } = run;
  const { cells, gates } = summarize(run, episodesOf(run));
  if (!cells.every(({ complete }) => complete) || gates.every(({ pending }) => !pending)) return false;
  for (const gate of gates) {
    const spec = manifest.cells.find(sameCell(gate))!;
    const own = manifest.tasks.filter((task) => plays(spec, task));
    if (gate.pending)
      addTasks(manifest, gate, nextTasks(gate.pending, own, [...own, ...dev], manifest.drawOrder ?? []));
  }
  saveManifest(run);
  return true;
}

/** For a replay: `cells` with what each drew in the `recorded` gate, and those tasks as `known` has them today. */
export function recordedDraws(
  recorded: Manifest,
  cells: readonly Cell[],
  known: readonly Task[],
): { cells: Cell[]; drawn: Task[]; drawOrder: Manifest['drawOrder'] } {
  const drawing = cells.map((cell) => ({
    ...cell,
    spec: { ...cell.spec, drawn: recorded.cells.find(sameCell(cell.spec))?.drawn },
  }));
  const tasks = recorded.tasks
    .filter(({ id }) => drawing.some(({ spec }) => spec.drawn?.includes(id)))
    .map(({ id, drawn }) => {
      const task = known.find((one) => one.id === drawn?.task);
      if (task) return { ...task, id, drawn };
      throw new UsageError(
        `Cannot replay ${recorded.runId}: it drew task ${id}, which the dev set no longer has. Choose others with --tasks.`,
      );
    });
  return { cells: drawing, drawn: tasks, drawOrder: recorded.drawOrder };
}
