/** A model request with its answer, a refused request, and where two runs' requests part. */
import type { TextMessage } from '../../../model/recorded-text.js';
import type { Change, Parting } from '../../diff/parting.js';
import { badge, block, type Content, type Html, html, muted } from '../../render/markup.js';
import { clip } from '../../../util/text.js';
import { rejectionText, sameAsText, wholeMessages } from '../timeline.js';
import { changesIn, type RejectionView, type RequestView } from '../view.js';
import { fill, unpack } from './dom.js';

export async function unpackRequests(id: string): Promise<RequestView[]> {
  const requests = (await unpack<RequestView[]>(id)) ?? [];
  for (const change of requests.flatMap(({ changes }) => changes ?? []))
    if (change.payload) change.text = (await unpack<string>(change.payload)) ?? '';
  return requests;
}

const message = ({ role, text, kept = 0 }: TextMessage & { kept?: number }): Html =>
  html`<span class="who">${role}${kept > 0 && `, after the same ${kept} characters`}</span>${block(text)}`;

export function requestHtml(request: RequestView, permalink: Html): Html {
  const { number, caller, changes, answer, error, facts } = request;
  const same = sameAsText(request);
  const whole = html`<p class="muted small">
    <button type="button" data-whole="${number}">Show the whole request</button> ${same}
  </p>`;
  return html`<details class="request" data-at="request-${number}">
    <summary>
      <span class="who">request ${number}${caller !== 'agent' && `, ${caller}`}</span>
      ${error !== null && badge('failed', 'failed')}<span class="picked"
        >${clip((error ?? answer ?? '').slice(0, 400), 200)}</span
      >
    </summary>
    <p class="muted small">For the ${caller} · ${facts.join(' · ')} ${permalink}</p>
    <div class="messages" tabindex="-1">
      ${same && whole}${changes?.map(message) ?? muted('The recording was full.')}
    </div>
    <span class="who">${error === null ? 'answer' : 'failure'}</span
    >${block(error ?? answer ?? '(none was recorded)')}
  </details>`;
}

export function showWhole(button: HTMLElement, requests: readonly RequestView[]): void {
  const holder = button.closest<HTMLElement>('.messages')!;
  fill(holder, html`${wholeMessages(requests, requests[Number(button.dataset.whole) - 1]!)?.map(message)}`);
  holder.querySelector('pre')?.focus();
}

export function rejectionHtml(rejection: RejectionView, permalink: Html): Html {
  return html`<div class="rejection" data-at="rejection-${rejection.number}" tabindex="-1">
    <p>${badge('failed', 'refused')} ${rejectionText(rejection)} ${permalink}</p>
    ${rejection.body !== null && html`<span class="who">sent</span>${block(rejection.body)}`}
  </div>`;
}

const LINE_STYLES: Record<string, string> = { '-': 'failed', '+': 'passed', '@': 'muted' };

// prettier-ignore
export const patchHtml = (lines: readonly string[]): Html =>
  html`<pre class="patch" tabindex="0">${lines.map((line) => html`<span class="${LINE_STYLES[line[0]!]}">${line}</span>`)}</pre>`;

/** `link` goes to a request of run A or of run B. */
export function partingHtml(parting: Parting, link: (run: 'a' | 'b', request: number) => string): Html {
  const change = (found: Change): Content => {
    const links = (['a', 'b'] as const).map(
      (run) =>
        found[run] !== null &&
        html` <a class="jump" href="${link(run, found[run])}">See it in ${run.toUpperCase()}</a>`,
    );
    return [html`<p>${found.text}${links}</p>`, patchHtml(found.lines)];
  };
  return html`<section class="card" id="parting">
    <h3>Where the runs part <span class="muted">(- is A, + is B)</span></h3>
    ${changesIn(parting).map(change)} ${parting.note !== null && muted(parting.note)}
  </section>`;
}
