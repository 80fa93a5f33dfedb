/** Writes a page: one HTML file that holds its styles, its script and every transcript, and fetches nothing. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { toJson } from '../../util/big-integers.js';
import { hasNoRewards } from '../../analysis/tally.js';
import { FORMAT_VERSION } from '../../records/format.js';
import type { CellSummary } from '../../records/summary.js';
import { writeAtomic } from '../../store/files.js';
import type { Slot } from '../../store/runs.js';
import { sha256 } from '../../util/json.js';
import { packagePath } from '../../util/paths.js';
import type { Parting } from '../diff/parting.js';
import { type Html, html } from '../render/markup.js';
import { type PageCell, type PageData, type PageEpisode, payloadId, type RequestView } from './view.js';

/** A longer text of a first request is stored once: most are a policy or tools, which every episode sends. */
const SHARED_TEXT = 1000;

export interface Page {
  title: string;
  /** The header and the element `#overview`. */
  overview: Html;
  data: PageData;
  slots: Iterable<Slot>;
  /** Asked for one at a time, so that a large run never sits in memory. */
  episodeAt(slot: Slot): { view: PageEpisode; parting?: Parting | null };
}

export function pageCell(cell: CellSummary): PageCell {
  const { label, trials, complete, ungraded, pass1, pass1Interval, actions } = cell;
  const isKnown = !hasNoRewards(cell);
  return {
    label,
    trials,
    complete,
    ungraded,
    pass1: isKnown ? pass1 : null,
    interval: isKnown ? pass1Interval : null,
    floor: null,
    matched: null,
    expected: 0,
    ...actions,
    memory: [],
    history: [],
  };
}

const asset = (name: string): string => readFileSync(packagePath('dist', name), 'utf8');

function opening({ title, overview, data }: Page): string {
  const [script, style] = [asset('report-page.js'), asset('report-page.css')];
  // Should outside text ever get past the escaping, the browser still runs no script but ours.
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en" data-format-version="${FORMAT_VERSION}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
${html`<title>${title} · twoloop</title>`.markup}
<style>${style}</style>
</head>
<body>
<noscript><p>The charts, search and transcripts need JavaScript.</p></noscript>
${overview.markup}
<main id="task" hidden></main>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
`;
}

/** The browser does nothing with a payload until it is opened or searched. */
function writePayloads({ data, slots, episodeAt }: Page, write: (chunk: string) => void): void {
  const pack = (id: string, value: unknown): void => {
    const packed = deflateRawSync(toJson(value), { level: 3 }).toString('base64');
    write(`<script type="application/octet-stream" id="${id}">${packed}</script>\n`);
  };
  const stored = new Set<string>();
  const shareTexts = ({ previous, changes }: RequestView): void => {
    for (const change of (previous === null && changes) || []) {
      if (change.text.length <= SHARED_TEXT) continue;
      const payload = `text-${sha256(change.text).slice(0, 24)}`;
      if (!stored.has(payload)) pack(payload, change.text);
      stored.add(payload);
      Object.assign(change, { text: '', payload });
    }
  };
  const taskIndex = new Map(data.tasks.map(({ id }, index) => [id, index]));
  for (const slot of slots) {
    const { view, parting } = episodeAt(slot);
    const place = [slot.cell, taskIndex.get(slot.task)!, slot.trial] as const;
    view.requests.forEach(shareTexts);
    pack(payloadId('episode', ...place), { ...view, requests: [] });
    if (view.requests.length > 0) pack(payloadId('requests', ...place), view.requests);
    if (parting) pack(payloadId('parting', ...place), parting);
  }
}

export function writePage(path: string, page: Page): void {
  writeAtomic(path, (write) => {
    write(opening(page));
    writePayloads(page, write);
    write('</body>\n</html>\n');
  });
}
