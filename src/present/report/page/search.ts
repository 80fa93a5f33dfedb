/** Finds tasks by the grid's filter, and by words in their names and conversations. */
import { clip } from '../../../util/text.js';
import { anchorOf, type PageData, type PageEpisode, payloadId, type Step, type Target } from '../view.js';
import type { Query } from './address.js';
import { unpack } from './dom.js';

const SNIPPET_LEAD = 30;
const SNIPPET = 110;
/** Tasks that are unpacked together. */
const AT_ONCE = 20;

/** The best place for a word first. Tool results hold whole records, so they have most words that anyone says. */
const SOURCES = ['message', 'scenario', 'call', 'tool result'] as const;

interface Passage {
  text: string;
  source: (typeof SOURCES)[number];
  target: Target;
}

export interface Match {
  /** Index into the page's tasks. */
  task: number;
  target: Target;
  /** The best passage of each episode that has all the terms, cut to a line. */
  hits: Passage[];
}

/** Each word, or phrase in quotes, in any letter case. A number is not found inside a longer one. */
export function termsOf(text: string): RegExp[] {
  return [...text.matchAll(/"([^"]*[^"\s][^"]*)"|[^\s"]+/g)].map(([word, phrase = word]) => {
    const pattern = phrase
      .trim()
      .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
      .replace(/\s+/g, '\\s+');
    return new RegExp(/^\d+$/.test(pattern) ? `(?<!\\d)${pattern}(?!\\d)` : pattern, 'i');
  });
}

const bySource = (a: Passage | undefined, b: Passage | undefined): number =>
  SOURCES.indexOf(a?.source ?? 'message') - SOURCES.indexOf(b?.source ?? 'message');

/** A judge's options name all that could have been done, so they would match nearly any search. */
function passagesOf(step: Step, slot: Target): Passage[] {
  if (step.kind === 'choice') return [];
  const target = { ...slot, ...anchorOf(step) };
  const labels = step.remarks.map(({ label }) => label).join(' ');
  if (step.kind === 'say') return [{ text: `${step.text} ${labels}`, source: 'message', target }];
  return [
    { text: `${step.name} ${step.arguments} ${labels}`, source: 'call', target },
    { text: step.result ?? '', source: 'tool result', target },
  ];
}

async function episodesOf(task: number, { cells, pair }: PageData): Promise<Passage[][]> {
  const slots = [...new Set([...pair, ...cells.keys()])].flatMap((cell) =>
    Array.from({ length: cells[cell]!.trials }, (_, trial) => ({ cell, trial })),
  );
  const passages = slots.map(async (slot): Promise<Passage[]> => {
    const view = await unpack<PageEpisode>(payloadId('episode', slot.cell, task, slot.trial));
    if (!view) return [];
    const scenario: Passage = { text: view.scenario, source: 'scenario', target: slot };
    return [...view.steps.flatMap((step) => passagesOf(step, slot)), scenario].sort(bySource);
  });
  return Promise.all(passages);
}

async function unpackAll(data: PageData): Promise<Passage[][][]> {
  const all: Passage[][][] = [];
  while (all.length < data.tasks.length) {
    const next = data.tasks.slice(all.length, all.length + AT_ONCE);
    all.push(...(await Promise.all(next.map((_, offset) => episodesOf(all.length + offset, data)))));
  }
  return all;
}

/** By task and episode. It is unpacked at the first search, and then kept. */
let conversations: Promise<Passage[][][]> | undefined;

function hitIn(passages: readonly Passage[], terms: readonly RegExp[]): Passage[] {
  const has = (term: RegExp): boolean => passages.some(({ text }) => term.test(text));
  if (!terms.every(has)) return [];
  const { text, ...place } =
    passages.find((passage) => terms.every((term) => term.test(passage.text))) ??
    passages.find((passage) => terms[0]!.test(passage.text))!;
  const from = Math.max(0, text.search(terms[0]!) - SNIPPET_LEAD);
  return [{ text: `${from > 0 ? '…' : ''}${clip(text.slice(from, from + 3 * SNIPPET), SNIPPET)}`, ...place }];
}

/** By where the words were found, and then in the order of the grid. A task's whole id finds that task alone. */
export async function matchesOf({ filter, text }: Query, data: PageData): Promise<Match[]> {
  const filtered = data.tasks.flatMap(({ fits }, task): Match[] =>
    filter === '' || fits[filter] ? [{ task, target: fits[filter] ?? {}, hits: [] }] : [],
  );
  const terms = termsOf(text);
  if (terms.length === 0) return filtered;
  const isNamed = (id: string): boolean => id.toLowerCase() === text.trim().toLowerCase();
  if (data.tasks.some(({ id }) => isNamed(id)))
    return filtered.filter(({ task }) => isNamed(data.tasks[task]!.id));
  const all = await (conversations ??= unpackAll(data));
  const matches = filtered.flatMap((match) => {
    const { id, family, heldout } = data.tasks[match.task]!;
    const rest = terms.filter((term) => !term.test(`${id} ${family ?? ''} ${heldout ? 'held out' : ''}`));
    if (rest.length === 0) return [match];
    const hits = all[match.task]!.flatMap((passages) => hitIn(passages, rest));
    const { cell, trial = 0 } = match.target;
    const isOwn = ({ target }: Passage): number => Number(target.cell === cell && target.trial === trial);
    hits.sort((a, b) => bySource(a, b) || isOwn(b) - isOwn(a));
    return hits[0] ? [{ ...match, target: hits[0].target, hits }] : [];
  });
  return matches.sort((a, b) => bySource(a.hits[0], b.hits[0]));
}

/** Finds the terms wherever they stand in these elements, and marks them in a browser that can. */
export function highlight(elements: Iterable<Element>, terms: readonly RegExp[]): Range[] {
  const found: Range[] = [];
  const patterns = terms.map((term) => new RegExp(term, 'gi'));
  for (const element of patterns.length > 0 ? elements : []) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      const text = node.textContent ?? '';
      for (const { index, 0: word } of patterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        found.push(range);
      }
    }
  }
  CSS.highlights?.set(
    'found',
    found.reduce((marks, range) => marks.add(range), new Highlight()),
  );
  return found;
}
