import { assertionsOf } from '../../../adapters/common/assertions.js';
import { summarize } from '../../analysis/summarize.js';
import { writeReport } from '../../present/report/write.js';
import { cellPlans } from '../../records/manifest.js';
import type { EpisodeReview, Review } from '../../records/review.js';
import type { Summary } from '../../records/summary.js';
import { NOTHING_SPENT, sumUsage } from '../../records/usage.js';
import { DEFAULT_CONCURRENCY } from '../../run/setup.js';
import { runPool } from '../../run/pool.js';
import { preflight } from '../../run/preflight.js';
import { Reviewer, type Subject } from '../../run/review.js';
import { lockRun } from '../../store/lock.js';
import { episodesOf, findRun, loadEpisode, type Run, type Slot } from '../../store/runs.js';
import { messageOf, UsageError } from '../../util/errors.js';
import { RunControl } from '../../util/run-control.js';
import { counted } from '../../util/text.js';
import type { Host } from '../experiment.js';
import { openModels } from '../models.js';
import { redactorFor } from '../secrets.js';
import { chooseName } from '../select-cells.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

export interface ReviewOptions extends SettingOptions {
  /** Only these tasks, and only these harnesses. */
  task?: string[];
  harness?: string[];
}

type ReviewEntry = Review['episodes'][number];

/** `noop` does nothing by design, so it is read only when it is named. */
function entriesOf({ cells, tasks }: Summary, { task, harness }: ReviewOptions): ReviewEntry[] {
  const ids = task?.map((id) => chooseName('task', id, tasks));
  const names = harness?.map((name) =>
    chooseName(
      'harness',
      name,
      cells.map((cell) => cell.harness),
    ),
  );
  return cells.flatMap(({ harness: name, role, label, episodes }, cell) =>
    (names?.includes(name) ?? role !== 'baseline')
      ? episodes
          .filter(
            (episode) =>
              Boolean(episode.turns) && (ids?.includes(episode.drawn?.task ?? episode.task) ?? true),
          )
          .map(({ task: id, trial, passed }) => ({
            cell,
            label,
            task: id,
            trial,
            passed,
            reading: null,
            failure: null,
          }))
      : [],
  );
}

function subjectsOf({ dir, manifest }: Run): (slot: Slot) => Subject {
  const plans = cellPlans(manifest);
  return ({ cell, task: id, trial }) => {
    const { tasks, briefing } = plans[cell]!;
    const [slot, task] = [{ cell, task: id, trial }, tasks.find((one) => one.id === id)!];
    const transcript = loadEpisode(dir, slot)?.transcript ?? [];
    return {
      slot,
      task,
      transcript,
      policy: briefing.policy,
      scenario: task.scenario,
      assertions: assertionsOf(task),
    };
  };
}

/** Has `--grader-model` read a run's episodes. The run's rewards and its summary stay as they are. */
export async function review(
  name: string,
  { task, harness, ...options }: ReviewOptions,
  { signal, ...reporter }: Host,
): Promise<{ review: Review; report: string }> {
  const settings = await loadSettings(options);
  const run = findRun(settings.out, name);
  if (settings.graderModel === undefined)
    throw new UsageError('A review needs a model to read the episodes. Add --grader-model MODEL.');
  const summary = summarize(run, episodesOf(run));
  const entries = entriesOf(summary, { task, harness });
  if (entries.length === 0)
    throw new UsageError(
      `Run ${summary.runId} has no conversation to review. Choose another run or --harness.`,
    );

  const control = new RunControl(settings.maxCost);
  const context = { control, reporter, redactor: redactorFor(settings, []) };
  // Only the grader is asked anything, so no other model needs a key.
  const models = await openModels({ ...settings, model: ['oracle'], userModel: undefined }, control, false);
  const grader = models.grader!;
  signal?.addEventListener('abort', () => control.interrupt());
  const unlock = lockRun(run.dir);
  try {
    const [reviewer, subjectOf] = [new Reviewer(run.dir, grader, context), subjectsOf(run)];
    const keep = (entry: ReviewEntry, found?: EpisodeReview): void => {
      if (found) [entry.reading, entry.failure] = [found.reading, found.failure];
    };
    for (const entry of entries) keep(entry, reviewer.recall(subjectOf(entry)));
    const unread = entries.filter(({ reading }) => reading === null);
    const usages = [NOTHING_SPENT.grader];
    if (unread.length > 0) {
      reporter.notice(`${grader.name} is reading ${counted(unread.length, 'episode')}.`);
      usages.push(...(await preflight({ models, suite: { policy: '', tools: [] }, cells: [] }, context)));
    }
    const read = async (entry: ReviewEntry): Promise<void> => {
      const done = await reviewer.read(subjectOf(entry));
      usages.push(done.usage);
      keep(entry, done);
    };
    const limits = {
      ...settings,
      concurrency: settings.concurrency ?? DEFAULT_CONCURRENCY,
      providerLimit: () => Infinity,
    };
    const waiting = [...unread];
    await runPool(
      () => waiting.shift(),
      (entry) => read(entry).catch((error: unknown) => control.abort(messageOf(error))),
      limits,
      context,
    );
    const complete = entries.every(({ reading }) => reading !== null);
    const result: Review = {
      runId: summary.runId,
      labelledBy: grader.name,
      complete,
      stopped: complete || control.stopReason === null ? null : context.redactor.text(control.stopReason),
      usage: sumUsage(usages),
      reused: entries.length - unread.length,
      episodes: entries,
    };
    return { review: result, report: await writeReport(run, summary) };
  } finally {
    unlock();
    await models.close();
  }
}
