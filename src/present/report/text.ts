/** One task's transcripts for a terminal: what the page shows, one episode after another. */
import { clip } from '../../util/text.js';
import { hang as hanging } from '../render/wrap.js';
import { type Fold, foldRepeats } from './fold.js';
import { bounded } from './steps.js';
import { type Entry, rejectionText, sameAsText, timeline, wholeMessages } from './timeline.js';
import type { ActionView, CallStep, ChoiceStep, DifferenceView, PageEpisode, RequestView } from './view.js';

const RESULT_SHOWN = 400;
const MESSAGE_SHOWN = 160;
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

function choiceLines({ number, question, options, chosen, method, fault, wrong }: ChoiceStep): string[] {
  return [
    ...hang('  judge  ', `Decision ${number}, ${method}: ${question}`),
    ...options.flatMap(({ text, probability }, index) =>
      hang(`         ${index === chosen ? '*' : ' '} ${probability?.toFixed(2) ?? '   -'} `, text),
    ),
    ...(fault === null
      ? []
      : hang(`         ${wrong ? 'WENT WRONG HERE' : 'THE LOOP STOPPED SHORT HERE'}: `, fault)),
  ];
}

function answerLines({ answer, error }: RequestView): string[] {
  if (error !== null) return hang('         <- failed: ', error);
  return hang(
    '         <- ',
    answer === null ? '(no answer was recorded)' : bounded(answer, RESULT_SHOWN) || '(empty)',
  );
}

const requestTitle = ({ number, caller, facts }: RequestView): string =>
  [`Request ${number}, for the ${caller}`, ...facts].join(', ');

function requestLines(request: RequestView): string[] {
  const notes = [request.changes ? sameAsText(request) : 'The recording was full.'].filter(Boolean);
  return [
    ...hang('  model  ', [`${requestTitle(request)}.`, ...notes].join(' ')),
    ...(request.changes ?? []).flatMap(({ role, kept, text }) =>
      hanging(
        '         ',
        `${role}: ${kept > 0 ? '… ' : ''}${clip(text.slice(0, 4 * MESSAGE_SHOWN), MESSAGE_SHOWN)}`,
      ),
    ),
    ...answerLines(request),
  ];
}

/** One request with nothing left out. */
export function wholeRequestText({ label, trial, requests }: PageEpisode, request: RequestView): string {
  return [
    ...hang('== ', `${label}, trial ${trial}. ${requestTitle(request)}`),
    ...(wholeMessages(requests, request)?.flatMap(({ role, text }) =>
      part(role, hanging('  | ', text, 'none', '  | ')),
    ) ?? ['The recording was full.']),
    ...part(
      request.error === null ? 'answer' : 'failed',
      hanging('  | ', request.error ?? request.answer ?? '(none was recorded)', 'none', '  | '),
    ),
  ].join('\n');
}

function stepLines(step: Entry | Fold): string[] {
  if (step.kind === 'fold') return hang('  ...    ', `${step.label}, folded`);
  if (step.kind === 'departure') return hang('  >>>    ', `First divergence. ${step.text}`);
  if (step.kind === 'request') return requestLines(step);
  if (step.kind === 'rejection')
    return [
      ...hang('  REFUSED ', rejectionText(step)),
      ...(step.body === null ? [] : hang('         sent: ', step.body)),
    ];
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

function actionLines(action: ActionView, ran: boolean): string[] {
  const { name, arguments: args, by, matched, differences, cause, decision, mistake } = action;
  const other = mistake === null || mistake === decision ? '' : ` The mistake is at decision ${mistake}.`;
  const lead = ' '.repeat(13);
  return [
    ...hang(
      matched === null ? (ran ? '  unknown  ' : '  not run  ') : matched ? '  matched  ' : '  MISSED   ',
      `${name}(${args})${by === 'user' ? ', by the user' : ''}`,
    ),
    ...differences.flatMap((difference) => differenceLines(difference, lead)),
    ...(cause === null
      ? []
      : hang(lead, `Cause: ${cause}${decision === null ? '' : `, at decision ${decision}`}.${other}`)),
  ];
}

const part = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', title, ...lines] : []);

function workspaceLines({ changes, testLog }: NonNullable<PageEpisode['workspace']>): string[] {
  const quoted = (text: string | null): string[] =>
    text?.trim() ? hanging('  | ', text.trimEnd(), 'none', '  | ') : [];
  const files = changes?.files.flatMap(({ path, status, patch }) => [
    ...hang('  ', `${status} ${path}`),
    ...quoted(patch),
  ]);
  const more = changes?.more ? [`  And ${changes.more} more.`] : [];
  return [
    ...part('Changes to the workspace', files?.length === 0 ? ['  None.'] : [...(files ?? []), ...more]),
    ...part("The tests' log", quoted(testLog)),
  ];
}

export function episodeText(view: PageEpisode): string {
  return [
    ...hang('== ', `${view.label}, model ${view.model}, trial ${view.trial}: ${view.outcome.toUpperCase()}`),
    ...hang('   ', view.facts.join(', ')),
    ...view.notes.flatMap((note) => hang('   - ', note)),
    ...(view.workspace
      ? workspaceLines(view.workspace)
      : hang(
          '   ',
          view.departure.step === null ? view.departure.text : `First divergence: ${view.departure.text}`,
        )),
    ...part(
      'Expected actions',
      view.actions.flatMap((action) => actionLines(action, view.ran)),
    ),
    ...part(
      'Database difference',
      (view.stateDiff ?? []).flatMap((difference) => differenceLines(difference, '  ')),
    ),
    ...part('Transcript', foldRepeats(timeline(view)).flatMap(stepLines)),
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
