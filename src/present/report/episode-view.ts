/** Each planned episode as the report shows it, read one at a time. */
import { groupBy } from '../../util/group.js';
import { departureOf } from '../../analysis/departure.js';
import type { ArgumentDifference } from '../../analysis/nearest.js';
import { type EpisodeScore, scoreEpisode } from '../../analysis/score.js';
import { counted } from '../../util/text.js';
import { isBlind } from '../../records/conduct.js';
import type { Episode } from '../../records/episode.js';
import { cellPlans } from '../../records/manifest.js';
import type { EpisodeSummary, Summary } from '../../records/summary.js';
import type { Task } from '../../records/task.js';
import type { EpisodeReview } from '../../records/review.js';
import { loadReviews } from '../../store/reviews.js';
import { digestOf } from '../../util/json.js';
import { remarksOfReview } from '../views/review-text.js';
import { episodeOf, type Run, type Slot } from '../../store/runs.js';
import { dollars, fraction, joined, mebibytes } from '../../util/format.js';
import { uncheckedText } from '../views/conduct-text.js';
import { modelText } from '../views/heading.js';
import { CAUSE_WORDS } from '../views/misses.js';
import { bounded, type PlacedRemark, scoredCalls, stepsOf } from './steps.js';
import { departureView } from './departure-view.js';
import { rejectionViews, requestViews } from './traffic-view.js';
import {
  type ActionView,
  anchorOf,
  type DifferenceView,
  type PageEpisode,
  type MemoryCurve,
  type EpisodeStatus,
  type Step,
} from './view.js';

export function statusOf({ passed, lost, reward }: EpisodeSummary): EpisodeStatus {
  return passed ? 'passed' : lost ? 'lost' : reward === null ? 'ungraded' : 'failed';
}

function differenceView({
  path,
  expected,
  actual,
}: Partial<ArgumentDifference> & { path: string }): DifferenceView {
  const shown = (value: unknown): string | null =>
    value === undefined ? null : bounded(JSON.stringify(value), 2000);
  return { path, expected: shown(expected), actual: shown(actual) };
}

/** `decision` is a number from 1. A right decision is no place to send a reader first, when a wrong one is marked. */
function mistakeBehind(decision: number, steps: readonly Step[]): number | null {
  const wrong = steps.flatMap((step) => (step.kind === 'choice' && step.wrong ? step.number : []));
  return wrong.findLast((number) => number <= decision) ?? wrong[0] ?? null;
}

function actionViews(
  { expected }: Task,
  score: EpisodeScore | null,
  steps: readonly Step[],
  ran: boolean,
): ActionView[] {
  const calls = scoredCalls(steps);
  return expected.map(({ name, arguments: args, by }, index) => {
    const miss = score?.missed.find((missed) => missed.index === index);
    const { cause, decision = null, detour } = miss?.diagnosis ?? {};
    const isMatched = score?.pairing[index] != null;
    const call = calls[(miss?.nearest ? score?.calls.indexOf(miss.nearest) : score?.pairing[index]) ?? -1];
    return {
      name,
      arguments: bounded(JSON.stringify(args)),
      by,
      matched: isMatched || (ran && score?.matched !== null ? false : null),
      differences: (miss?.differences ?? []).map(differenceView),
      cause: cause ? CAUSE_WORDS[cause] : null,
      decision: decision === null ? null : decision + 1,
      mistake: decision === null ? null : mistakeBehind((detour ?? decision) + 1, steps),
      call: call ? anchorOf(call) : null,
    };
  });
}

function factsOf(figures: EpisodeSummary): string[] {
  const { ending, reward, regradedReward, toolCalls, repeats, turns, peakRssMiB, requests, costUsd } =
    figures;
  return [
    figures.expected !== null && `${fraction(figures)} actions`,
    toolCalls === null ? 'transcript not recorded in full' : counted(toolCalls, 'call'),
    repeats !== null && repeats > 0 && counted(repeats, 'repeat'),
    turns !== null && counted(turns, 'turn'),
    peakRssMiB !== null && `${mebibytes(peakRssMiB)} MiB`,
    figures.agentRssMiB != null && `${mebibytes(figures.agentRssMiB)} MiB without its commands`,
    requests !== null && counted(requests, 'request'),
    costUsd !== null && costUsd > 0 && dollars(costUsd),
    reward !== null && `reward ${reward}`,
    regradedReward != null && `regraded ${regradedReward}`,
    `ending ${ending}`,
  ].filter((fact) => fact !== false);
}

function notesOf({ detail, grade, divergence, earlier, reused, traffic }: Episode): string[] {
  const checks = (grade?.checks ?? []).flatMap(({ name, ok, detail: why }) =>
    ok ? [] : [`${name} check ${ok === null ? 'not made' : 'failed'}${why ? `: ${why}` : ''}`],
  );
  const attempts = earlier.map(({ ending }) => `An earlier attempt ended in ${ending}.`);
  const answered = reused && Object.values(reused).reduce((sum, { requests }) => sum + (requests ?? 0), 0);
  const reuse = answered
    ? `Reused: ${answered} of its ${traffic.length} model answers came from a recording.`
    : [];
  return [detail ?? [], reuse, checks, divergence ?? [], attempts].flat().map((note) => bounded(note, 3000));
}

function uncheckedNotes({ unchecked = [] }: EpisodeSummary): string[] {
  return [...groupBy(unchecked.filter(isBlind), uncheckedText)].map(
    ([reason, checks]) =>
      `${joined(checks.map(({ code }) => code))} ${checks.length > 1 ? 'were' : 'was'} not checked, as ${reason}.`,
  );
}

function violationRemarks({ violations = [] }: EpisodeSummary): PlacedRemark[] {
  return violations.map(({ code, call, turn, message }) => ({ label: code, call, turn, text: message }));
}

/** Each model's latest reading of this very transcript. */
function reviewRemarks(reviews: readonly EpisodeReview[], { transcript }: Episode): PlacedRemark[] {
  const current = reviews.filter(({ transcriptHash }) => transcriptHash === digestOf(transcript));
  return [...new Map(current.map(({ labelledBy, reading }) => [labelledBy, reading!]))].flatMap(
    ([model, reading]) =>
      remarksOfReview(reading).map(({ kind, turn, text }) => ({
        label: `${kind}, says the model ${model}`,
        call: null,
        turn,
        text,
      })),
  );
}

export function curveOf(episode: Episode | null): MemoryCurve {
  return (episode?.memory?.samples ?? []).map(([ms, mib]) => [
    Math.round(ms) / 1000,
    Math.floor(mib * 10) / 10,
  ]);
}

/** Gives a function from a planned episode to its view. An episode that never ran still shows its task. */
export function episodeViewer(run: Run, summary: Summary): (slot: Slot) => PageEpisode {
  const plans = cellPlans(run.manifest);
  const tasks = plans.map((plan) => new Map(plan.tasks.map((task) => [task.id, task])));
  const figuresByTask = summary.cells.map(({ episodes }) => groupBy(episodes, ({ task }) => task));
  const findings = groupBy(summary.findings, ({ harness, model, task }) =>
    JSON.stringify([harness, model, task]),
  );
  const reviewsOf = loadReviews(run.dir);
  return (slot) => {
    const { label, harness, model, builtInModel } = summary.cells[slot.cell]!;
    const task = tasks[slot.cell]!.get(slot.task)!;
    const figures = figuresByTask[slot.cell]!.get(slot.task)![slot.trial]!;
    const episode = episodeOf(run, slot);
    const ran = figures.ending !== 'not_run';
    const { rules } = plans[slot.cell]!;
    const score = episode && scoreEpisode(episode, task, rules);
    const remarks = episode ? [...violationRemarks(figures), ...reviewRemarks(reviewsOf(slot), episode)] : [];
    const steps = episode && score ? stepsOf(episode, score, remarks, !task.outcomeOnly) : [];
    const found = findings.get(JSON.stringify([harness, model, slot.task])) ?? [];
    return {
      label,
      model: modelText({ model, builtInModel }),
      trial: slot.trial,
      scenario: task.scenario,
      outcome: statusOf(figures),
      ran,
      facts: ran || figures.turns ? factsOf(figures) : [`ending ${figures.ending}`],
      notes: [
        ...(episode ? notesOf(episode) : ['This episode was planned, but there is no record of it.']),
        ...(ran ? uncheckedNotes(figures) : []),
        // A task has one finding of each code, which speaks of the trial that shows it best.
        ...found.map(({ message, trial = slot.trial }) =>
          trial === slot.trial ? message : `In trial ${trial}: ${message}`,
        ),
      ],
      actions: actionViews(task, score, steps, ran),
      stateDiff: episode?.grade?.stateDiff?.map(differenceView) ?? null,
      workspace: task.outcomeOnly
        ? { changes: episode?.changes ?? null, testLog: episode?.testLog ?? null }
        : null,
      steps,
      departure: departureView(
        ran && !task.outcomeOnly && episode && score ? departureOf(episode, task, score, rules) : undefined,
        steps,
      ),
      requests: requestViews(episode?.traffic ?? [], steps),
      rejections: rejectionViews(episode?.rejections ?? [], steps),
      memory: curveOf(episode),
      output: Object.entries(episode?.output ?? {}).flatMap(([stream, text]) =>
        text.trim() ? [{ stream, text }] : [],
      ),
    };
  };
}
