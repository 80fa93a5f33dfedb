import { UsageError } from '../util/errors.js';
import { Meter } from '../model/meter.js';
import { sumUsage } from '../records/usage.js';
import type { Usage } from '../records/episode.js';
import type { RunContext, RunModels } from './setup.js';

/** A wait that the user would otherwise sit through in silence. */
const NOTICE_MS = 1000;

/**
 * Checks the key and each model with one cheap request, once per process. A wrong model or setting throws.
 * A refused key or an outage stops the run instead, so that it can be resumed.
 */
export async function preflight(
  { live }: RunModels,
  { control, redactor, reporter }: RunContext,
): Promise<Usage[]> {
  const usages: Usage[] = [];
  for (const model of live.filter(({ checked }) => !checked)) {
    if (control.stopReason !== null) break;
    const { baseUrl } = model.endpoint;
    const meter = new Meter(model.price);
    const { signal } = control;
    const delayed = (ms: number): void => {
      if (ms >= NOTICE_MS) reporter.notice(`The provider at ${baseUrl} failed. Trying again.`);
    };
    const { failure } = await model.check({ meter, over: signal, abandoned: signal, delayed });
    usages.push(meter.usage());
    if (failure?.fault === 'request' || failure?.code === 'model') {
      const advice = 'Check --model, --model-args and --base-url (which usually ends in /v1).';
      throw new UsageError(
        redactor.text(`Cannot use ${model.name} at ${baseUrl}: ${failure.message}. ${advice}`),
      );
    }
    if (failure)
      control.abort(`The provider at ${baseUrl} did not answer for ${model.name} (${failure.message})`);
  }
  return usages;
}

export function preflightTotal(earlier: Usage | undefined, usages: readonly Usage[]): Usage | undefined {
  return usages.length === 0 ? earlier : sumUsage(earlier ? [earlier, ...usages] : usages);
}
