/** Why a run fell short, and what to do next. */
import { relative } from 'node:path';
import { cellName } from '../../records/summary.js';
import type { Shortfall } from '../../run/shortfall.js';
import { clip, singleQuoted } from '../../util/text.js';

const sentence = (text: string): string => `${text.replace(/\.$/, '')}.`;
const LIFT_IT =
  'Waiting will not lift the refusal. Have the provider allow it, use the key of an account that is allowed, or start a new run with another model.';

function causeText(shortfall: Shortfall): string {
  if (shortfall.reason === 'recording_short')
    return 'The replay is incomplete: the recording lacks some requests. Record a new run.';
  if (shortfall.reason === 'diverged')
    return 'The replay diverged: a loop asked something that the recording lacks. The findings show where.';
  if (shortfall.reason === 'edited')
    return 'The run is incomplete, and a harness was edited during it. Start a new run.';
  if (shortfall.reason === 'lasting') {
    const cause = clip(shortfall.cause, 300).replace(/\.$/, '');
    return `The run is incomplete, and its unfinished episodes would end the same way again (${cause}). Correct that, and start a new run.`;
  }
  if (shortfall.reason === 'refused')
    return `The gate refused ${shortfall.candidates.map(cellName).join(', ')}.`;
  const { cause, barrier } = shortfall;
  if (barrier === null) return sentence(cause ?? 'Some episodes were lost through no fault of a harness');
  const facts = cause === null || cause === barrier ? [barrier] : [cause, barrier];
  return [...facts.map(sentence), LIFT_IT].join(' ');
}

export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : singleQuoted(text);

/** `a` and `b` are paths, which mean the same runs whatever is run next and whatever `--out` is. */
export const diffCommand = (a: string, b: string): string =>
  ['twoloop diff', ...[a, b].map((path) => shellWord(relative('.', path) || '.'))].join(' ');

/** `config` is the settings file, which holds what the run did not store. */
export function runAdvice(shortfall: Shortfall | null, runDir: string, config?: string): string | null {
  if (shortfall?.reason !== 'incomplete') return shortfall && causeText(shortfall);
  const command = [
    'twoloop compare --resume',
    shellWord(runDir),
    ...(config ? ['--config', shellWord(config)] : []),
  ];
  const budget = shortfall.overBudget ? ', and goes on only with a higher budget or none' : '';
  const when = shortfall.barrier === null ? 'To finish it' : 'Once it is lifted, to finish the run';
  return `${causeText(shortfall)} The run is incomplete${budget}. ${when}: ${command.join(' ')}`;
}

/** A resumed run would be neither judged nor recorded. */
export function nightAdvice(shortfall: Shortfall | null): string | null {
  if (shortfall?.reason !== 'incomplete') return shortfall && causeText(shortfall);
  const budget = shortfall.overBudget ? ', with a higher budget or none' : '';
  const run = shortfall.barrier === null ? 'Run' : 'Once it is lifted, run';
  return `${causeText(shortfall)} The run is incomplete. ${run} the same command again${budget}.`;
}

/** For a gate run that kept a wide run from starting. `size` is that run's, in words. */
export function blockedAdvice(shortfall: Shortfall | null, size: string): string {
  const cause = shortfall ? causeText(shortfall) : 'The gate did not finish.';
  const next =
    shortfall?.reason === 'refused'
      ? 'Fix what the gate lists, or override it with --force REASON.'
      : shortfall?.reason === 'lasting'
        ? ''
        : shortfall?.reason === 'incomplete' && shortfall.barrier !== null
          ? 'Once it is lifted, run the same command again.'
          : 'Run the same command again.';
  return `${cause} Nothing was spent on the ${size}. ${next}`.trim();
}
