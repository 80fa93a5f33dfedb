/** An episode's model requests and refused requests, each placed among its steps. */
import { partsText, type ReadExchange, readTraffic, type TextMessage } from '../../model/recorded-text.js';
import type { Caller, Exchange, Rejection } from '../../records/episode.js';
import { counted } from '../../util/text.js';
import type { MessageChange, RejectionView, RequestView, Step } from './view.js';

/** A shorter common start is not worth leaving out. */
const MIN_KEPT = 200;
const FINISHES = {
  stop: null,
  calls: null,
  length: 'cut off at the token limit',
  filtered: 'filtered',
  failed: 'failed',
};

/** The length of the whole lines that both texts start with. */
function sharedStart(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  const kept = a.lastIndexOf('\n', at - 1) + 1;
  return kept < MIN_KEPT ? 0 : kept;
}

function changesOf(messages: readonly TextMessage[], earlier: readonly TextMessage[]): MessageChange[] {
  return messages.flatMap(({ role, text }, index) => {
    const was = earlier[index]?.role === role ? earlier[index].text : null;
    if (was === text) return [];
    const kept = was === null ? 0 : sharedStart(text, was);
    return [{ index, role, kept, text: text.slice(kept) }];
  });
}

function factsOf({ exchange: { durationMs, attempts }, reply }: ReadExchange): string[] {
  const { input = 0, output = 0 } = reply?.tokens ?? {};
  return [
    attempts === 0 && reply ? 'from a recording' : `${(durationMs / 1000).toFixed(2)} s`,
    attempts > 1 && counted(attempts, 'attempt'),
    input + output > 0 && `${input} tokens in, ${output} out`,
    reply && FINISHES[reply.finish],
  ].filter((fact) => typeof fact === 'string');
}

/** The index of the first step that came later. What has no known place goes last. */
function stepAfter(steps: readonly Step[], after: Exchange['after']): number {
  const index = steps.findIndex(
    (step) => after && (step.kind === 'choice' ? step.number > after.decisions : step.turn >= after.turns),
  );
  return index < 0 ? steps.length : index;
}

export function requestViews(traffic: readonly Exchange[], steps: readonly Step[]): RequestView[] {
  const last = new Map<Caller, ReadExchange>();
  return readTraffic(traffic).map((read) => {
    const { exchange, number, messages, reply } = read;
    const { caller, error, after } = exchange;
    const previous = last.get(caller);
    last.set(caller, read);
    return {
      kind: 'request',
      number,
      caller,
      before: stepAfter(steps, after),
      previous: previous?.number ?? null,
      length: messages?.length ?? 0,
      changes: messages && changesOf(messages, previous?.messages ?? []),
      answer: reply && partsText(reply.parts),
      error: error && `${[error.status, error.code].filter(Boolean).join(' ')}: ${error.message}`,
      facts: factsOf(read),
    };
  });
}

export const rejectionViews = (rejections: readonly Rejection[], steps: readonly Step[]): RejectionView[] =>
  rejections.map((rejection, index) => ({
    kind: 'rejection',
    number: index + 1,
    before: stepAfter(steps, { turns: rejection.turn, decisions: Infinity }),
    ...rejection,
  }));
