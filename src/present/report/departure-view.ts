/** An episode's first divergence from its task, in words and as a place among its steps. */
import type { Departure } from '../../analysis/departure.js';
import { callText, differenceText } from '../../analysis/nearest.js';
import { clip } from '../../util/text.js';
import { scoredCalls } from './steps.js';
import type { DepartureView, Step } from './view.js';

const DIFFERENCES_SHOWN = 3;

export function departureView(
  departure: Departure | null | undefined,
  steps: readonly Step[],
): DepartureView {
  if (departure === undefined)
    return { what: 'unknown', text: 'Whether its writes are the expected ones is not known.', step: null };
  if (departure === null)
    return { what: 'none', text: 'Its writes and required statements are the expected ones.', step: null };
  const what = departure.kind;
  if (departure.kind === 'missing_write')
    return { what, text: `It ends without the write ${callText(departure.action, 120)}`, step: steps.length };
  if (departure.kind === 'missing_statement')
    return {
      what,
      text: `It ends without having said "${clip(departure.information, 200)}".`,
      step: steps.length,
    };
  const call = scoredCalls(steps)[departure.call]!;
  const write = `${call.by === 'user' ? "The user's" : 'The'} write ${call.name}`;
  const text =
    departure.kind === 'wrong_write'
      ? `${write} is not the expected one (${departure.differences.slice(0, DIFFERENCES_SHOWN).map(differenceText).join('; ')}).`
      : `${write} ${departure.kind === 'extra_write' ? 'was not expected' : 'is the expected one, but failed'}.`;
  return { what, text, step: steps.indexOf(call) };
}
