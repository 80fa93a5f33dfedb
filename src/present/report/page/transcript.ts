/** One or two transcripts, level wherever they make the same call. */
import { align, type Divergence, divergenceText } from '../divergence.js';
import { type Fold, foldRepeats } from '../fold.js';
import { badge, block, type Content, folded, type Html, html, muted } from '../../render/markup.js';
import type { CallStep, ChoiceStep, PageEpisode, SayStep, Step } from '../view.js';

const MARKS = {
  matched: ['passed', 'matched'],
  unexpected: ['failed', 'unexpected write'],
  given: ['', "task's history"],
};
const NOTES = { given: "from the task's history", aside: 'sent with calls, so not delivered' };

export const jumpButton = (target: string, text: string): Html =>
  html`<button type="button" data-jump="${target}">${text}</button>`;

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

function say({ by, text, note }: SayStep, style: string): Html {
  // prettier-ignore
  return html`<div class="say ${by} ${style}"><span class="who">${by}${note && `, ${NOTES[note]}`}</span><p>${text || '(empty)'}</p></div>`;
}

function call(step: CallStep, style: string): Html {
  const { by, name, arguments: args, result, error, mark, repeat, replayed } = step;
  const badges = [
    style !== '' && badge('accent', 'diverges'),
    by === 'user' && badge('', 'by the user'),
    mark && badge(MARKS[mark][0], MARKS[mark][1]),
    repeat && badge('lost', 'repeat'),
    error && badge('failed', 'error'),
    result === null && badge('', 'never ran'),
    replayed !== null && badge('lost', 'result differs'),
  ];
  return html`<details class="call ${style}">
    <summary><code class="name">${name}</code>${badges}<code class="args">${args}</code></summary>
    <span class="who">arguments</span>${block(indented(args))}
    ${result !== null && html`<span class="who">result</span>${block(indented(result))}`}
    ${replayed !== null && html`<span class="who">result when regraded</span>${block(indented(replayed))}`}
  </details>`;
}

function choice({ number, question, options, chosen, method, fault }: ChoiceStep, side: number): Html {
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
    id="decision-${side}-${number}"
    class="choice ${fault === null ? '' : 'fault'}"
    ${fault !== null && 'open'}
  >
    <summary>
      <span class="who">judge ${number}</span><span class="picked">${options[chosen]?.text}</span>
      <span class="count">${shown(options[chosen]?.probability)}</span>
    </summary>
    ${fault !== null && html`<p>${badge('failed', 'went wrong here')} ${fault}</p>`}
    <p class="question">${question}</p>
    <ol>
      ${rows}
    </ol>
    <p class="muted small">Chosen ${method}.</p>
  </details>`;
}

/** Links to a turn land on its first remark. */
function remarks(step: SayStep | CallStep): Html[] {
  return step.remarks.map(
    ({ label, turn, text }) =>
      html`<p class="remark" data-turn="${turn}" tabindex="-1">
        ${badge('failed', label)} <span class="who">turn ${turn}</span> ${text}
      </p>`,
  );
}

function stepHtml(step: Step | Fold, side: number, divergent?: Step): Content {
  const style = step === divergent ? 'divergent' : '';
  if (step.kind === 'say') return [say(step, style), remarks(step)];
  if (step.kind === 'call') return [call(step, style), remarks(step)];
  if (step.kind === 'choice') return choice(step, side);
  const inside = step.steps.map((inner) => stepHtml(inner, side));
  return folded(step.label, inside, 'fold');
}

function column(view: PageEpisode, side: number, steps: Step[], divergent?: Step): Html {
  return html`<div class="steps" data-side="${side}" role="group" aria-label="${view.label}">
    ${view.steps.length === 0 && muted('No transcript.')}
    ${foldRepeats(steps, divergent).map((step) => stepHtml(step, side, divergent))}
  </div>`;
}

export function transcripts(views: PageEpisode[]): { content: Content; note: Content } {
  const [left, right] = views;
  if (!left?.steps.length || !right?.steps.length) {
    const columns = views.map((view, side) => column(view, side, view.steps));
    return { content: html`<div class="sides">${columns}</div>`, note: null };
  }
  const { divergence, levels } = align(left.steps, right.steps);
  const band = (found: Divergence): Html =>
    html`<p class="divergence" id="divergence" tabindex="-1">
      <strong>First divergence.</strong> ${divergenceText(found, [left.label, right.label])}
    </p>`;
  const content = levels.map((from, index) => {
    const to = levels[index + 1];
    const sides =
      to &&
      views.map((view, side) =>
        column(view, side, view.steps.slice(from[side], to[side]), divergence?.steps[side]),
      );
    return [
      divergence && String(from) === String(divergence.at) && band(divergence),
      sides && html`<div class="sides">${sides}</div>`,
    ];
  });
  const note = divergence
    ? jumpButton('divergence', 'Go to the first divergence')
    : html`<span class="muted">The two transcripts are the same.</span>`;
  return { content, note };
}
