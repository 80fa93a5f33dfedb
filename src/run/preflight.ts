import { errorText, type Refusal } from '../model/attempt.js';
import { isFatal, refusalText } from '../model/refusal-classifier.js';
import type { SuitePrompt } from '../model/opening-check.js';
import type { ProviderModel } from '../model/provider-model.js';
import type { Usage } from '../records/episode.js';
import { sumUsage } from '../records/usage.js';
import { UsageError } from '../util/errors.js';
import { agentModels } from './model-terms.js';
import type { Cell, RunContext, RunModels } from './setup.js';

/** A wait that the user would otherwise sit through in silence. */
const NOTICE_MS = 1000;

function unusableModelError(
  { name, spec: { where }, endpoint }: ProviderModel,
  refusal: Refusal,
): UsageError {
  const advice = `Check ${where.model}, ${where.args}, ${where.api} and ${where.baseUrl} (which usually ends in /v1).`;
  return new UsageError(`Cannot use ${name} at ${endpoint.baseUrl}: ${errorText(refusal)}. ${advice}`);
}

function toolsRefusedText({ name, spec: { where }, endpoint }: ProviderModel, refusal: Refusal): string {
  const advice =
    refusal.cause === 'overflow'
      ? `Give the model a longer context, or change ${where.model}.`
      : refusal.cause === 'over_tier'
        ? `Have the provider raise the limit, or change ${where.model}.`
        : `Turn on tool calling at the server, or change ${where.model}, ${where.args} or ${where.api}.`;
  return `${name} at ${endpoint.baseUrl} cannot work with this suite's policy and tools. ${refusalText(refusal)}. ${advice}`;
}

async function checkModel(
  model: ProviderModel,
  { suite, needsTools }: { suite: SuitePrompt | null; needsTools: boolean },
  { control, reporter }: RunContext,
): Promise<void> {
  const { baseUrl } = model.endpoint;
  const delayed = (ms: number): void => {
    if (ms >= NOTICE_MS) reporter.notice(`The provider at ${baseUrl} failed. Trying again.`);
  };
  const { tools, plain } = await model.check(suite, {
    over: control.signal,
    abandoned: control.signal,
    delayed,
  });
  if (plain.failure)
    return control.abort(
      `The provider at ${baseUrl} did not answer for ${model.name} (${plain.failure.message})`,
    );
  const refusal =
    plain.refusal ?? (needsTools && tools?.refusal?.cause === 'over_tier' ? tools.refusal : null);
  if (refusal) {
    if (refusal.cause === 'entitlement' || refusal.cause === 'over_tier')
      model.barrier = model.stopText(refusal);
    else if (!isFatal(refusal)) throw unusableModelError(model, refusal);
    return control.abort(model.stopText(refusal));
  }
  if (tools?.failure && needsTools)
    return control.abort(
      `The provider at ${baseUrl} failed on tools for ${model.name} (${tools.failure.message})`,
    );
  if (!tools?.refusal || tools.refusal.cause === 'garbled') return;
  if (needsTools) throw new UsageError(toolsRefusedText(model, tools.refusal));
  reporter.notice(`${toolsRefusedText(model, tools.refusal)} Only a loop that sends no tools can finish.`);
}

/**
 * The opening check of each model, once per process. A wrong model or setting throws. A refused key or an
 * outage stops the run instead, so that it can be resumed.
 */
export async function preflight(
  { models, suite, cells }: { models: RunModels; suite: SuitePrompt; cells: readonly Cell[] },
  context: RunContext,
): Promise<Usage[]> {
  const { control } = context;
  const needsTools = cells.some(({ harness }) => harness.sendsTools);
  const usages: Usage[] = [];
  for (const model of models.live.filter(({ checked }) => !checked)) {
    if (control.stopReason !== null) break;
    const isRuns = models.agents.includes(model);
    const prompt = isRuns || agentModels(cells).includes(model) ? suite : null;
    await checkModel(model, { suite: prompt, needsTools: needsTools && isRuns }, context);
    const usage = model.takeCheckUsage();
    if (usage) usages.push(usage);
    // Only an answer shows whether the provider says what it bills.
    if (control.budgetUsd !== null && usage?.tokens?.input && usage.costUsd === null) {
      const advice = `Add ${model.spec.where.price}.`;
      throw new UsageError(
        `--max-cost needs the price of ${model.name}, which is neither billed nor listed. ${advice}`,
      );
    }
  }
  return usages;
}

export function preflightTotal(earlier: Usage | undefined, usages: readonly Usage[]): Usage | undefined {
  return usages.length === 0 ? earlier : sumUsage(earlier ? [earlier, ...usages] : usages);
}
