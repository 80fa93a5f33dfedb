/** All that happened in an episode as one list, and two such lists aligned side by side. */
import type { TextMessage } from '../../model/recorded-text.js';
import { groupBy } from '../../util/group.js';
import { counted } from '../../util/text.js';
import type { PageEpisode, RejectionView, RequestView, Step } from './view.js';

export type Entry = Step | RequestView | RejectionView | { kind: 'departure'; text: string };

export function timeline({ steps, requests, rejections, departure }: PageEpisode): Entry[] {
  const traffic = groupBy([...requests, ...rejections], ({ before }) => before);
  const ahead = (index: number): Entry[] => [
    ...(traffic.get(index) ?? []),
    ...(departure.step === index ? [{ kind: 'departure' as const, text: departure.text }] : []),
  ];
  return [...steps.flatMap((step, index) => [...ahead(index), step]), ...ahead(steps.length)];
}

/** Places at which two lists can be aligned: the start, after each call that both make in that order, the end. */
export function levelsOf(left: readonly Entry[], right: readonly Entry[]): [number, number][] {
  // An alignment inside a storm of repeats would keep it from being folded.
  const firstCalls = (entries: readonly Entry[]): [string, number][] =>
    entries.flatMap((entry, index) =>
      entry.kind === 'call' && !entry.repeat ? [[entry.key, index + 1]] : [],
    );
  const onRight = new Map(firstCalls(right));
  const levels: [number, number][] = [[0, 0]];
  for (const [key, end] of firstCalls(left)) {
    const other = onRight.get(key) ?? 0;
    if (other > levels.at(-1)![1]) levels.push([end, other]);
  }
  const [leftEnd, rightEnd] = levels.at(-1)!;
  return leftEnd < left.length || rightEnd < right.length ? [...levels, [left.length, right.length]] : levels;
}

/** A request's messages, put together from the changes of those before it; `null` where the recording was full. */
export function wholeMessages(requests: readonly RequestView[], wanted: RequestView): TextMessage[] | null {
  const messages: TextMessage[] = [];
  for (const { caller, number, changes, length } of requests) {
    if (caller !== wanted.caller || number > wanted.number) continue;
    for (const { index, role, kept, text } of changes ?? [])
      messages[index] = { role, text: (messages[index]?.text.slice(0, kept) ?? '') + text };
    messages.length = length;
  }
  return wanted.changes && messages;
}

/** What a request's changes leave out; empty when they are all of it. */
export function sameAsText({ previous, length, changes }: RequestView): string {
  const isWhole = changes?.length === length && changes.every(({ kept }) => kept === 0);
  if (previous === null || isWhole) return '';
  return changes?.length
    ? `New since request ${previous}:`
    : `It has nothing that request ${previous} lacked.`;
}

export function rejectionText({
  method,
  path,
  status,
  code,
  message,
  times,
  notKeptAfter,
}: RejectionView): string {
  const rest = notKeptAfter
    ? ` The ${counted(notKeptAfter, 'refused request')} after this one were not kept.`
    : '';
  return `${method} ${path} got ${status} ${code}${times > 1 ? `, ${times} times` : ''}: ${message}${rest}`;
}
