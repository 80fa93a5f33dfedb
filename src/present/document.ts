/** What a view says, apart from how it is laid out. The terminal, Markdown and the report show the same one. */
import type { Mark } from '../analysis/marks.js';
import type { Anchor } from '../records/anchor.js';
import type { EpisodeSummary } from '../records/summary.js';
import type { Slot } from '../store/runs.js';
import { listed } from '../util/format.js';

/** An episode, or one step of it. */
export type Place = Slot & Anchor;

export type Occurrence = Place & { text: string };

export interface Detail {
  /** What the text is about. */
  subject?: string;
  text: string;
  /** Makes it a check. `null`: the check could not be made. */
  ok?: boolean | null;
  /** Where to see the subject. */
  episode?: Place;
}

/** A point in a list. */
export interface Item extends Pick<Detail, 'subject' | 'text' | 'episode'> {
  /** The name by which JSON and the manual know it. */
  code?: string;
  /** Where it was seen, a task each. `cell` is -1 for what belongs to no one cell. */
  occurrences?: Occurrence[];
  /** Named lists of the episodes behind it. Only a page shows them. */
  episodes?: { name: string; places: Occurrence[] }[];
  details?: Detail[];
  /** Shown as it is, line by line. */
  quote?: string;
}

/** A count of passes in a grid. A page has the colour and the room for more than its text. */
export interface Score {
  text: string;
  status: 'passed' | 'failed' | 'mixed';
  beside: string;
}

export interface Grid {
  /** A line break in a heading may be used or not. */
  head: string[];
  /** A row of one text is a subheading. */
  rows: (string | Score)[][];
  /** How many columns on the left hold words. The rest hold figures. */
  textColumns: number;
}

export type Block =
  | { lines: (string | Mark)[] }
  | { title: string; items: Item[] }
  | { title?: string; grid: Grid }
  /** Lines that must stay whole to be copied or compared, such as a command or a diff. */
  | { title: string; code: string[] };

export interface Document {
  title: string;
  /** All of it in one sentence. */
  verdict?: string;
  blocks: Block[];
}

/** A list, or nothing when it has no items. */
export function listBlock(title: string, items: Item[]): Block[] {
  return items.length === 0 ? [] : [{ title, items }];
}

/** Episodes of one cell as places to go to. `text` says what is to be seen there. */
export function placesOf(
  cell: number,
  episodes: readonly EpisodeSummary[],
  text: (episode: EpisodeSummary) => string,
): Occurrence[] {
  return episodes.map((episode) => ({ cell, task: episode.task, trial: episode.trial, text: text(episode) }));
}

export const textOf = (part: string | { text: string }): string =>
  typeof part === 'string' ? part : part.text;

export const checkWord = (ok: boolean | null): string => (ok === null ? 'not checked' : ok ? 'ok' : 'FAILED');

/** An item or a detail where there are no links or colours. */
export function plainText({ ok, subject, text, occurrences = [] }: Item & Detail): string {
  const line = [ok !== undefined && checkWord(ok), subject, text].filter(Boolean).join(': ');
  const tasks = [...new Set(occurrences.map(({ task }) => task))];
  if (tasks.length < 2) return line;
  // Some suites' ids are a line long each.
  const short = tasks.every((task) => task.length <= 20);
  return `${line} ${short ? `All tasks: ${listed(tasks, 60)}.` : `On ${tasks.length} tasks in all.`}`;
}
