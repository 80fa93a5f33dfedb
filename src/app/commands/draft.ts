/** `twoloop tasks --from RUN --task ID`. */
import { type TaskDraft, draftTask } from '../../../adapters/custom/draft.js';
import { isPass } from '../../records/episode.js';
import { cellPlans } from '../../records/manifest.js';
import { findRun, loadEpisode, slotsOf } from '../../store/runs.js';
import { UsageError } from '../../util/errors.js';
import { chooseName, pickCells, pickNames } from '../select-cells.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

export interface DraftOptions extends SettingOptions {
  from?: string;
  task?: string;
  trial?: string;
}

/** Of the episodes that the flags leave, it takes the first that failed, and `noop`'s last of all. */
export async function draft({
  from,
  task,
  trial,
  harness = [],
  model = [],
  ...options
}: DraftOptions): Promise<TaskDraft> {
  if (from === undefined || task === undefined) {
    throw new UsageError('A draft needs a run and a task, as in: twoloop tasks --from latest --task ID');
  }
  const { dir, manifest } = findRun((await loadSettings(options)).out, from);
  const ids = manifest.tasks.map(({ id }) => id);
  const id = chooseName('task', task, ids);
  if (manifest.tasks.some(({ outcomeOnly }) => outcomeOnly))
    throw new UsageError('A draft is made from a conversation. For a workspace task, copy its folder.');

  const cells = pickCells(manifest.cells, [harness].flat(), [model].flat());
  const slots = [...slotsOf(manifest)].filter((slot) => slot.task === id && cells.includes(slot.cell));
  const trials = pickNames(
    trial === undefined ? [] : [trial],
    slots.map((slot) => String(slot.trial)),
    'trial',
  );
  const plans = cellPlans(manifest);
  const [episode] = slots
    .filter((slot) => trials.includes(String(slot.trial)))
    .flatMap((slot) => loadEpisode(dir, slot) ?? [])
    .filter(({ transcript }) => transcript.length > 0)
    .sort((a, b) => {
      const rank = ({ cell, reward }: typeof a): number =>
        2 * Number(plans[cell]!.role === 'baseline') + Number(isPass(reward));
      return rank(a) - rank(b);
    });
  if (!episode)
    throw new UsageError(`No such episode of task ${id} has a conversation. Choose another task or run.`);

  const plan = plans[episode.cell]!;
  if (plan.rules.writeTools === null) {
    throw new UsageError(
      `Run ${manifest.runId} does not say which tools write. Draft from a run of twoloop compare.`,
    );
  }
  const origin = `run ${manifest.runId}, task ${id}, ${plan.harness} (${plan.model}), trial ${episode.trial}`;
  return draftTask(
    plan.tasks.find((one) => one.id === id)!,
    episode,
    plan.rules.writeTools,
    origin,
  );
}
