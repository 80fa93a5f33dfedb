/** One or two transcripts, level wherever they make the same call. */
import type { Anchor } from '../../../records/anchor.js';
import {
  badge,
  block,
  type Content,
  folded,
  type Html,
  html,
  muted,
  wrappable,
} from '../../render/markup.js';
import { type Fold, foldRepeats } from '../fold.js';
import { type Entry, levelsOf, timeline } from '../timeline.js';
import { anchorOf, type CallStep, type ChoiceStep, type PageEpisode, type SayStep } from '../view.js';
import { rejectionHtml, requestHtml } from './requests.js';

/** An episode as it stands on the page. `link` gives the address of one of its steps. */
export interface Shown {
  view: PageEpisode;
  cell: number;
  link(anchor: Anchor): string;
}

const MARKS = {
  matched: ['passed', 'matched'],
  unexpected: ['failed', 'unexpected write'],
  given: ['', "task's history"],
};
const NOTES = { given: "from the task's history", aside: 'sent with calls, so not delivered' };

/** Lays JSON out without changing a digit of it: parsing would turn 2.0 into 2. */
function indented(text: string): string {
  try {
    if (typeof JSON.parse(text) !== 'object') return text;
  } catch {
    return text;
  }
  let depth = 0;
  const line = (): string => `\n${'  '.repeat(Math.min(depth, 12))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:]|\s+/g, (token) => {
    if (token === '{' || token === '[') return `${token}${(depth++, line())}`;
    if (token === '}' || token === ']') return `${(depth--, line())}${token}`;
    return token === ',' ? `,${line()}` : token === ':' ? ': ' : token.trim();
  });
}

function say({ by, text, note, turn }: SayStep, permalink: Html): Html {
  // prettier-ignore
  return html`<div class="say ${by}" data-at="turn-${turn}" tabindex="-1"><span class="who">${by}${note && `, ${NOTES[note]}`}</span> ${permalink}<p>${text || '(empty)'}</p></div>`;
}

function call(step: CallStep, permalink: Html): Html {
  const { by, name, arguments: args, result, error, mark, repeat, replayed, turn, number } = step;
  const badges = [
    by === 'user' && badge('', 'by the user'),
    mark && badge(MARKS[mark][0], MARKS[mark][1]),
    repeat && badge('lost', 'repeat'),
    error && badge('failed', 'error'),
    result === null && badge('', 'never ran'),
    replayed !== null && badge('lost', 'result differs'),
  ];
  return html`<details class="call" data-at="turn-${turn} ${number !== null && `call-${number}`}">
    <summary><code class="name">${name}</code>${badges}<code class="args">${args}</code></summary>
    <span class="who">arguments</span> ${permalink}${block(indented(args))}
    ${result !== null && html`<span class="who">result</span>${block(indented(result))}`}
    ${replayed !== null && html`<span class="who">result when regraded</span>${block(indented(replayed))}`}
  </details>`;
}

function choice(
  { number, question, options, chosen, method, fault, wrong }: ChoiceStep,
  permalink: Html,
): Html {
  const shown = (probability: number | null | undefined): string => probability?.toFixed(2) ?? '-';
  const rows = options.map(
    ({ text, probability }, index) =>
      html`<li class="${index === chosen ? 'chosen' : ''}">
        <span class="share" style="--share: ${(probability ?? 0) * 100}%"></span
        ><span class="count">${shown(probability)}</span>
        <span>${index + 1}. ${text} ${index === chosen && badge('accent', 'chosen')}</span>
      </li>`,
  );
  return html`<details
    data-at="decision-${number}"
    class="choice ${fault === null ? '' : 'fault'}"
    ${fault !== null && 'open'}
  >
    <summary>
      <span class="who">judge ${number}</span><span class="picked">${options[chosen]?.text}</span>
      <span class="count">${shown(options[chosen]?.probability)}</span>
    </summary>
    ${fault !== null && html`<p>${wrong ? badge('failed', 'went wrong here') : badge('lost', 'the loop stopped short here')} ${fault}</p>`}
    <p class="question">${question}</p>
    <ol>
      ${rows}
    </ol>
    <p class="muted small">Chosen ${method}. ${permalink}</p>
  </details>`;
}

function remarks(step: SayStep | CallStep): Html[] {
  return step.remarks.map(
    ({ label, turn, text }) =>
      html`<p
        class="remark"
        data-at="turn-${turn} ${step.kind === 'call' && `call-${step.number}`}"
        tabindex="-1"
      >
        ${badge('failed', label)} <span class="who">turn ${turn}</span> ${wrappable(text)}
      </p>`,
  );
}

function entryHtml(entry: Entry | Fold, shown: Shown): Content {
  if (entry.kind === 'fold')
    return folded(
      entry.label,
      entry.steps.map((inner) => entryHtml(inner, shown)),
      'fold',
    );
  if (entry.kind === 'departure')
    return html`<p class="divergence" data-at="divergence" tabindex="-1">
      <strong>First divergence.</strong> ${wrappable(entry.text)}
    </p>`;
  const anchor = anchorOf(entry);
  // A stop for each message would make the transcript slow to get through by keyboard.
  // prettier-ignore
  const permalink = html`<a class="permalink" href="${shown.link(anchor)}" ${entry.kind === 'say' && html`tabindex="-1"`}>${Object.entries(anchor).flat().join(' ')}</a>`;
  if (entry.kind === 'say') return [say(entry, permalink), remarks(entry)];
  if (entry.kind === 'call') return [call(entry, permalink), remarks(entry)];
  if (entry.kind === 'choice') return choice(entry, permalink);
  return entry.kind === 'request' ? requestHtml(entry, permalink) : rejectionHtml(entry, permalink);
}

export function transcripts(shown: readonly Shown[]): Html[] {
  const [left = [], right = []] = shown.map(({ view }) => timeline(view));
  const levels = levelsOf(left, right);
  const column = (one: Shown, side: number, row: number): Html => {
    const entries = (side === 0 ? left : right).slice(levels[row]![side], levels[row + 1]?.[side]);
    return html`<div class="steps" data-side="${side}" role="group" aria-label="${one.view.label}">
      ${row === 0 && one.view.steps.length === 0 && muted('No transcript.')}
      ${foldRepeats(entries).map((entry) => entryHtml(entry, one))}
    </div>`;
  };
  return Array.from(
    { length: Math.max(1, levels.length - 1) },
    (_, row) => html`<div class="sides">${shown.map((one, side) => column(one, side, row))}</div>`,
  );
}
