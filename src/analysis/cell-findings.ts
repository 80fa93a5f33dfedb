/** The findings about one cell (docs/results.md): for each code its totals, then one finding per task. */
import { clip, counted } from '../util/text.js';
import { isHarnessFault, isOutsideFault } from '../records/episode.js';
import type { FindingCode } from '../records/findings.js';
import type { Finding } from '../records/manifest.js';
import { type CellSummary, type EpisodeSummary } from '../records/summary.js';
import { measuredFloor, referenceFor } from './cell.js';
import type { Digest } from './digest.js';
import { fraction, listed, rate } from '../util/format.js';
import { groupBy } from '../util/group.js';
import type { Signal, SignalCode } from './signals.js';
import { pairTasks, totalOf } from './tally.js';

const LONG_RATIO = 3;
/** A reference can answer in two turns, so one task alone must also be this many turns longer. */
const LONG_EXTRA_TURNS = 20;

interface Context {
  cell: CellSummary;
  cells: readonly CellSummary[];
  digests: readonly Digest[];
}
type EpisodeSignal = Signal & { task: string; trial: number };
/** `headline` gives the totals. */
type CellFinding = { code: FindingCode; headline: string; instances: EpisodeSignal[] } | null;

/** `episodes` is "3 episodes"; `total` is the sum of their signals' sizes. */
const HEADLINES: Record<SignalCode, (episodes: string, total: number, cell: CellSummary) => string> = {
  passed_with_missed_actions: (episodes, _, { passed, planned, actions }) =>
    `Passed ${passed}/${planned} while matching ${fraction(actions)} expected actions: ` +
    `${episodes} passed with actions unmatched.`,
  repeat_storm: (episodes, _, { repeats, toolCalls }) =>
    `A storm of one repeated call in ${episodes}${repeats === null ? '' : `: ${repeats} of all ${toolCalls} calls were repeats`}.`,
  handoff_storm: (episodes, total, { toolCalls }) =>
    `A hand-off storm in ${episodes}: ${total} hand-offs${toolCalls === null ? '' : ` among all ${toolCalls} calls`}.`,
  message_cycle: (episodes) => `A cycle of messages with no call in ${episodes}.`,
  unexpected_write: (episodes, total) => `${counted(total, 'unexpected write')} in ${episodes}.`,
  order_only: (episodes) => `${episodes} failed with an end state that differs only in list order.`,
  early_hangup: (episodes) =>
    `The user hung up before a confirmed write in ${episodes}, which is the user's fault, not the loop's.`,
  not_checked: (episodes) => `Some checks could not be made in ${episodes}. A check not made is not a pass.`,
  replay_diverged: (episodes) => `The replay diverged from the recording in ${episodes}.`,
  recording_cut: (episodes) =>
    `The recording reached its size limit in ${episodes}, which therefore cannot be replayed. Scores are whole.`,
  secret_sent: (episodes) =>
    `Requests held a known secret in ${episodes}. It was masked before they left, but would not be outside twoloop. ` +
    'Look for [redacted] in the report to see where it came from.',
  empty_answers: (episodes) =>
    `The model kept answering with neither text nor a call in ${episodes}. Look at the model before the loop: ` +
    'its token limit may be spent on reasoning, or its server may not parse its tool calls.',
  answers_cut: (episodes, total) =>
    `A token limit that the loop set cut off ${counted(total, 'answer')} in ${episodes}. Raise or remove it: ` +
    'reasoning counts against it too.',
  tools_not_offered: (episodes) =>
    `No request offered a tool that the oracle could use in ${episodes}, so those failures say nothing of the loop. ` +
    "Offer the suite's tools under their names, or run it with --model and a provider's model.",
  expected_write_failed: (episodes, total) =>
    `${counted(total, 'expected write')} failed in ${episodes} that still passed, so the pass does not show the write.`,
  hidden_calls: (episodes) =>
    `In ${episodes} the loop used a tool that the domain lacks, and the file does not say what that tool called. ` +
    'Actions that were not seen there are unknown, not missed.',
  regrade_unknown: (episodes) => `Regrading has no result for ${episodes}, so the regraded total is unknown.`,
  memory_wrapper: () =>
    'Its memory includes a program that only starts it. Start the loop directly for its own figure.',
  shared_memory: () =>
    'Its processes share memory, which RSS counts once for each of them. Limits and the gate go by PSS.',
  regrade_differs: (episodes) => `Regrading gives another verdict than the recorded one in ${episodes}.`,
  tool_result_differs: (episodes, total) =>
    `Playing the calls again changes ${counted(total, 'tool result')} in ${episodes}.`,
  unparsed_choice: (episodes, total) =>
    `${counted(total, '/choose answer')} in ${episodes} named no option, so a seeded draw decided.`,
};

function signalled({ cell, digests }: Context): CellFinding[] {
  return (Object.keys(HEADLINES) as SignalCode[]).map((code) => {
    const instances = digests.flatMap(({ signals, summary: { task, trial } }) =>
      signals[code] ? [{ ...signals[code], task, trial }] : [],
    );
    const total = totalOf(instances, ({ size }) => size);
    const headline = HEADLINES[code](counted(instances.length, 'episode'), total, cell);
    return instances.length === 0 ? null : { code, headline, instances };
  });
}

function losses(
  code: FindingCode,
  episodes: readonly EpisodeSummary[],
  say: (what: string) => string,
): CellFinding {
  if (episodes.length === 0) return null;
  const endings = [...groupBy(episodes, ({ ending }) => ending)].map(
    ([ending, all]) => `${all.length} ${ending}`,
  );
  const instances = episodes
    .filter(({ ending, detail }) => ending !== 'not_run' || detail)
    .map(({ task, trial, ending, detail }) => ({
      task,
      trial,
      size: 1,
      text: detail ? `${ending} (${detail})` : ending,
    }));
  return { code, headline: say(`${counted(episodes.length, 'episode')} (${endings.join(', ')})`), instances };
}

const waitedS = ({ seconds }: EpisodeSummary): number => (seconds?.model ?? 0) + (seconds?.user ?? 0);
const isSlowModels = (episode: EpisodeSummary): boolean =>
  episode.ending === 'timeout' &&
  !episode.passed &&
  waitedS(episode) > (episode.seconds?.total ?? Infinity) / 2;

/** The model may be slow, or the loop may ask too much. Only the figures are given. */
function slowModel({ cell: { episodes } }: Context): CellFinding {
  const instances = episodes.filter(isSlowModels).map((episode) => {
    const { task, trial, seconds, requests } = episode;
    const text = `waited ${waitedS(episode).toFixed(1)} of ${seconds!.total!.toFixed(1)} s, over ${counted(requests ?? 0, 'request')}`;
    return { task, trial, size: waitedS(episode), text };
  });
  const headline =
    `Timed out in ${counted(instances.length, 'episode')} spent mostly waiting for a model's answers. They count as ` +
    'failures, so if the model is slow, raise --timeout or lower --concurrency.';
  return instances.length === 0 ? null : { code: 'slow_model', headline, instances };
}

function lostEpisodes({ cell: { harness, episodes, planned }, digests }: Context): CellFinding {
  const own = episodes.filter(
    (episode) => episode.lost && isHarnessFault(episode.ending) && !isSlowModels(episode),
  );
  const advice = digests.some(({ isolated, summary }) => isolated && summary.ending === 'harness_exit')
    ? ` Episodes are isolated: if it lacked a file or variable, set harnesses.${harness}.share or env.`
    : '';
  const say = (what: string): string =>
    `Lost ${what} by its own fault. All ${planned} planned stay in every rate.${advice}`;
  return losses('lost_episodes', own, say);
}

/** A workspace is graded at a limit, so such an episode is not lost and would look like any other failure. */
function stoppedAtLimit({ cell: { episodes } }: Context): CellFinding {
  const stopped = episodes
    .filter(({ expected, lost, passed }) => expected === null && !lost && !passed)
    .filter((episode) => ['timeout', 'max_steps'].includes(episode.ending) && !isSlowModels(episode));
  return losses('stopped_at_limit', stopped, (what) => `A limit stopped ${what} that did not pass.`);
}

function incomplete({ cell: { episodes, planned } }: Context): CellFinding {
  const outside = episodes.filter(({ ending }) => isOutsideFault(ending));
  const say = (what: string): string =>
    `Incomplete, so it gets no verdict: ${what} of ${planned} did not finish, and count as failures.`;
  return losses('incomplete', outside, say);
}

function refusedRequests({ cell, digests }: Context): CellFinding {
  const instances = digests.flatMap(({ refusals: { refused, reason }, summary: { task, trial } }) =>
    reason === null ? [] : [{ task, trial, size: refused, text: clip(reason, 500) }],
  );
  const asked = totalOf(digests, ({ refusals }) => refusals.asked);
  const effect = cell.hardlyAnswered
    ? ' The model hardly answered, so the cell is incomplete and gets no verdict.'
    : '';
  const headline = `The provider refused ${cell.refusedRequests} of the loop's ${counted(asked, 'request')}.${effect}`;
  return instances.length === 0 ? null : { code: 'refused_requests', headline, instances };
}

function droppedByTau2({ cell: { tau2Pass1, pass1, planned, lost } }: Context): CellFinding {
  if (tau2Pass1 == null || Math.abs(tau2Pass1 - pass1) < 1e-9) return null;
  const headline =
    `tau2 would print pass^1 ${rate(tau2Pass1)}, not ${rate(pass1)}: it drops episodes that are absent or ended ` +
    `in an infrastructure error. Here all ${planned} planned episodes count, the ${lost} lost as failures.`;
  return { code: 'tau2_pass1_differs', headline, instances: [] };
}

function noBetterThanNoop({ cell, cells, digests }: Context): CellFinding {
  if (digests.some(({ signals }) => signals.tools_not_offered)) return null;
  const floor = measuredFloor(cell, cells) ?? cell.doNothingFloor;
  if (cell.role === 'baseline' || !cell.complete || floor === null || cell.pass1 > floor + 1e-9) return null;
  // A reward that could not be worked out says nothing against the loop.
  if (cell.episodes.some(({ reward, lost }) => reward === null && !lost)) return null;
  // Where doing nothing passes every task, a loop can show more only in its actions.
  const { matched, expected } = cell.actions ?? {};
  if (cell.pass1 === 1 && (matched !== 0 || expected === 0)) return null;
  const headline =
    `No better than noop: pass^1 is ${rate(cell.pass1)}${cell.actions ? ` with ${fraction(cell.actions)} actions` : ''}, ` +
    `and doing nothing scores ${rate(floor)}.`;
  return { code: 'no_better_than_noop', headline, instances: [] };
}

function longDialogue({ cell, cells }: Context): CellFinding {
  const reference = referenceFor(cell, cells);
  if (cell.role !== 'candidate' || !reference) return null;
  const pairs = pairTasks(cell.episodes, reference.episodes).pairs.flatMap(([a, b]) =>
    b.lost === 0 && b.turns && a.turns !== null
      ? [
          [
            { ...a, turns: a.turns },
            { ...b, turns: b.turns },
          ] as const,
        ]
      : [],
  );
  const [ours, theirs] = [totalOf(pairs, ([a]) => a.turns), totalOf(pairs, ([, b]) => b.turns)];
  const overall = ours > LONG_RATIO * theirs;
  const instances = pairs
    .filter(([a, b]) => a.turns > LONG_RATIO * b.turns)
    .filter(([a, b]) => overall || a.turns - b.turns >= LONG_EXTRA_TURNS * cell.trials)
    .map(([a, b]) => ({
      task: a.task,
      trial: cell.episodes
        .filter(({ task }) => task === a.task)
        .reduce((x, y) => (y.turns! > x.turns! ? y : x)).trial,
      size: a.turns,
      text: `${a.turns} turns against the reference's ${b.turns}`,
    }));
  const headline =
    `A dialogue over three times as long as the reference's on ${counted(instances.length, 'task')}; ` +
    `${ours} turns against ${theirs} in all.`;
  return instances.length === 0 ? null : { code: 'long_dialogue', headline, instances };
}

function noModelRequests({ cell, digests }: Context): CellFinding {
  if (cell.role === 'baseline') return null;
  // A loop that does use the gateway may still say a fixed line before its first request.
  const neverAsked = !digests.some(({ askedModel }) => askedModel);
  const instances = digests
    .filter(
      ({ askedModel, summary: s }) => askedModel === false && (neverAsked ? s.turns : !s.lost && s.toolCalls),
    )
    .map(({ summary: { task, trial, turns } }) => ({
      task,
      trial,
      size: turns!,
      text: `${counted(turns!, 'turn')}, no request`,
    }));
  const headline =
    `Acted without any model request through the gateway in ${counted(instances.length, 'episode')}, ` +
    `so it is unverified that it used the same model.`;
  return instances.length === 0 ? null : { code: 'no_model_requests', headline, instances };
}

function unansweredRequests({ cell: { unansweredRequests: count } }: Context): CellFinding {
  const headline =
    `${counted(count, 'request')} got no answer, and the provider may have billed tokens that it never ` +
    'reported. Tokens and cost are lower bounds.';
  return count === 0 ? null : { code: 'unanswered_requests', headline, instances: [] };
}

/** What the loop asked for in all its episodes, by setting. */
function replacedIn(digests: readonly Digest[]): Map<string, string[]> {
  const pairs = digests.flatMap(({ replaced = {} }) => Object.entries(replaced));
  const valuesOf = (all: typeof pairs): string[] => [...new Set(all.flatMap(([, values]) => values))];
  return new Map([...groupBy(pairs, ([setting]) => setting)].map(([name, all]) => [name, valuesOf(all)]));
}

function modelReplaced({ cell, digests }: Context): CellFinding {
  const names = replacedIn(digests).get('model') ?? [];
  const headline =
    `Asked for the models ${clip(listed(names), 200)}, and ${cell.model} answered and was priced for each. ` +
    `harnesses.${cell.harness}.models gives a name a model of its own.`;
  return names.length < 2 ? null : { code: 'model_replaced', headline, instances: [] };
}

function settingsReplaced({ digests }: Context): CellFinding {
  const settings = [...replacedIn(digests)].filter(([setting]) => setting !== 'model');
  const asked = settings.map(([setting, values]) => `${setting} ${clip(values.join(' or '), 80)}`);
  const headline = `Asked for ${listed(asked)}, and got the run's settings as every loop does. --model-args sets those.`;
  return asked.length === 0 ? null : { code: 'settings_replaced', headline, instances: [] };
}

const largest = (instances: readonly EpisodeSignal[]): EpisodeSignal =>
  instances.reduce((a, b) => (b.size > a.size ? b : a));
const instanceText = ({ task, text }: EpisodeSignal): string =>
  `Task ${clip(task, 200)}: ${text.replace(/\.$/, '')}.`;

export function cellFindings(context: Context): Finding[] {
  const { harness, model } = context.cell;
  const before = [
    incomplete,
    refusedRequests,
    droppedByTau2,
    lostEpisodes,
    slowModel,
    stoppedAtLimit,
    noBetterThanNoop,
  ].map((find) => find(context));
  const after = [longDialogue, noModelRequests, unansweredRequests, modelReplaced, settingsReplaced].map(
    (find) => find(context),
  );
  return [...before, ...signalled(context), ...after].flatMap((found) => {
    if (!found) return [];
    const { code, headline, instances } = found;
    const message = instances.length === 0 ? headline : `${headline} ${instanceText(largest(instances))}`;
    const perTask = [...groupBy(instances, ({ task }) => task)].map(([task, trials]) => {
      const more = trials.length > 1 ? ` Seen in ${trials.length} trials.` : '';
      const shown = largest(trials);
      const { trial, step } = shown;
      return {
        code,
        harness,
        model,
        task,
        message: `${instanceText(shown)}${more}`,
        trial,
        ...(step && { step }),
      };
    });
    return [{ code, harness, model, task: null, message }, ...perTask];
  });
}
