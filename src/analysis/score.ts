/** What one episode did, against its task (docs/results.md). */
import { canonical } from '../util/json.js';
import type { Anchor } from '../records/anchor.js';
import { pairActions, tookEffect } from '../records/match.js';
import { type Episode, isLostEpisode, isOutsideFault, isPass } from '../records/episode.js';
import type { ScoringRules } from '../records/manifest.js';
import type { ExpectedAction, Task } from '../records/task.js';
import { callsOf, type PartyCall, type Turn } from '../records/transcript.js';
import { causeOfMiss, type Diagnosis } from './causes.js';
import { type ArgumentDifference, nearestCall } from './nearest.js';

export interface MissedAction {
  action: ExpectedAction;
  /** Index into the task's expected actions. */
  index: number;
  /** The most similar unmatched call to the same tool. */
  nearest: PartyCall | null;
  differences: ArgumentDifference[];
  /** `null` when no `/choose` says what was on offer, the episode was cut short from outside, or it is the user's. */
  diagnosis: Diagnosis | null;
}

/** The lists of numbers hold indexes into `calls`. */
export interface EpisodeScore {
  passed: boolean;
  /** Both parties' calls, in order. */
  calls: PartyCall[];
  /** For each expected action, its call or `null`. */
  pairing: (number | null)[];
  /** `null` when a call that hid what it did may have made the rest. None is then listed as missed. */
  matched: number | null;
  missed: MissedAction[];
  /** The agent's calls. */
  toolCalls: number;
  /** The agent's calls that equal an earlier one. */
  repeats: number[];
  /** `null` when it is not known which tools write. */
  matchedWrites: number | null;
  unexpectedWrites: number[] | null;
  turns: number;
}

/** Equal exactly for equal calls. */
export const callKey = ({ name, arguments: args }: PartyCall): string => canonical([name, args]);

/** Only the agent's calls have numbers, so one of the user's is found by its turn. */
export function anchorOfCall(call: PartyCall, calls: readonly PartyCall[]): Anchor {
  return call.by === 'agent'
    ? { call: calls.filter(({ by }) => by === 'agent').indexOf(call) }
    : { turn: call.turn };
}

export function expectedWrites(tasks: readonly Task[], writeTools: readonly string[]): number {
  return tasks.flatMap(({ expected }) => expected).filter(({ name }) => writeTools.includes(name)).length;
}

/** The agent's messages after the user's first. In solo mode there is no user, and all count. */
function countTurns(transcript: readonly Turn[], solo: boolean): number {
  const start = solo ? 0 : transcript.findIndex(({ by }) => by === 'user');
  return start < 0
    ? 0
    : transcript.slice(start).filter(({ by, given, continued }) => by === 'agent' && !given && !continued)
        .length;
}

/** Where it is not known which calls write, any new one may have, so a test run after each edit is no repeat. */
function repeatsAmong(calls: readonly PartyCall[], anyMayWrite: boolean): number[] {
  const [seen, ever] = [new Set<string>(), new Set<string>()];
  return calls.flatMap((call, index) => {
    if (call.by !== 'agent') return [];
    const key = callKey(call);
    const isRepeat = seen.has(key);
    if (anyMayWrite && !ever.has(key)) seen.clear();
    ever.add(key);
    // A staged error calls for a second look at the records, and for a second try if the tool did not run.
    if (call.result?.staged) seen.clear();
    if (call.result?.staged !== 'not run') seen.add(key);
    return isRepeat ? [index] : [];
  });
}

export function scoreEpisode(episode: Episode, task: Task, { writeTools, solo }: ScoringRules): EpisodeScore {
  const { decisions, ending, transcript } = episode;
  const calls = callsOf(transcript);
  const pairing = pairActions(task.expected, calls, solo);
  const paired = new Set(pairing);
  const spare = calls.filter((_, index) => !paired.has(index));
  const due = task.expected.map((action, i) => ({
    action,
    madeAt: calls[pairing[i] ?? -1]?.turn ?? Infinity,
  }));

  // Options that commit to nothing do not say what was on offer.
  const annotated = decisions.some(({ options }) => options.some(({ call, say }) => call ?? say));

  const isHidden = calls.some(({ kind }) => kind === 'opaque');
  const isUnknown = task.outcomeOnly || (isHidden && pairing.includes(null));

  const missed = task.expected.flatMap((action, index): MissedAction[] => {
    if (pairing[index] !== null || isHidden) return [];
    const { call = null, differences = [] } = nearestCall(action, spare, solo) ?? {};
    const judged = annotated && action.by === 'agent' && !isOutsideFault(ending);
    const diagnosis = judged
      ? causeOfMiss(action, { decisions, calls, due, transcript, changesMind: task.changesMind })
      : null;
    return [{ action, index, nearest: call, differences, diagnosis }];
  });
  const writes = writeTools && [...calls.keys()].filter((index) => writeTools.includes(calls[index]!.name));
  return {
    passed: !isLostEpisode(episode) && isPass(episode.reward),
    calls,
    pairing,
    matched: isUnknown ? null : task.expected.length - missed.length,
    missed,
    toolCalls: calls.filter(({ by }) => by === 'agent').length,
    repeats: repeatsAmong(calls, task.outcomeOnly ?? false),
    matchedWrites: isUnknown ? null : writes && writes.filter((index) => paired.has(index)).length,
    unexpectedWrites:
      isHidden || task.outcomeOnly
        ? null
        : writes && writes.filter((i) => !paired.has(i) && tookEffect(calls[i]!)),
    turns: countTurns(transcript, solo),
  };
}
