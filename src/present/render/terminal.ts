/** Lays a document out as plain text within 100 columns. */
import Table from 'cli-table3';
import { printable } from '../../util/text.js';
import { sum } from '../../analysis/stats/basics.js';
import type { Block, Document, Grid, Item } from '../document.js';

const WIDTH = 100;
const MIN_NAME_WIDTH = 9;
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{1f300}-\u{3fffd}]/gu;
const BORDERS = ['top', 'bottom', 'left', 'right', 'mid'].flatMap((edge) =>
  ['', '-mid', '-left', '-right'].map((part) => [`${edge}${part}`, '']),
);

const widthOf = (text: string): number => text.replace(WIDE, '  ').length;
const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

/** Cuts a text into pieces of at most `width` columns, anywhere. */
function pieces(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  const result = [''];
  for (const character of text) {
    if (widthOf(result.at(-1)! + character) > width) result.push('');
    result[result.length - 1] += character;
  }
  return result;
}

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of oneLine(text).split(' ')) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(...pieces(word, width));
  }
  return lines;
}

function hanging(text: string, first: string, rest: string = ' '.repeat(first.length)): string[] {
  return wrap(text, WIDTH - rest.length).map((line, index) => `${index === 0 ? first : rest}${line}`);
}

function itemLines({ text, details = [], quote }: Item): string[] {
  const quoted = quote === undefined ? [] : printable(quote).replaceAll('\t', '  ').split('\n');
  return [
    ...hanging(text, '- '),
    ...details.flatMap((detail) => hanging(detail, '    ', '      ')),
    ...quoted.flatMap((line) => pieces(line, WIDTH - 6).map((piece) => `    | ${piece}`)),
  ];
}

/** Figures are never cut. A name that is too long for its column gets a line of its own above them. */
function tableLines({ head, rows, textColumns }: Grid, widths: number[], gap: number): string[] {
  const table = new Table({
    chars: { ...Object.fromEntries(BORDERS), middle: ' '.repeat(gap) },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0, compact: true },
    colWidths: widths,
    colAligns: head.map((_, column) => (column < textColumns ? 'left' : 'right')),
  });
  const fits = (name: string): boolean => widthOf(name) <= widths[0]!;
  const figures = rows.filter((row) => row.length > 1);
  table.push(head.map((content) => ({ content, vAlign: 'bottom' as const })));
  for (const [name = '', ...rest] of figures) table.push([fits(name) ? name : '', ...rest]);
  const lines = table.toString().split('\n');
  const body = lines.splice(lines.length - figures.length);
  const rule = '─'.repeat(sum(widths) + gap * (widths.length - 1));
  const rowLines = (row: string[]): string[] => [
    ...(row.length > 1 && fits(row[0]!) ? [] : wrap(row[0]!, WIDTH)),
    ...(row.length > 1 ? body.splice(0, 1) : []),
  ];
  return [...lines, rule, ...rows.flatMap(rowLines)];
}

/** Columns that do not fit go on in another table below, beside the names again. */
function gridLines(grid: Grid): string[] {
  const head = grid.head.map((text) => text.split('\n').flatMap((line) => wrap(line, 18)));
  const rows = grid.rows.map((row) =>
    row.map((text, column) => (column === 0 ? oneLine(text) : wrap(text, 80)[0]!)),
  );
  const figures = rows.filter((row) => row.length > 1);
  const widths = head.map((lines, column) =>
    [...lines, ...figures.map((row) => row[column]!)].reduce(
      (most, text) => Math.max(most, widthOf(text)),
      1,
    ),
  );
  const gap = sum(widths) + 2 * (widths.length - 1) <= WIDTH ? 2 : 1;
  const room = (columns: number[]): number => WIDTH - sum(columns.map((column) => widths[column]! + gap));
  const parts: number[][] = [[]];
  for (let column = 1; column < head.length; column++) {
    if (room([...parts.at(-1)!, column]) < Math.min(widths[0]!, MIN_NAME_WIDTH)) parts.push([]);
    parts.at(-1)!.push(column);
  }
  return parts.flatMap((columns, index) => {
    const pick = (row: string[]): string[] => (row.length > 1 ? [0, ...columns].map((c) => row[c]!) : row);
    const part = {
      head: pick(head.map((lines) => lines.join('\n'))),
      rows: rows.map(pick),
      textColumns: 1 + columns.filter((column) => column < grid.textColumns).length,
    };
    const nameWidth = Math.min(widths[0]!, room(columns));
    return [
      ...(index > 0 ? [''] : []),
      ...tableLines(part, [nameWidth, ...columns.map((c) => widths[c]!)], gap),
    ];
  });
}

function blockLines(block: Block): string[] {
  if ('lines' in block) return block.lines.flatMap((line) => wrap(line, WIDTH));
  const title = block.title === undefined ? [] : wrap(block.title, WIDTH);
  return [...title, ...('grid' in block ? gridLines(block.grid) : block.items.flatMap(itemLines))];
}

/** Lines that open the document stand directly under its title. */
export function renderTerminal({ title, blocks }: Document): string {
  const body = blocks.flatMap((block, index) => [
    ...(index === 0 && 'lines' in block ? [] : ['']),
    ...blockLines(block),
  ]);
  return [...wrap(title, WIDTH), ...body].map((line) => line.trimEnd()).join('\n');
}
