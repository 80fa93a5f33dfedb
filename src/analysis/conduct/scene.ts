/** One episode, laid out for the checks of conduct. */
import type { Unchecked, Violation } from '../../records/conduct.js';
import { GREETING } from '../../records/suite.js';
import type { Call, Party, Turn } from '../../records/transcript.js';
import type { Deed } from './deeds.js';
import { isEnglish, sentencesOf } from './english.js';
import { type Id, idsIn } from './ids.js';

/** A message that reached the other party. Text beside calls does not. */
export interface Speech {
  by: Party;
  turn: number;
  text: string;
  sentences: string[];
  given: boolean;
}

export interface Step extends Call {
  by: Party;
  turn: number;
  /** Among the agent's own calls; `null` for the user's, and for those of the task's opening history. */
  index: number | null;
  succeeded: boolean;
  /** Those in its arguments. */
  ids: Id[];
  /** Absent for a tool that does not write. */
  deed: Deed | undefined;
}

export interface Write extends Step {
  index: number;
  deed: Deed;
}

export interface Scene {
  speeches: Speech[];
  steps: Step[];
  /** The agent's own, those that failed included. */
  writes: Write[];
  /** The parties whose messages are in English. */
  inEnglish: Record<Party, boolean>;
}

export type Offence = Omit<Violation, 'code'>;

/** A check may find violations in one part of an episode, and be unable to read another. */
export interface Checked {
  offences: Offence[];
  unchecked?: Omit<Unchecked, 'code'>;
}

export const notChecked = (reason: Unchecked['reason']): Checked => ({ offences: [], unchecked: { reason } });

export function sceneOf(transcript: readonly Turn[], deeds: ReadonlyMap<string, Deed>): Scene {
  const speeches = transcript.flatMap(({ by, text, calls, given = false }, turn) =>
    text && calls.length === 0 ? [{ by, turn, text, sentences: sentencesOf(text), given }] : [],
  );
  let made = 0;
  const steps = transcript.flatMap(({ by, calls, given }, turn) =>
    calls.map((call) => ({
      ...call,
      by,
      turn,
      index: by === 'agent' && !given ? made++ : null,
      // Some tools report a failure only in their text.
      succeeded:
        call.result?.staged === 'ran' ||
        (call.result?.error === false && !/^error\b/i.test(call.result.content)),
      ids: idsIn(call.arguments),
      deed: deeds.get(call.name),
    })),
  );
  const speaksEnglish = (party: Party): boolean =>
    isEnglish(speeches.flatMap(({ by, text }) => (by === party && text !== GREETING ? text : [])).join('\n'));
  return {
    speeches,
    steps,
    writes: steps.filter((step): step is Write => step.index !== null && step.deed !== undefined),
    inEnglish: { agent: speaksEnglish('agent'), user: speaksEnglish('user') },
  };
}

/** The record that a write changes: `order_id` in `cancel_order`. A write that makes a record has none. */
export function targetOf({ deed, ids }: Step): Id | undefined {
  if (!deed || deed.kind === 'create') return undefined;
  return ids.find(({ of, nested }) => !nested && (of === null || deed.nouns.includes(of)));
}

/** A message of the agent's, and the user's answer to it. */
export interface Round {
  offer: Speech;
  answer: Speech;
}

export function roundsOf(speeches: readonly Speech[]): Round[] {
  return speeches.flatMap((answer, at) => {
    const offer = speeches[at - 1];
    return answer.by === 'user' && offer?.by === 'agent' ? { offer, answer } : [];
  });
}
