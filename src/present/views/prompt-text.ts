/** Why a loop costs what it does: its prompt by parts, and the share that was read from a cache. */
import { type Sender, senderOf } from '../../analysis/prompt.js';
import { PROMPT_PARTS, type PromptParts } from '../../records/episode.js';
import type { Summary } from '../../records/summary.js';
import { grouped, UNKNOWN } from '../../util/format.js';
import type { Block } from '../document.js';
import { NOTABLE_RATIO, timesText } from './expense.js';

const PART_NAMES: Record<keyof PromptParts, string> = {
  instructions: 'instructions',
  tools: 'tool definitions',
  conversation: 'conversation',
  results: 'tool results',
};

const shareText = (share: number | null | undefined): string =>
  share == null ? UNKNOWN : `${Math.round(share * 100)}%`;
const partOf = ({ prompt, ran }: Sender, part: keyof PromptParts): number | null =>
  prompt?.parts && ran > 0 ? prompt.parts[part] / ran : null;
const totalOf = ({ prompt, ran }: Sender): number | null =>
  prompt?.totalChars == null || ran === 0 ? null : prompt.totalChars / ran;

export const PROMPT_TITLE = 'Prompt, in characters an episode';
export const PROMPT_COLUMNS: [heading: string, value: (cell: Sender) => string][] = [
  ['first\nrequest', ({ prompt }) => grouped(prompt?.firstChars ?? null)],
  ['all\nrequests', (cell) => grouped(totalOf(cell))],
  ...PROMPT_PARTS.map((part): (typeof PROMPT_COLUMNS)[number] => [
    PART_NAMES[part].replace(' ', '\n'),
    (cell) => grouped(partOf(cell, part)),
  ]),
  ['tokens\ncached', ({ prompt }) => shareText(prompt?.cachedShare)],
];

export const hasPrompt = ({ prompt }: Pick<Sender, 'prompt'>): boolean =>
  Boolean(prompt?.totalChars) || prompt?.cachedShare != null;

export function promptBlocks({ cells }: Summary): Block[] {
  const rows = cells
    .filter(hasPrompt)
    .map((cell) => [cell.label, ...PROMPT_COLUMNS.map(([, of]) => of(senderOf(cell)))]);
  const head = ['harness', ...PROMPT_COLUMNS.map(([heading]) => heading)];
  return rows.length === 0 ? [] : [{ title: PROMPT_TITLE, grid: { head, rows, textColumns: 1 } }];
}

/** The part that makes most of the gap between the heaviest prompt and the lightest. A loop that lost episodes sent less for that reason. */
export function promptLines({ cells, kind }: Summary): string[] {
  const senders = cells
    .map((cell) => ({ ...cell, ...senderOf(cell) }))
    .filter((cell) => totalOf(cell) && cell.lost === 0);
  const sorted = senders.toSorted((a, b) => totalOf(a)! - totalOf(b)!);
  const [light, heavy] = [sorted[0], sorted.at(-1)];
  // In a gate, each loop plays tasks of its own.
  if (!light || !heavy || kind === 'gate' || totalOf(heavy)! < NOTABLE_RATIO * totalOf(light)!) return [];
  const gap = (part: keyof PromptParts): number => partOf(heavy, part)! - partOf(light, part)!;
  const part = PROMPT_PARTS.reduce((a, b) => (gap(b) > gap(a) ? b : a));
  const cached = heavy.prompt!.cachedShare;
  const cache = cached === null ? '' : ` ${shareText(cached)} of its input tokens were cached.`;
  const ratio = timesText(totalOf(heavy)! / totalOf(light)!);
  return [
    `${heavy.label} sends ${ratio} ${light.label}'s prompt, with the widest gap in ${PART_NAMES[part]}.${cache}`,
  ];
}
