/** Detectors: each looks at one episode for the sign of one finding (docs/results.md). */
import type { Anchor } from '../records/anchor.js';
import { STOP_TOKENS } from '../records/suite.js';
import { groupBy } from '../util/group.js';
import { clip, counted } from '../util/text.js';
import type { ScoringRules } from '../records/manifest.js';
import { type Episode, isPass } from '../records/episode.js';
import type { Turn } from '../records/transcript.js';
import { isEmptyResponse } from '../model/empty-response.js';
import { callText } from './nearest.js';
import { anchorOfCall, callKey, type EpisodeScore } from './score.js';

/** Unmatched copies of one call. Fewer can be retries or checks of a changed state. */
const STORM_CALLS = 4;
const STORM_HAND_OFFS = 3;
const WRAPPER_MIB = 20;
/** Any interpreter shares some tens of MiB of its code with the other episodes' processes. */
const SHARED_MIB = 256;
const MAX_PERIOD = 4;
/** One message three times, or a longer round twice. */
const MIN_CYCLE_MESSAGES = 3;

interface ScoredEpisode {
  episode: Episode;
  score: EpisodeScore;
  rules: ScoringRules;
}

/** `text` is a clause that follows "task 7: ". `size` ranks the episodes that show the same thing. */
export interface Signal {
  text: string;
  size: number;
  step?: Anchor;
}
type Detector = (scored: ScoredEpisode) => Signal | null;

const passedWithMissedActions: Detector = ({ score: { passed, missed, matched, pairing } }) => {
  if (!passed || missed.length === 0) return null;
  const names = clip([...new Set(missed.map(({ action }) => action.name))].join(', '), 120);
  return { text: `passed with ${matched}/${pairing.length} actions, missing ${names}`, size: missed.length };
};

const repeatStorm: Detector = ({ score: { calls, pairing, repeats }, rules }) => {
  const unmatched = repeats.filter(
    (at) => !pairing.includes(at) && !rules.handOffTools.includes(calls[at]!.name),
  );
  const copies = groupBy(unmatched, (at) => callKey(calls[at]!));
  const [most = []] = [...copies.values()].sort((a, b) => b.length - a.length);
  if (most.length + 1 < STORM_CALLS) return null;
  const call = calls[most[0]!]!;
  const key = callKey(call);
  const size = calls.filter((other) => other.by === 'agent' && callKey(other) === key).length;
  return {
    text: `repeated the call ${callText(call, 100)}, ${size} times in all`,
    size,
    step: anchorOfCall(call, calls),
  };
};

const handOffStorm: Detector = ({ score: { calls, toolCalls }, rules }) => {
  const handOffs = calls.filter(({ by, name }) => by === 'agent' && rules.handOffTools.includes(name));
  const size = handOffs.length;
  if (size < STORM_HAND_OFFS) return null;
  return {
    text: `${size} of ${toolCalls} calls were the hand-off ${handOffs[0]!.name}`,
    size,
    step: anchorOfCall(handOffs[0]!, calls),
  };
};

const oneLine = (text: string | null): string => (text ?? '').replace(/\s+/g, ' ').trim();

/** The agent's messages in each stretch of the conversation where nobody made a call. */
function spokenStretches(transcript: readonly Turn[]): string[][] {
  const stretches: string[][] = [[]];
  for (const { by, text, calls, given } of transcript) {
    if (calls.length > 0) stretches.push([]);
    else if (by === 'agent' && !given) stretches.at(-1)!.push(oneLine(text));
  }
  return stretches;
}

const messageCycle: Detector = ({ episode }) => {
  let longest = { size: 0, period: 0, message: '' };
  for (const messages of spokenStretches(episode.transcript)) {
    for (let period = 1; period <= MAX_PERIOD; period++) {
      let size = period;
      for (let i = period; i < messages.length; i++) {
        size = messages[i] === messages[i - period] ? size + 1 : period;
        if (size < Math.max(MIN_CYCLE_MESSAGES, 2 * period) || size <= longest.size) continue;
        longest = { size, period, message: messages[i - size + 1]! };
      }
    }
  }
  const { size, period, message } = longest;
  const text = `a cycle of period ${period} ran for ${size} messages with no call, from "${clip(message, 60)}"`;
  const turn = episode.transcript.findIndex((one) => one.by === 'agent' && oneLine(one.text) === message);
  return size === 0 ? null : { text, size, step: { turn } };
};

const unexpectedWrite: Detector = ({ score: { calls, unexpectedWrites } }) => {
  const size = unexpectedWrites?.length ?? 0;
  if (size === 0) return null;
  const first = calls[unexpectedWrites![0]!]!;
  const subject = first.by === 'user' ? 'the user made' : 'made';
  const rest = size > 1 ? ` and ${size - 1} more` : '';
  return {
    text: `${subject} the unexpected write ${callText(first, 120)}${rest}`,
    size,
    step: anchorOfCall(first, calls),
  };
};

const orderOnly: Detector = ({ episode: { grade }, score }) => {
  if (!grade?.orderOnly || score.passed) return null;
  const where = grade.stateDiff?.[0] ? `, at ${clip(grade.stateDiff[0].path, 80)}` : '';
  return { text: `the end state differs from the expected one only in list order${where}`, size: 1 };
};

const ASKS_CONSENT = /\b(confirm|proceed|go ahead|shall i|should i|yes\s*(\/|or)\s*no)\b|\(yes\)/i;
const CONSENTS = new RegExp(
  [
    /^\W*(yes|yeah|yep|sure|confirmed|ok(ay)?|absolutely|agreed|correct)\b(?!.*\bbut\b)|^\W*yes\b/,
    /\b(i (confirm|agree|approve)|go ahead|(please|let['’]s) (proceed|do)|do it|go for it)\b/,
    /\b(that works|works for me|(sounds|looks|that['’]s|that is) (good|great|fine|right|correct|perfect))\b(?!.*\bbut\b)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const DECLINES =
  /^\W*no\b|\b(not|don['’]t|won['’]t|never)\s+(\w+\s+){0,2}(go ahead|proceed|confirm|agree|do it|work)\b|\b(never ?mind|keep (it|my|the)|leave it|think about)\b/i;

const earlyHangUp: Detector = ({ episode: { ending, transcript }, score, rules }) => {
  const [asked, last] = transcript.slice(-2);
  const answer = last?.by === 'user' ? (last.text ?? '') : '';
  const write = score.missed.find(
    ({ action }) => action.by === 'agent' && rules.writeTools?.includes(action.name),
  );
  if (ending !== 'user_stop' || score.passed || !write || asked?.by !== 'agent') return null;
  const confirmed = ASKS_CONSENT.test(asked.text ?? '') && CONSENTS.test(answer) && !DECLINES.test(answer);
  if (!confirmed || !STOP_TOKENS.some((token) => answer.includes(token))) return null;
  return {
    text: `the user confirmed and hung up in one message, before ${write.action.name}`,
    size: 1,
    step: { turn: transcript.length - 1 },
  };
};

const uncheckedReward: Detector = ({ episode: { grade } }) => {
  const skipped = grade?.checks.filter(({ ok }) => ok === null) ?? [];
  if (skipped.length === 0) return null;
  const names = [...new Set(skipped.map(({ name }) => name))].join(', ');
  const why = skipped[0]!.detail ? ` (${clip(skipped[0]!.detail, 120)})` : '';
  return { text: `${names} not checked${why}`, size: skipped.length };
};

const replayDiverged: Detector = ({ episode: { divergence } }) =>
  divergence === undefined ? null : { text: clip(divergence, 600), size: 1 };

const recordingCut: Detector = ({ episode: { traffic } }) => {
  const kept = traffic.findIndex(({ request, response, error }) => !request || !(response ?? error));
  if (kept < 0) return null;
  return { text: `${kept} of ${traffic.length} requests were recorded`, size: traffic.length - kept };
};

const secretSent: Detector = ({ episode: { traffic } }) => {
  const size = traffic.filter(({ heldSecret }) => heldSecret).length;
  return size === 0 ? null : { text: `${size} of ${counted(traffic.length, 'request')} held one`, size };
};

/** A passing episode got over them, so its recording is not read. */
const emptyAnswers: Detector = ({ episode: { traffic }, score }) => {
  if (score.passed) return null;
  const unheard = traffic.findLast(
    ({ caller, error }) => caller !== 'agent' && error?.code === 'empty_answer',
  );
  if (unheard)
    return {
      text: `the ${unheard.caller}'s model answered nothing, retries included`,
      size: unheard.attempts,
    };
  let [size, streak] = [0, 0];
  for (const { caller, response, cutAt } of traffic) {
    if (caller !== 'agent' || response === null || cutAt !== undefined) continue;
    streak = isEmptyResponse(response) ? streak + 1 : 0;
    size = Math.max(size, streak);
  }
  return size < 2 ? null : { text: `the agent's model answered nothing ${size} times in a row`, size };
};

const answersCut: Detector = ({ episode: { traffic } }) => {
  const answers = traffic.filter(({ caller, error }) => caller === 'agent' && !error);
  const limits = answers.flatMap(({ cutAt }) => cutAt ?? []);
  const text = `${limits.length} of ${counted(answers.length, 'answer')} cut, the first at ${limits[0]} tokens`;
  return limits.length === 0 ? null : { text, size: limits.length };
};

const toolsNotOffered: Detector = ({ episode: { traffic, decisions }, score }) => {
  const asked = traffic.filter(({ caller }) => caller === 'agent');
  if (score.passed || decisions.length > 0 || !asked.findLast(({ error }) => !error)?.noUsableTool)
    return null;
  return { text: `none in ${counted(asked.length, 'request')}`, size: asked.length };
};

const failedExpectedWrite: Detector = ({ score: { passed, calls, pairing }, rules }) => {
  const made = pairing.flatMap((at) => calls[at ?? -1] ?? []);
  const failed = made.filter(
    ({ name, result }) => rules.writeTools?.includes(name) && result?.error && !result.staged,
  );
  if (!passed || failed.length === 0) return null;
  const { name, result } = failed[0]!;
  return {
    text: `passed although ${name} failed with "${clip(result!.content, 100)}"`,
    size: failed.length,
    step: anchorOfCall(failed[0]!, calls),
  };
};

const hiddenCalls: Detector = ({ score: { calls } }) => {
  const opaque = calls.filter(({ kind }) => kind === 'opaque');
  if (opaque.length === 0) return null;
  return { text: `${counted(opaque.length, 'call')} of ${clip(opaque[0]!.name, 60)}`, size: opaque.length };
};

const regradeUnknown: Detector = ({ episode: { regraded } }) =>
  regraded?.isUnknown ? { text: 'the file does not say which writes were made', size: 1 } : null;

const memoryWrapper: Detector = ({ episode: { memory } }) => {
  const wrappers = Object.entries(memory?.wrappersMiB ?? {});
  const size = wrappers.reduce((sum, [, mib]) => sum + mib, 0);
  if (!memory || size < WRAPPER_MIB) return null;
  const names = wrappers.map(([name]) => name).join(' and ');
  return { text: `${names} held ${Math.round(size)} of ${Math.round(memory.peakRssMiB)} MiB`, size };
};

const sharedMemory: Detector = ({ episode: { memory } }) => {
  const size = memory?.peakPssMiB == null ? 0 : memory.peakRssMiB - memory.peakPssMiB;
  if (size < SHARED_MIB || size < memory!.peakRssMiB / 2) return null;
  return {
    text: `RSS ${Math.round(memory!.peakRssMiB)} MiB, PSS ${Math.round(memory!.peakPssMiB!)} MiB`,
    size,
  };
};

const regradeDiffers: Detector = ({ episode: { regraded, reward } }) => {
  if (!regraded || regraded.reward === null || reward === null) return null;
  if (isPass(regraded.reward) === isPass(reward)) return null;
  return { text: `the recorded reward is ${reward}, the regraded one ${regraded.reward}`, size: 1 };
};

const toolResultDiffers: Detector = ({ episode: { regraded } }) => {
  const [first] = regraded?.mismatches ?? [];
  if (!regraded || !first) return null;
  const size = regraded.mismatches.length;
  return {
    text: `${counted(size, 'tool result')} changed, first ${first.name} at turn ${first.turn}`,
    size,
    step: { turn: first.turn },
  };
};

const unparsedChoice: Detector = ({ episode: { decisions } }) => {
  const size = decisions.filter(({ method }) => method === 'unparsed').length;
  const step = { decision: decisions.findIndex(({ method }) => method === 'unparsed') + 1 };
  return size === 0 ? null : { text: `${size} of ${decisions.length} answers named no option`, size, step };
};

/** Faults of the loop. `noop` has them by design, so they are not looked for there. */
const LOOP_FAULTS = {
  passed_with_missed_actions: passedWithMissedActions,
  repeat_storm: repeatStorm,
  handoff_storm: handOffStorm,
  message_cycle: messageCycle,
  unexpected_write: unexpectedWrite,
  order_only: orderOnly,
  early_hangup: earlyHangUp,
};
const MEASUREMENT_FAULTS = {
  not_checked: uncheckedReward,
  replay_diverged: replayDiverged,
  recording_cut: recordingCut,
  secret_sent: secretSent,
  hidden_calls: hiddenCalls,
  regrade_unknown: regradeUnknown,
  memory_wrapper: memoryWrapper,
  shared_memory: sharedMemory,
  empty_answers: emptyAnswers,
  answers_cut: answersCut,
  tools_not_offered: toolsNotOffered,
  expected_write_failed: failedExpectedWrite,
  regrade_differs: regradeDiffers,
  tool_result_differs: toolResultDiffers,
  unparsed_choice: unparsedChoice,
};

export type SignalCode = keyof typeof LOOP_FAULTS | keyof typeof MEASUREMENT_FAULTS;
export type Signals = Partial<Record<SignalCode, Signal>>;

export function signalsOf(scored: ScoredEpisode, isBaseline: boolean): Signals {
  const detectors = Object.entries({ ...(isBaseline ? {} : LOOP_FAULTS), ...MEASUREMENT_FAULTS });
  const signals = detectors.map(([code, detect]) => [code, detect(scored)] as const);
  return Object.fromEntries(signals.filter(([, signal]) => signal !== null));
}
