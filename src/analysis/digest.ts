/** The figures kept from each episode while a run is summarized, so that transcripts need not stay in memory. */
import { clip } from '../util/text.js';
import {
  type Decision,
  type Episode,
  isHarnessFault,
  isLostEpisode,
  type Spend,
} from '../records/episode.js';
import type { CellPlan } from '../records/manifest.js';
import type { EpisodeSummary, Metric, Miss } from '../records/summary.js';
import { scoringHash, type Task } from '../records/task.js';
import { type MarkedDecision, markDecisions } from './calibration.js';
import { checkConduct } from './conduct/conduct.js';
import { callText, differenceText } from './nearest.js';
import { type EpisodePrompt, episodePrompt, totalChars } from './prompt.js';
import { type Refusals, refusalsOf } from './refusals.js';
import { anchorOfCall, type EpisodeScore, expectedWrites, type MissedAction, scoreEpisode } from './score.js';
import { type Signals, signalsOf } from './signals.js';
import { secondsOf } from './time.js';
import { totalSpend } from '../records/usage.js';

const STDERR_LINES = 20;
const STDERR_CHARACTERS = 2000;
const MAX_DIFFERENCES = 5;

export interface Digest {
  summary: EpisodeSummary;
  matchedWrites: number | null;
  expectedWrites: number | null;
  /** Its task's. */
  passesIdle: boolean | null;
  /** Earlier attempts included. */
  spend: Spend;
  /** What `--reuse` saved. */
  reused: Spend | undefined;
  /** What a comparison judges. */
  figures: Record<Metric, number | null>;
  prompt: EpisodePrompt | null;
  signals: Signals;
  refusals: Refusals;
  /** The models that answered its traffic. `null` is unknown. */
  served: Episode['served'] | null;
  replaced: Episode['replaced'];
  /** How many decisions each method made. */
  methods: Partial<Record<Decision['method'], number>>;
  marked: MarkedDecision[];
  /** The harness sent at least one model request through the gateway. `null` is unknown. */
  askedModel: boolean | null;
  /** It ran in a world of its own. */
  isolated: boolean;
}

function missOf(
  { action, nearest, differences, diagnosis }: MissedAction,
  episode: Episode,
  { calls }: EpisodeScore,
): Miss {
  const index = diagnosis?.decision ?? -1;
  const decision = episode.decisions[index];
  const passedOver = decision?.options[diagnosis?.option ?? -1];
  const detour = episode.decisions[diagnosis?.detour ?? -1];
  return {
    action: callText(action),
    nearest: nearest && callText(nearest),
    ...(nearest && { nearestStep: anchorOfCall(nearest, calls) }),
    differences: differences.slice(0, MAX_DIFFERENCES).map(differenceText),
    cause: diagnosis?.cause ?? null,
    decision: !decision
      ? null
      : {
          index,
          question: clip(decision.question, 120),
          chosen: clip(decision.options[decision.choice]?.text ?? '', 120),
          passedOver: passedOver ? clip(passedOver.text, 120) : null,
        },
    ...(detour && {
      detour: { index: diagnosis!.detour!, chosen: clip(detour.options[detour.choice]!.text, 120) },
    }),
  };
}

/** Long lines are cut first: Node prints a whole line of source above a traceback, which may be a bundle. */
function tailOf(stderr: string): string {
  const lines = stderr.trimEnd().split(/\r?\n/).slice(-STDERR_LINES);
  const short = lines.map((line) => (line.length > 300 ? `${line.slice(0, 299)}…` : line));
  return short.join('\n').slice(-STDERR_CHARACTERS).replace(/^\n+/, '');
}

/**
 * What the loop itself takes: an attempt that the provider lost is left out, and a reused answer counts at
 * its price. Its wait is not known.
 */
function figuresOf(episode: Episode, score: EpisodeScore): Digest['figures'] {
  const { spend, reused, durationMs, memory } = episode;
  const { costUsd, tokens } = totalSpend(reused ? [spend, reused] : [spend]).agent;
  return {
    actions: score.matched,
    writes: score.matchedWrites,
    cost: costUsd,
    tokens: tokens && tokens.input + tokens.output,
    turns: episode.partlyRecorded ? null : score.turns,
    seconds: durationMs === null || reused ? null : durationMs / 1000,
    memory: memory?.peakRssMiB ?? null,
  };
}

export function digestEpisode(episode: Episode, task: Task, cell: CellPlan): Digest {
  const { ending, decisions, regraded, reused } = episode;
  const score = scoreEpisode(episode, task, cell.rules);
  const spend = totalSpend([episode.spend, ...episode.earlier.map((attempt) => attempt.spend)]);
  const listsMisses = score.missed.length > 0 && cell.role !== 'baseline' && ending !== 'not_run';
  const stderr = isHarnessFault(ending) ? tailOf(episode.output?.stderr ?? '') : '';
  const { violations, unchecked } = checkConduct(cell, episode);
  const traffic = cell.metered ? episode.traffic : null;
  const refusals = refusalsOf(episode);
  const prompt = episode.prompt ?? episodePrompt(traffic, episode.spend.agent.requests);
  const methods: Digest['methods'] = {};
  for (const { method } of decisions) methods[method] = (methods[method] ?? 0) + 1;

  const summary: EpisodeSummary = {
    task: task.id,
    taskHash: scoringHash(task),
    trial: episode.trial,
    ...(task.drawn && { drawn: task.drawn }),
    reward: episode.reward,
    passed: score.passed,
    ending,
    lost: isLostEpisode(episode),
    matched: score.matched,
    expected: task.outcomeOnly ? null : task.expected.length,
    unexpectedWrites: score.unexpectedWrites?.length ?? null,
    ...(episode.partlyRecorded
      ? { toolCalls: null, repeats: null, turns: null }
      : { toolCalls: score.toolCalls, repeats: score.repeats.length, turns: score.turns }),
    peakRssMiB: episode.memory?.peakRssMiB ?? null,
    peakPssMiB: episode.memory?.peakPssMiB ?? null,
    ...(episode.memory?.agentRssMiB !== undefined && {
      agentRssMiB: episode.memory.agentRssMiB,
      agentPssMiB: episode.memory.agentPssMiB ?? null,
    }),
    requests: spend.agent.requests,
    costUsd: spend.agent.costUsd,
    promptChars: prompt && totalChars(prompt.parts),
    refusedRequests: traffic && refusals.refused,
    seconds: secondsOf(episode, traffic),
    ...(reused && { reused: { requests: reused.agent.requests, costUsd: reused.agent.costUsd } }),
    ...(listsMisses && { missed: score.missed.map((missed) => missOf(missed, episode, score)) }),
    violations,
    ...(unchecked.length > 0 && { unchecked }),
    ...(episode.earlier.length > 0 && { replaced: episode.earlier.map((attempt) => attempt.ending) }),
    ...(episode.detail && { detail: clip(episode.detail, 500) }),
    ...(stderr && { stderr }),
    regradedReward: regraded?.reward ?? null,
    toolMismatches: regraded?.mismatches.length ?? null,
  };
  // A clipped string is a view of the whole one and would keep it alive. The copy lets go of it.
  return structuredClone({
    summary,
    matchedWrites: score.matchedWrites,
    expectedWrites: cell.rules.writeTools && expectedWrites([task], cell.rules.writeTools),
    passesIdle: task.passesIdle,
    spend,
    reused,
    figures: figuresOf(episode, score),
    prompt,
    signals: signalsOf({ episode, score, rules: cell.rules }, cell.role === 'baseline'),
    refusals,
    served: traffic && episode.served,
    replaced: episode.replaced,
    methods,
    marked: markDecisions(decisions, task, score, cell.rules.writeTools ?? []),
    isolated: episode.paths !== undefined,
    askedModel: traffic && (decisions.length > 0 || episode.spend.agent.requests !== 0 || refusals.asked > 0),
  });
}
