/** What a comparison will take, from what earlier ones took. */
import { mean, sum } from '../analysis/stats/basics.js';
import { chanceOfVerdict, type Contest, simulateStopping, tasksToPlan } from '../analysis/stats/power.js';
import { pairTasks, totalOf } from '../analysis/tally.js';
import { costOf } from '../model/meter.js';
import { type Caller, callerSchema, type Tokens } from '../records/episode.js';
import type { Assumptions, Forecast, Outlook } from '../records/forecast.js';
import { changesSince } from './fingerprint.js';
import type { CellSpec, StopRule } from '../records/manifest.js';
import { cellName, type CellSummary, sameCell, type Summary } from '../records/summary.js';
import { addKnown } from '../records/usage.js';
import { UsageError } from '../util/errors.js';
import { dollars, listed } from '../util/format.js';
import { counted } from '../util/text.js';
import { recentSummaries } from './history.js';
import type { Cell, RunContext, RunModels } from './setup.js';

/** Rounded from published runs of tau2-bench's airline tasks. */
export const TYPICAL = {
  seconds: 50,
  builtInSeconds: 0.5,
  tokens: {
    agent: { input: 60_000, output: 1500, cached: 0 },
    user: { input: 7000, output: 250, cached: 0 },
    grader: { input: 5000, output: 250, cached: 0 },
  } satisfies Record<Caller, Tokens>,
};

/** Two loops that each pass about 65% of tasks of mixed difficulty. It weighs as much as `tasks` seen. */
export const PRIOR = { disagreement: 0.35, luck: 0.5, tasks: 10 };

/** Recent runs of the same suite and user. What a recording answered took neither time nor money. */
export function comparableRuns(out: string, suite: { name: string }, { user }: RunModels): Summary[] {
  return recentSummaries(out)
    .filter(({ replayOf, reuseOf, kind }) => replayOf === null && reuseOf === null && kind !== 'audit')
    .filter((run) => run.suite === suite.name && (user ? run.user.model === user.name : run.user.builtIn));
}

function finishedCell(run: Summary, spec: CellSpec): CellSummary | undefined {
  return run.cells.filter(({ complete }) => complete).find(sameCell(spec));
}

/** For each task that both ran: the chance that two episodes differ, and the part that trials show to be luck. */
function disagreementsIn(run: Summary, specs: readonly CellSpec[]): { all: number; luck: number | null }[] {
  const [a, b] = specs.map((spec) => finishedCell(run, spec));
  if (!a || !b) return [];
  const { trials } = a;
  return pairTasks(a.episodes, b.episodes).pairs.map(([ours, theirs]) => {
    const [x, y] = [ours.passes / trials, theirs.passes / trials];
    const luck = trials === 1 ? null : ((x * (1 - x) + y * (1 - y)) * trials) / (trials - 1);
    return { all: x * (1 - y) + y * (1 - x), luck };
  });
}

function assumePair([a, b]: [CellSpec, CellSpec], earlier: Summary[]): Assumptions['pair'] {
  const seen = earlier.flatMap((run) => disagreementsIn(run, [a, b]));
  const repeated = seen.filter(({ luck }) => luck !== null);
  const prior = PRIOR.disagreement * PRIOR.tasks;
  const withPrior = (tasks: typeof seen): number => prior + totalOf(tasks, ({ all }) => all);
  const lucky = prior * PRIOR.luck + totalOf(repeated, ({ luck }) => luck!);
  return {
    a: cellName(a),
    b: cellName(b),
    disagreement: withPrior(seen) / (PRIOR.tasks + seen.length),
    luck: Math.min(1, lucky / withPrior(repeated)),
    tasks: seen.length,
  };
}

/** Earlier tokens at today's price where both are known, and else what was paid then. */
function costPerEpisode({ models }: Cell, caller: Caller, samples: readonly CellSummary[]): number | null {
  const model = models[caller];
  // Only an earlier run shows how a loop divides its work between models.
  const isMixed = caller === 'agent' && models.second !== undefined;
  if (!model || (model.builtIn && !isMixed)) return 0;
  const known = samples.flatMap(({ tokens: { [caller]: tokens }, costUsd, planned, secondLook = [] }) => {
    const cost =
      tokens && model.price && !isMixed
        ? costOf({ ...tokens, cached: tokens.cached ?? 0 }, model.price)
        : costUsd[caller];
    return cost === null ? [] : { cost, played: planned + secondLook.length };
  });
  if (known.length === 0 && isMixed) return null;
  if (known.length === 0)
    return model.price
      ? costOf(TYPICAL.tokens[caller], model.price)
      : (model.priceList?.(TYPICAL.tokens[caller]) ?? null);
  return totalOf(known, ({ cost }) => cost) / totalOf(known, ({ played }) => played);
}

/** From runs of the very same cell if there are any, and else of its earlier versions. */
function assumeCell(cell: Cell, earlier: Summary[]): Assumptions['cells'][number] {
  const { spec, models } = cell;
  const versions = earlier.flatMap((run) => finishedCell(run, spec) ?? []);
  const same = versions.filter(({ fingerprintParts }) => changesSince(fingerprintParts, cell) === '');
  const samples = same.length > 0 ? same : versions;
  const times = samples.flatMap(({ episodes }) => episodes.flatMap(({ seconds }) => seconds?.total ?? []));
  const typicalSeconds = spec.builtInModel && !models.user ? TYPICAL.builtInSeconds : TYPICAL.seconds;
  const callers = callerSchema.options.filter((caller) => caller !== 'agent' || spec.role !== 'baseline');
  return {
    label: cellName(spec),
    costUsd: callers.map((caller) => costPerEpisode(cell, caller, samples)).reduce(addKnown),
    seconds: times.length > 0 ? mean(times) : typicalSeconds,
    episodes: totalOf(samples, ({ planned }) => planned),
    basis: samples.length > 0 ? 'earlier' : 'typical',
  };
}

interface Question extends Pick<Assumptions, 'trials' | 'concurrency'>, Pick<StopRule, 'pairs' | 'margin'> {
  detect: number;
  cells: readonly Cell[];
  selected: { set: string; tasks: number; untilDecided: boolean };
}

type Outlooks = Outlook & Pick<Forecast, 'untilDecided' | 'ifEqual' | 'selected' | 'assumptions'>;

export function forecast(question: Question, earlier: Summary[]): Outlooks {
  const { detect, margin, trials, concurrency, selected } = question;
  const specs = question.cells.map(({ spec }) => spec);
  const contestOf = ({ disagreement, luck }: Assumptions['pair']): Contest => ({
    gap: detect,
    disagreement,
    luck,
    trials,
  });
  const pair = question.pairs
    .map(([a, b]) => assumePair([specs[a]!, specs[b]!], earlier))
    .reduce((x, y) => (tasksToPlan(contestOf(y), false) > tasksToPlan(contestOf(x), false) ? y : x));
  const contest = contestOf(pair);
  const cells = question.cells.map((cell) => assumeCell(cell, earlier));

  const roundUsd = cells.map(({ costUsd }) => costUsd).reduce(addKnown);
  const roundSeconds = sum(cells.map(({ seconds }) => seconds));
  const outlook = (plannedTasks: number, tasks: number, chance: number): Outlook => {
    const episodes = tasks * trials * cells.length;
    const costUsd = roundUsd && roundUsd * tasks * trials;
    const minutes = (roundSeconds * tasks * trials) / Math.min(concurrency, episodes) / 60;
    return { plannedTasks, tasks, episodes, costUsd, minutes, chance };
  };
  const whole = (tasks: number): Outlook => outlook(tasks, tasks, chanceOfVerdict(contest, tasks));
  const stopping = (planned: number, gap = detect): Outlook => {
    const { meanTasks, chance } = simulateStopping({ ...contest, gap }, planned, margin);
    return outlook(planned, Math.round(meanTasks), chance);
  };
  const longer = tasksToPlan(contest, true);
  return {
    ...whole(tasksToPlan(contest, false)),
    untilDecided: stopping(longer),
    ifEqual: margin === null ? null : stopping(longer, 0),
    selected: { ...selected, ...(selected.untilDecided ? stopping : whole)(selected.tasks) },
    assumptions: { pair, cells, trials, concurrency },
  };
}

/** Tells what a wide run should cost. When the budget would stop it half-way, whoever is there is asked first. */
export async function announceEstimate(
  cells: readonly Cell[],
  episodesPerCell: number,
  earlier: Summary[],
  { control, reporter }: RunContext,
): Promise<void> {
  const assumed = cells.map((cell) => assumeCell(cell, earlier));
  const roundUsd = assumed.map(({ costUsd }) => costUsd).reduce(addKnown);
  const costUsd = roundUsd && roundUsd * episodesPerCell;
  const unseen = assumed.filter(({ basis }) => basis === 'typical').map(({ label }) => label);
  const figure = costUsd === null ? 'cost unknown (no price)' : `about ${dollars(costUsd)}`;
  const basis = unseen.length > 0 ? `with typical figures for ${listed(unseen)}` : 'from earlier runs';
  const text = `Estimate for ${counted(cells.length * episodesPerCell, 'episode')}: ${figure}, ${basis}.`;
  const leftUsd = control.budgetUsd === null ? Infinity : Math.max(0, control.budgetUsd - control.spentUsd);
  if (costUsd === null || costUsd <= leftUsd) return reporter.notice(text);
  reporter.notice(`${text} That is over --max-cost, of which ${dollars(leftUsd)} is left.`);
  if ((await reporter.confirm?.('The run will probably stop incomplete. Start it anyway?')) === false)
    throw new UsageError('The run was not started. Raise --max-cost, or choose fewer tasks or trials.');
}
