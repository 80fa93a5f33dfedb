/** A transcript as the conduct checks read it: its messages, its calls and their ids. */
import { GREETING } from '../../../records/suite.js';
import type { Call, Party, Turn } from '../../../records/transcript.js';
import type { WriteTool } from './write-tools.js';
import { isEnglish, sentencesOf } from './english.js';
import { type Id, idsIn } from './ids.js';

/** A message that reached the other party. Text beside calls does not. */
export interface Utterance {
  by: Party;
  turn: number;
  text: string;
  sentences: string[];
  given: boolean;
}

export interface ParsedCall extends Call {
  by: Party;
  turn: number;
  /** Among the agent's own calls; `null` for the user's, and for those of the task's opening history. */
  index: number | null;
  succeeded: boolean;
  /** Those in its arguments. */
  ids: Id[];
  /** Absent for a tool that does not write. */
  writeTool: WriteTool | undefined;
}

export interface Write extends ParsedCall {
  index: number;
  writeTool: WriteTool;
}

export interface ParsedTranscript {
  utterances: Utterance[];
  steps: ParsedCall[];
  /** The agent's own, those that failed included. */
  writes: Write[];
  /** The parties whose messages are in English. */
  inEnglish: Record<Party, boolean>;
}

export function parseTranscript(
  transcript: readonly Turn[],
  writeTools: ReadonlyMap<string, WriteTool>,
): ParsedTranscript {
  const utterances = transcript.flatMap(({ by, text, calls, given = false }, turn) =>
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
      writeTool: writeTools.get(call.name),
    })),
  );
  const speaksEnglish = (party: Party): boolean =>
    isEnglish(
      utterances.flatMap(({ by, text }) => (by === party && text !== GREETING ? text : [])).join('\n'),
    );
  return {
    utterances,
    steps,
    writes: steps.filter((step): step is Write => step.index !== null && step.writeTool !== undefined),
    inEnglish: { agent: speaksEnglish('agent'), user: speaksEnglish('user') },
  };
}

/** The record that a write changes: `order_id` in `cancel_order`. A write that makes a record has none. */
export function targetOf({ writeTool, ids }: ParsedCall): Id | undefined {
  if (!writeTool || writeTool.kind === 'create') return undefined;
  return ids.find(({ of, nested }) => !nested && (of === null || writeTool.nouns.includes(of)));
}

/** A message of the agent's, and the user's answer to it. */
export interface Round {
  offer: Utterance;
  answer: Utterance;
}

export function roundsOf(utterances: readonly Utterance[]): Round[] {
  return utterances.flatMap((answer, at) => {
    const offer = utterances[at - 1];
    return answer.by === 'user' && offer?.by === 'agent' ? { offer, answer } : [];
  });
}
