/** One task's transcripts for a terminal: what the page shows, one episode after another. */
import { hang as hanging } from '../render/wrap.js';
import { align, divergenceText } from './divergence.js';
import { type Fold, foldRepeats } from './fold.js';
import { bounded } from './steps.js';
import type { ActionView, CallStep, ChoiceStep, DifferenceView, PageEpisode, Step } from './view.js';

const RESULT_SHOWN = 400;
const MARKS = { matched: 'matched', unexpected: 'UNEXPECTED WRITE', given: "from the task's history" };
const NOTES = { given: "(from the task's history) ", aside: '(not delivered) ' };

const hang = (lead: string, text: string): string[] => hanging(lead, text, 'words');

function callLines({ by, name, arguments: args, result, error, mark, repeat, replayed }: CallStep): string[] {
  const tags = [mark && MARKS[mark], repeat && 'repeat', error && 'failed'].filter(Boolean);
  return [
    ...hang(`  ${by.padEnd(7)}`, `${name}(${args})${tags.length > 0 ? `  [${tags.join(', ')}]` : ''}`),
    ...hang('         -> ', result === null ? '(never ran)' : bounded(result, RESULT_SHOWN)),
    ...(replayed === null ? [] : hang('         regraded, it differs: ', bounded(replayed, RESULT_SHOWN))),
  ];
}

function choiceLines({ number, question, options, chosen, method, fault }: ChoiceStep): string[] {
  return [
    ...hang('  judge  ', `Decision ${number}, ${method}: ${question}`),
    ...options.flatMap(({ text, probability }, index) =>
      hang(`         ${index === chosen ? '*' : ' '} ${probability?.toFixed(2) ?? '   -'} `, text),
    ),
    ...(fault === null ? [] : hang('         WENT WRONG HERE: ', fault)),
  ];
}

function stepLines(step: Step | Fold): string[] {
  if (step.kind === 'fold') return hang('  ...    ', `${step.label}, folded`);
  if (step.kind === 'choice') return choiceLines(step);
  const remarks = step.remarks.flatMap(({ label, turn, text }) =>
    hang('  !!!    ', `${label}, turn ${turn}: ${text}`),
  );
  if (step.kind === 'call') return [...callLines(step), ...remarks];
  const said = `${step.note ? NOTES[step.note] : ''}${step.text || '(empty)'}`;
  return [...hang(`  ${step.by.padEnd(7)}`, said), ...remarks];
}

function differenceLines({ path, expected, actual }: DifferenceView, lead: string): string[] {
  return hang(lead, `${path}: expected ${expected ?? 'nothing'}, got ${actual ?? 'nothing'}`);
}

function actionLines(action: ActionView): string[] {
  const { name, arguments: args, by, matched, differences, cause, decision } = action;
  const lead = ' '.repeat(13);
  return [
    ...hang(
      matched === null ? '  unknown  ' : matched ? '  matched  ' : '  MISSED   ',
      `${name}(${args})${by === 'user' ? ', by the user' : ''}`,
    ),
    ...differences.flatMap((difference) => differenceLines(difference, lead)),
    ...(cause === null
      ? []
      : hang(lead, `Cause: ${cause}${decision === null ? '' : `, at decision ${decision}`}.`)),
  ];
}

function transcriptLines(view: PageEpisode, other: PageEpisode | undefined): string[] {
  const divergence = other && view.steps.length > 0 ? align(view.steps, other.steps).divergence : null;
  if (!divergence || !other) return foldRepeats(view.steps).flatMap(stepLines);
  const [at] = divergence.at;
  return [
    ...foldRepeats(view.steps.slice(0, at)).flatMap(stepLines),
    ...hang(
      '  >>>    ',
      `First divergence from ${other.label}. ${divergenceText(divergence, [view.label, other.label])}`,
    ),
    ...foldRepeats(view.steps.slice(at), divergence.steps[0]).flatMap(stepLines),
  ];
}

const part = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', title, ...lines] : []);

/** `other` is the episode to mark the first divergence from. */
export function episodeText(view: PageEpisode, other: PageEpisode | undefined): string {
  return [
    ...hang('== ', `${view.label}, model ${view.model}, trial ${view.trial}: ${view.outcome.toUpperCase()}`),
    ...hang('   ', view.facts.join(', ')),
    ...view.notes.flatMap((note) => hang('   - ', note)),
    ...part('Expected actions', view.actions.flatMap(actionLines)),
    ...part(
      'Database difference',
      (view.stateDiff ?? []).flatMap((difference) => differenceLines(difference, '  ')),
    ),
    ...part('Transcript', transcriptLines(view, other)),
    ...view.output.flatMap(({ stream, text }) =>
      part(`The harness's ${stream}`, hanging('  | ', text.trimEnd(), 'none', '  | ')),
    ),
  ].join('\n');
}

export function taskHeading(id: string, marks: readonly string[], scenario: string): string {
  return [
    ...hang('Task ', id),
    ...marks.flatMap((mark) => hang('', mark)),
    ...part('Scenario', hang('  ', scenario)),
  ].join('\n');
}
