/** One harness with one model: the figures of its row (docs/results.md). */
import { type Caller, isOutsideFault, type Spend, type Usage, isPass } from '../records/episode.js';
import type { CellPlan } from '../records/manifest.js';
import type { CellSummary, EpisodeSummary } from '../records/summary.js';
import { suiteIdOf, type Task } from '../records/task.js';
import { sum } from './stats/basics.js';
import { passInterval, passK, wilson } from './stats/rates.js';
import { meanSeconds } from './time.js';
import { conductOf, isBuiltInsConduct } from './conduct/totals.js';
import { calibrationOf } from './calibration.js';
import type { Digest } from './digest.js';
import { groupBy } from '../util/group.js';
import { cellPrompt } from './prompt.js';
import { isHardlyAnswered } from './refusals.js';
import { expectedWrites } from './score.js';
import { addKnown, NOTHING_SPENT, totalSpend } from '../records/usage.js';
import { actionsOf, isUngraded, knownTotal, pairTasks, spanUnknown, tallyByTask, totalOf } from './tally.js';

/** `null` when that cannot be worked out for some task. */
function idleShare(tasks: readonly Task[]): number | null {
  if (tasks.length === 0 || tasks.some(({ passesIdle }) => passesIdle === null)) return null;
  return totalOf(tasks, ({ passesIdle }) => passesIdle === true) / tasks.length;
}

function labelOf(cell: CellPlan, cells: readonly CellPlan[]): string {
  const namesakes = cells.filter(({ harness }) => harness === cell.harness);
  if (namesakes.length === 1) return cell.harness;
  const twins = namesakes.filter(({ model }) => model === cell.model);
  return `${cell.harness} (${cell.model})${twins.length > 1 ? ` #${twins.indexOf(cell) + 1}` : ''}`;
}

/** A lost episode may end before its first sample. Any other gap leaves the peak unknown. */
export function peakOf(
  episodes: readonly EpisodeSummary[],
  figure: `${'peak' | 'agent'}${'Rss' | 'Pss'}MiB`,
): number | null {
  // With no model request, the whole tree stands for the agent.
  const whole = figure.endsWith('RssMiB') ? 'peakRssMiB' : 'peakPssMiB';
  const peakIn = (episode: EpisodeSummary): number | null => episode[figure] ?? episode[whole] ?? null;
  if (episodes.some((episode) => peakIn(episode) === null && !episode.lost)) return null;
  const peaks = episodes.flatMap((episode) => peakIn(episode) ?? []);
  return peaks.length === 0 ? null : peaks.reduce((a, b) => Math.max(a, b));
}

function choicesOf(digests: readonly Digest[]): CellSummary['choices'] {
  const used = (method: keyof Digest['methods']): number => totalOf(digests, (d) => d.methods[method] ?? 0);
  if (digests.every(({ methods }) => Object.keys(methods).length === 0)) return null;
  const causes = { never_offered: 0, not_chosen: 0, not_executed: 0 };
  for (const { summary, methods } of digests) {
    // An episode that ended before its first question offered nothing.
    const silent = Object.keys(methods).length === 0 && !isOutsideFault(summary.ending);
    for (const miss of summary.missed ?? []) {
      if (silent) miss.cause = 'never_offered';
      if (miss.cause) causes[miss.cause]++;
    }
  }
  const [logprobs, label, unparsed] = [used('logprobs'), used('label'), used('unparsed')];
  const calibration = calibrationOf(digests.flatMap(({ marked }) => marked));
  return {
    methods: { logprobs, label, unparsed, 'built-in': used('built-in') },
    causes,
    ...(calibration.length > 0 && { calibration }),
  };
}

function familiesOf(tasks: readonly Task[], episodes: readonly EpisodeSummary[]): CellSummary['families'] {
  if (tasks.every(({ family }) => family === null)) return [];
  const familyOf = new Map(tasks.map(({ id, family }) => [id, family]));
  return [...groupBy(episodes, ({ task }) => familyOf.get(task) ?? '(none)')]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([family, members]) => ({
      family,
      planned: members.length,
      passed: totalOf(members, ({ passed }) => passed),
      ...(members.some(isUngraded) && { ungraded: totalOf(members, isUngraded) }),
      actions: actionsOf(members),
    }));
}

/** `null` when no episode was regraded, or one has no result. */
function regradedPasses(digests: readonly Digest[]): number | null {
  const episodes = digests.map(({ summary }) => summary);
  if (episodes.every(({ toolMismatches }) => toolMismatches == null)) return null;
  if (digests.some(({ signals }) => signals.regrade_unknown)) return null;
  return totalOf(episodes, ({ regradedReward = null, lost }) => !lost && isPass(regradedReward));
}

function byCaller(spend: Spend): Pick<CellSummary, 'requests' | 'tokens' | 'costUsd'> {
  const spent = <K extends keyof Usage>(key: K): Record<Caller, Usage[K]> => ({
    agent: spend.agent[key],
    user: spend.user[key],
    grader: spend.grader[key],
  });
  return { requests: spent('requests'), tokens: spent('tokens'), costUsd: spent('costUsd') };
}

/** What an episode lost of its spend, as in a missing file, leaves every model's unknown. */
function byModel(names: readonly string[], whole: Usage): CellSummary['byModel'] {
  const parts = names.map((name) => {
    const { requests, tokens, costUsd } =
      whole.requests === null ? whole : (whole.byModel?.[name] ?? NOTHING_SPENT.agent);
    return [name, { requests, tokens, costUsd }] as const;
  });
  return Object.fromEntries(parts);
}

function reusedOf(digests: readonly Digest[]): Pick<CellSummary, 'reused'> {
  const saved = digests.flatMap(({ reused }) => reused ?? []);
  if (saved.length === 0) return {};
  const isWhole = ({ reused, spend }: Digest): boolean =>
    reused !== undefined && Object.values(spend).every(({ requests }) => requests === 0);
  return { reused: { episodes: totalOf(digests, isWhole), ...byCaller(totalSpend(saved)) } };
}

/** `digests` has every planned episode of the cell, by task and then trial, and `again` those of its second look. */
export function summarizeCell(
  cell: CellPlan,
  cells: readonly CellPlan[],
  digests: readonly Digest[],
  again: readonly Digest[] = [],
): CellSummary {
  const { writeTools } = cell.rules;
  const { tasks, trials, harness, model, role, builtInModel, fingerprint, fingerprintParts } = cell;
  const episodes = digests.map(({ summary }) => summary);
  const sample = { counts: [...tallyByTask(episodes).values()].map(({ passes }) => passes), trials };
  const passed = totalOf(episodes, (episode) => episode.passed);
  const pass1 = episodes.length === 0 ? 0 : passed / episodes.length;
  // A task that a gate plays again is still one task, and narrows no interval.
  const distinct = new Set(tasks.map(suiteIdOf)).size;
  const interval = spanUnknown(episodes, (counts) =>
    distinct < tasks.length
      ? wilson(sum(counts) / episodes.length, distinct)
      : passInterval({ counts, trials }),
  );
  const ungraded = totalOf(episodes, isUngraded);
  const hardlyAnswered = isHardlyAnswered(digests.map(({ refusals }) => refusals));
  const complete = !hardlyAnswered && !episodes.some(({ ending }) => isOutsideFault(ending));
  const spend = totalSpend([...digests, ...again].map((digest) => digest.spend));
  const { requests } = byCaller(spend);
  const choices = choicesOf(digests);
  const prompt = cellPrompt(
    digests.map((digest) => digest.prompt),
    spend.agent.tokens,
  );
  const replaced = totalOf(episodes, (episode) => episode.replaced?.length ?? 0);
  const ran = episodes.filter(({ ending }) => !isOutsideFault(ending));
  return {
    harness,
    model,
    label: labelOf(cell, cells),
    role,
    builtInModel,
    fingerprint,
    fingerprintParts,
    share: cell.share,
    version: cell.version,
    models: cell.models,
    trials,
    planned: episodes.length,
    passed,
    ...conductOf(episodes, isBuiltInsConduct({ builtInModel, choices, requests, prompt })),
    lost: totalOf(episodes, ({ lost }) => lost),
    ...(ungraded > 0 && { ungraded }),
    ...(replaced > 0 && { replaced }),
    complete,
    pass1,
    pass1Interval: complete ? interval : null,
    passK: [pass1, ...passK(sample).slice(1)],
    actions: actionsOf(episodes),
    writes: tasks.some(({ outcomeOnly }) => outcomeOnly)
      ? null
      : {
          matched: digests.map(({ matchedWrites }) => matchedWrites).reduce(addKnown, writeTools && 0),
          expected: writeTools && expectedWrites(tasks, writeTools) * trials,
          unexpected: episodes
            .map(({ unexpectedWrites }) => unexpectedWrites)
            .reduce(addKnown, writeTools && 0),
        },
    toolCalls: knownTotal(episodes, 'toolCalls'),
    repeats: knownTotal(episodes, 'repeats'),
    turns: knownTotal(episodes, 'turns'),
    peakRssMiB: peakOf(episodes, 'peakRssMiB'),
    peakPssMiB: peakOf(episodes, 'peakPssMiB'),
    ...(episodes.some(({ agentRssMiB }) => agentRssMiB !== undefined) && {
      agentRssMiB: peakOf(episodes, 'agentRssMiB'),
      agentPssMiB: peakOf(episodes, 'agentPssMiB'),
    }),
    loopCostUsd: digests.map(({ figures }) => figures.cost).reduce(addKnown, 0),
    ...byCaller(spend),
    ...(cell.models && { byModel: byModel([model, ...Object.values(cell.models)], spend.agent) }),
    ...reusedOf(digests),
    prompt,
    secondsPerEpisode: meanSeconds(ran.flatMap(({ seconds }) => seconds ?? [])),
    unansweredRequests: totalOf(Object.values(spend), ({ unanswered = 0 }) => unanswered),
    refusedRequests: episodes.map(({ refusedRequests }) => refusedRequests).reduce(addKnown, 0),
    hardlyAnswered,
    costSource: {
      agent: spend.agent.costSource ?? null,
      user: spend.user.costSource ?? null,
      grader: spend.grader.costSource ?? null,
    },
    doNothingFloor: idleShare(tasks),
    choices,
    families: familiesOf(tasks, episodes),
    ...cell.source,
    regradedPassed: regradedPasses(digests),
    episodes,
    ...(again.length > 0 && { secondLook: again.map(({ summary }) => summary) }),
  };
}

export type CellIdentity = Pick<CellSummary, 'harness' | 'model' | 'role'>;

/** It competes: it neither does nothing nor plays the tasks' own solutions. */
export const isLoop = ({ role }: Pick<CellSummary, 'role'>): boolean =>
  role === 'reference' || role === 'candidate';

/** The reference that ran with the cell's model. */
export function referenceFor<T extends CellIdentity>(cell: T, cells: readonly T[]): T | undefined {
  return cells.find((other) => other !== cell && other.role === 'reference' && other.model === cell.model);
}

/** What a baseline passed of the cell's own tasks. `null` when none ran them all to a reward. */
export function measuredFloor(cell: CellSummary, cells: readonly CellSummary[]): number | null {
  const isMeasure = ({ role, episodes }: CellSummary): boolean =>
    role === 'baseline' &&
    episodes.every(({ reward }) => reward !== null) &&
    pairTasks(episodes, cell.episodes).sameTasks;
  return cells.find(isMeasure)?.pass1 ?? null;
}

/** `noop` asks no model, so any of its cells will do. */
export function baselineFor<T extends CellIdentity>(cell: T, cells: readonly T[]): T | undefined {
  const baselines = cells.filter((other) => other !== cell && other.role === 'baseline');
  return baselines.find(({ model }) => model === cell.model) ?? baselines[0];
}
