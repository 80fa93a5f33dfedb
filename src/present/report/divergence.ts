/**
 * Where two transcripts part. Two conversations hardly ever share their wording, so the first call that
 * differs is the divergence, and the first message that differs only when every call is the same.
 */
import type { CallStep, SayStep, Step } from './view.js';

type Pair<T> = [left: T, right: T];
type Visible = CallStep | SayStep;

export interface Divergence {
  what: 'call' | 'wording';
  /** The step that differs on each side; `undefined` where that side has no more. */
  steps: Pair<Visible | undefined>;
  /** The index on each side before which the two agree. */
  at: Pair<number>;
}

export interface Alignment {
  divergence: Divergence | null;
  /** Places at which the two sides can be drawn level, in order: the start, after shared calls, the end. */
  levels: Pair<number>[];
}

const keyOf = (step: Visible): string => (step.kind === 'call' ? step.key : `${step.by} ${step.text}`);
const isCall = (step: Step): step is CallStep => step.kind === 'call';
const isVisible = (step: Step): step is Visible => step.kind !== 'choice';

/** How many leading steps are the same, and the first two that are not. */
function sharedStart([left, right]: Pair<Visible[]>): {
  shared: Pair<Visible>[];
  next: Pair<Visible | undefined>;
} {
  const differs = left.findIndex((step, index) => !right[index] || keyOf(step) !== keyOf(right[index]));
  const count = differs === -1 ? left.length : differs;
  return {
    shared: left.slice(0, count).map((step, index) => [step, right[index]!]),
    next: [left[count], right[count]],
  };
}

export function align(left: readonly Step[], right: readonly Step[]): Alignment {
  const ends = new Map(
    [left, right].flatMap((steps) => steps.map((step, index) => [step, index + 1] as const)),
  );
  const after = (pair: Pair<Visible>): Pair<number> => [ends.get(pair[0])!, ends.get(pair[1])!];
  const calls = sharedStart([left.filter(isCall), right.filter(isCall)]);
  const callsDiffer = calls.next.some(Boolean);
  const from: Pair<number> = callsDiffer && calls.shared.length > 0 ? after(calls.shared.at(-1)!) : [0, 0];
  const words = sharedStart([left.slice(from[0]).filter(isVisible), right.slice(from[1]).filter(isVisible)]);
  const at = words.shared.length > 0 ? after(words.shared.at(-1)!) : from;
  const divergence: Divergence | null = callsDiffer
    ? { what: 'call', steps: calls.next, at }
    : words.next.some(Boolean)
      ? { what: 'wording', steps: words.next, at }
      : null;
  // A level inside a storm of repeats would keep it from being folded.
  const anchors = calls.shared.filter(([step]) => !step.repeat).map(after);
  const levels: Pair<number>[] = [[0, 0], ...anchors, at, [left.length, right.length]];
  levels.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return { divergence, levels: levels.filter((level, index) => String(level) !== String(levels[index - 1])) };
}

export function divergenceText({ what, steps }: Divergence, labels: Pair<string>): string {
  if (what === 'wording') return 'Both make the same calls in the same order; their words differ from here.';
  const [left, right] = steps.map((step) => (step?.kind === 'call' ? step : undefined));
  if (left && right && left.name === right.name && left.by === right.by) {
    return `Both call ${left.name} next, with different arguments.`;
  }
  const does = (step: CallStep | undefined, label: string): string =>
    step
      ? `${step.by === 'user' ? `${label}'s user` : label} calls ${step.name} next`
      : `${label} makes no further call`;
  return `${does(left, labels[0])}; ${does(right, labels[1])}.`;
}
