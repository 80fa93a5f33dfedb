/** Grows a night's plan by further trials of the tasks that fell. */
import { secondLooks } from '../analysis/regress/judge.js';
import type { RegressSettings } from '../analysis/regress/result.js';
import { summarize } from '../analysis/summarize.js';
import type { Summary } from '../records/summary.js';
import { episodesOf, type Run, saveManifest } from '../store/runs.js';
import { listed } from '../util/format.js';
import type { Reporter } from './setup.js';

/** Returns whether the plan grew. It grows only from whole evidence, so no lost episode is played twice. */
export function lookAgain(
  run: Run,
  baseline: Summary,
  settings: RegressSettings,
  { notice }: Reporter,
): boolean {
  const summary = summarize(run, episodesOf(run));
  const looks = summary.complete ? secondLooks(baseline, summary, settings) : [];
  if (looks.every((look) => look === null)) return false;
  run.manifest.cells = run.manifest.cells.map((cell, index) => {
    const secondLook = looks[index];
    if (!secondLook) return cell;
    const { tasks, trials } = secondLook;
    notice(
      `A second look at ${summary.cells[index]!.label}, up to ${trials} episodes each of ${listed(tasks)}.`,
    );
    return { ...cell, secondLook };
  });
  saveManifest(run);
  return true;
}
