/** Folds the stretches of a transcript in which nothing new happens. */
import { counted } from '../../util/text.js';
import type { Entry } from './timeline.js';

export interface Fold {
  kind: 'fold';
  label: string;
  steps: Entry[];
}

/** A step that a reader would miss nothing by skipping. Decisions and requests go with their neighbours. */
function isSkippable(step: Entry): boolean {
  if (step.kind === 'departure' || step.kind === 'rejection') return false;
  if (step.kind === 'request') return step.error === null;
  if (step.kind === 'choice') return step.fault === null;
  return (
    step.repeat &&
    step.remarks.length === 0 &&
    (step.kind === 'say' || (step.mark !== 'matched' && step.replayed === null))
  );
}

function foldOf(steps: Entry[]): Fold | null {
  const calls = steps.filter((step) => step.kind === 'call');
  const messages = steps.filter((step) => step.kind === 'say').length;
  if (calls.length < 2 && calls.length + messages < 3) return null;
  const names = [...new Set(calls.map(({ name }) => name))];
  const writes = calls.filter(({ mark }) => mark === 'unexpected').length;
  const parts = [
    calls.length > 0 &&
      `${counted(calls.length, 'repeated call')} (${names.slice(0, 3).join(', ')}${names.length > 3 ? ', …' : ''})`,
    writes > 0 && counted(writes, 'unexpected write'),
    messages > 0 && counted(messages, 'repeated message'),
  ];
  return { kind: 'fold', label: parts.filter(Boolean).join(', '), steps };
}

/** The step that a departure points at is never hidden. */
export function foldRepeats(steps: readonly Entry[]): (Entry | Fold)[] {
  const stretches: { skippable: boolean; steps: Entry[] }[] = [];
  for (const [index, step] of steps.entries()) {
    const skippable = steps[index - 1]?.kind !== 'departure' && isSkippable(step);
    if (stretches.at(-1)?.skippable === skippable) stretches.at(-1)!.steps.push(step);
    else stretches.push({ skippable, steps: [step] });
  }
  return stretches.flatMap((stretch): (Entry | Fold)[] => {
    const fold = stretch.skippable ? foldOf(stretch.steps) : null;
    return fold ? [fold] : stretch.steps;
  });
}
