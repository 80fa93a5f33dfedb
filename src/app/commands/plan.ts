/** `twoloop plan`: what it takes to detect a difference. It asks no model and stores nothing. */
import type { Forecast } from '../../records/forecast.js';
import { FORMAT_VERSION } from '../../records/format.js';
import { comparableRuns, forecast } from '../../run/forecast.js';
import { resolveFreshSeed } from '../../run/fresh-seed.js';
import { stopRuleFor } from '../../run/plan.js';
import { UsageError } from '../../util/errors.js';
import type { CompareOptions } from '../compare-options.js';
import { type Host, withExperiment } from '../experiment.js';
import { loadSettings } from '../settings/load.js';
import { parseDifference, stoppingOf } from '../stopping-options.js';

export interface PlanOptions extends CompareOptions {
  /** The difference in pass^1 that the run should find. */
  detect?: number | string;
}

const MIN_DETECT = 0.01;

export async function plan(options: PlanOptions, host: Host): Promise<Forecast> {
  const settings = await loadSettings(options);
  const stopping = stoppingOf(options);
  const margin = stopping?.margin ?? null;
  const detect = parseDifference('--detect', options.detect ?? 0.1);
  if (detect < MIN_DETECT)
    throw new UsageError(`--detect must be at least ${MIN_DETECT}, which already takes thousands of tasks.`);
  if (margin !== null && detect < margin)
    throw new UsageError(
      `--margin ${margin} calls a difference of ${detect} equivalent. Raise --detect to it.`,
    );
  for (const flag of ['resume', 'replay', 'reuse', 'shard'] as const) {
    if (options[flag] !== undefined)
      host.notice(`--${flag} is left out of account: these figures are of a whole new run.`);
  }

  return withExperiment(
    settings,
    { ...host, offline: true },
    async ({ suite, cells, models, settings: { concurrency } }) => {
      const specs = cells.map(({ spec }) => spec);
      const { tasks } = await suite.select(resolveFreshSeed(settings.tasks, settings.out));
      const selected = { set: settings.tasks, tasks: tasks.length, untilDecided: stopping !== undefined };
      const outlooks = forecast(
        { ...settings, ...stopRuleFor(specs, margin), concurrency, detect, cells, selected },
        comparableRuns(settings.out, suite, models),
      );
      const { costUsd } = outlooks.selected;
      return {
        formatVersion: FORMAT_VERSION,
        suite: suite.name,
        builtInModel: specs.some(({ builtInModel }) => builtInModel),
        detect,
        margin,
        ...outlooks,
        overBudget: costUsd === null || settings.maxCost === undefined ? null : costUsd > settings.maxCost,
      };
    },
  );
}
