/** One tau2 simulation as one of our episodes. */
import { own } from '../../../src/util/json.js';
import { clip } from '../../../src/util/text.js';
import {
  blankEpisode,
  type Ending,
  type Episode,
  type Grade,
  isLost,
  type Tokens,
  type Usage,
} from '../../../src/records/episode.js';
import type { Slot } from '../../../src/store/runs.js';
import type { EpisodeExtras, RewardInfo, Simulation, Tau2Message } from './format.js';
import { type IsForeign, toTranscript } from './messages.js';

/** tau2 gives these a reward of 0 whatever was done, so a file that records none loses nothing. */
const FAILURES: Ending[] = ['max_steps', 'too_many_errors', 'agent_error', 'context_window_exceeded'];
const SAME_NAME: Ending[] = ['user_stop', 'agent_stop', ...FAILURES];
const PROVIDER_FAILURE =
  /API|RateLimit|Authentication|Permission|NotFound|Unavailable|Server|Gateway|Timeout|Connect|Budget/;
const UNKNOWN: Usage = { requests: null, tokens: null, costUsd: null };
const UNUSED: Usage = { requests: 0, tokens: { input: 0, output: 0, cached: 0 }, costUsd: 0 };

/** tau2 files any exception under one name. Its type says whose fault it was; with none, the loop is not blamed. */
function crashEnding({ info }: Simulation): Ending {
  if (!info?.error_type || PROVIDER_FAILURE.test(info.error_type)) return 'provider_error';
  const inUser = /user_simulator|UserMessage/.test(`${info.error} ${info.error_traceback}`);
  return inUser ? 'user_error' : 'harness_exit';
}

function endingOf(simulation: Simulation): Pick<Episode, 'ending' | 'detail'> {
  const { termination_reason: reason, info, reward_info } = simulation;
  const recorded = `tau2 recorded ${clip(reason, 80)}`;
  if (reason === 'infrastructure_error' || reason === 'unexpected_error') {
    const error = [info?.error_type, info?.error].filter(Boolean).join(': ');
    return {
      ending: crashEnding(simulation),
      detail: error ? `${recorded}: ${clip(error, 2000)}` : recorded,
    };
  }
  if (reason === 'timeout') return { ending: 'timeout', detail: null };
  if (reward_info?.reward == null) {
    const ending = FAILURES.find((name) => name === reason) ?? 'not_run';
    return { ending, detail: `${recorded} and no reward` };
  }
  // tau2's user_error is graded, unlike ours.
  const ending = SAME_NAME.find((name) => name === reason);
  return ending ? { ending, detail: null } : { ending: 'other', detail: recorded };
}

function gradeOf(info: RewardInfo): Grade {
  const parts: Record<string, (readonly [ok: boolean, what: string])[] | undefined> = {
    DB: info.db_check ? [[info.db_check.db_match, 'the end state differs']] : undefined,
    ACTION: info.action_checks?.map((check) => [check.action_match, check.action.name]),
    COMMUNICATE: info.communicate_checks?.map((check) => [check.met, `not said: ${check.info}`]),
    NL_ASSERTION: info.nl_assertions?.map((check) => [check.met, check.nl_assertion]),
    ENV_ASSERTION: info.env_assertions?.map((check) => [check.met, check.env_assertion.func_name]),
  };
  const checks = (info.reward_basis ?? []).flatMap((name) => {
    const share = info.reward_breakdown?.[name];
    const made = own(parts, name);
    const failed = (made ?? []).flatMap(([ok, what]) => (ok ? [] : [what]));
    if (share === undefined && made === undefined) return [];
    return [
      { name, ok: share === undefined ? failed.length === 0 : share >= 1, detail: failed.join('; ') || null },
    ];
  });
  return { reward: info.reward, checks, stateDiff: null, orderOnly: false };
}

function tokensOf(messages: readonly Tau2Message[]): Tokens | null {
  const total = { input: 0, output: 0, cached: 0 };
  for (const { usage, raw_data: raw } of messages) {
    const cached = raw?.usage?.prompt_cache_hit_tokens ?? raw?.usage?.prompt_tokens_details?.cached_tokens;
    if (usage?.prompt_tokens == null || usage.completion_tokens == null || cached == null) return null;
    total.input += usage.prompt_tokens;
    total.output += usage.completion_tokens;
    total.cached += cached;
  }
  return total.input > 0 ? total : null;
}

/** tau2 records no retries, so requests are unknown; and it prices an unknown model at 0, so 0 is unknown too. */
function usageOf(messages: readonly Tau2Message[], cost: number | null | undefined): Usage {
  return { requests: null, tokens: tokensOf(messages), costUsd: cost || null };
}

function servedIn(messages: readonly Tau2Message[]): Episode['served'] {
  const served = messages.flatMap(({ raw_data: raw }) =>
    raw?.model ? [{ model: raw.model, systemFingerprint: raw.system_fingerprint ?? null }] : [],
  );
  return [...new Map(served.map((entry) => [JSON.stringify(entry), entry])).values()];
}

export interface EpisodeContext {
  slot: Slot;
  solo: boolean;
  isForeign: IsForeign;
  /** How many turns of the task's own history open the conversation. */
  givenTurns: number;
  /** Present in a file that twoloop exported. */
  extras: EpisodeExtras | undefined;
}

export function toEpisode(
  simulation: Simulation,
  { slot, solo, isForeign, givenTurns, extras }: EpisodeContext,
): Episode {
  const { reward_info: rewardInfo, duration } = simulation;
  const messages = simulation.messages ?? [];
  const spoken = messages.filter(({ role }) => role === 'assistant' || role === 'user');
  const greeted = !solo && spoken[0]?.role === 'assistant' && !spoken[0].tool_calls?.length;
  const generated = spoken.slice(Math.max(givenTurns, Number(greeted)));
  const [agent, user] = [
    generated.filter((m) => m.role !== 'user'),
    generated.filter((m) => m.role === 'user'),
  ];
  const ended = endingOf(simulation);
  const grade = rewardInfo && !isLost(ended.ending) ? gradeOf(rewardInfo) : null;
  const episode: Episode = {
    ...blankEpisode(slot),
    ...ended,
    reward: grade?.reward ?? (FAILURES.includes(ended.ending) ? 0 : null),
    grade,
    transcript: toTranscript(messages, extras?.givenTurns ?? givenTurns, isForeign),
    spend: {
      agent: usageOf(agent, simulation.agent_cost),
      user: solo ? UNUSED : usageOf(user, simulation.user_cost),
      grader: rewardInfo?.nl_assertions?.length ? UNKNOWN : UNUSED,
    },
    served: servedIn(agent),
    startedAt: simulation.start_time ?? null,
    durationMs: duration == null ? null : duration * 1000,
  };
  if (extras === undefined) return episode;
  const { givenTurns: _, reward, grade: ownGrade, ...restored } = extras;
  // A reward that was changed after the export, as by tau2's own regrading, stands.
  const unchanged = isLost(extras.ending) || (reward ?? 0) === episode.reward;
  return { ...episode, ...restored, ...(unchanged && { reward, grade: ownGrade }) };
}
