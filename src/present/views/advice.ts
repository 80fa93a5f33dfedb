/** Why a run fell short, and what to do next. */
import type { Shortfall } from '../../run/shortfall.js';

function causeText(shortfall: Shortfall): string {
  if (shortfall.reason === 'recording_short')
    return 'The replay is incomplete: the recording lacks some requests. Record a new run.';
  if (shortfall.reason === 'refused')
    return `The gate refused ${shortfall.candidates.map(({ harness, model }) => `${harness} (${model})`).join(', ')}.`;
  return `${(shortfall.cause ?? 'Some episodes were lost through no fault of a harness').replace(/\.$/, '')}.`;
}

export function runAdvice(shortfall: Shortfall | null, runDir: string): string | null {
  if (shortfall?.reason !== 'incomplete') return shortfall && causeText(shortfall);
  return `${causeText(shortfall)} The run is incomplete. To finish it: twoloop compare --resume ${runDir}`;
}

/** For a gate run that kept a wide run from starting. `size` is that run's, in words. */
export function blockedAdvice(shortfall: Shortfall | null, size: string): string {
  const cause = shortfall ? causeText(shortfall) : 'The gate did not finish.';
  const next =
    shortfall?.reason === 'refused'
      ? 'Fix what the gate lists, or override it with --force REASON.'
      : 'Run the same command again.';
  return `${cause} Nothing was spent on the ${size}. ${next}`;
}
