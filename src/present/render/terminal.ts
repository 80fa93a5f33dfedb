/** Lays a document out as plain text within 100 columns. */
import Table from 'cli-table3';
import widthOf from 'string-width';
import { printable } from '../../util/text.js';
import { sum } from '../../analysis/stats/basics.js';
import { type Block, type Document, type Grid, type Item, plainText, textOf } from '../document.js';
import { hang, WIDTH, wrap } from './wrap.js';

const MIN_NAME_WIDTH = 9;
const BORDERS = ['top', 'bottom', 'left', 'right', 'mid'].flatMap((edge) =>
  ['', '-mid', '-left', '-right'].map((part) => [`${edge}${part}`, '']),
);

const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();
const paragraph = (text: string): string[] => wrap(oneLine(text), WIDTH);

function itemLines(item: Item): string[] {
  const { details = [], quote } = item;
  return [
    ...hang('- ', oneLine(plainText(item))),
    ...details.flatMap((detail) => hang('    ', oneLine(plainText(detail)), 'fit', '      ')),
    ...(quote === undefined ? [] : hang('    | ', quote.replaceAll('\t', '  '), 'margin', '    | ')),
  ];
}

/** Figures are never cut. A name that is too long for its column gets a line of its own above them. */
function tableLines(
  { head, textColumns }: Omit<Grid, 'rows'>,
  rows: string[][],
  widths: number[],
  gap: number,
): string[] {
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
  const head = grid.head.map((text) => text.split('\n').flatMap((line) => wrap(oneLine(line), 18)));
  const rows = grid.rows.map((row) =>
    row
      .map(textOf)
      .map(oneLine)
      .map((text, column) => (column === 0 ? text : wrap(text, 80)[0]!)),
  );
  const figures = rows.filter((row) => row.length > 1);
  const widths = head.map((lines, column) =>
    Math.max(1, ...[...lines, ...figures.map((row) => row[column]!)].map((text) => widthOf(text))),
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
      textColumns: 1 + columns.filter((column) => column < grid.textColumns).length,
    };
    const nameWidth = Math.min(widths[0]!, room(columns));
    return [
      ...(index > 0 ? [''] : []),
      ...tableLines(part, rows.map(pick), [nameWidth, ...columns.map((c) => widths[c]!)], gap),
    ];
  });
}

function blockLines(block: Block): string[] {
  if ('lines' in block) return block.lines.map(textOf).flatMap(paragraph);
  const title = block.title === undefined ? [] : paragraph(block.title);
  if ('code' in block) return [...title, ...hang('  ', block.code.join('\n'), 'none')];
  return [...title, ...('grid' in block ? gridLines(block.grid) : block.items.flatMap(itemLines))];
}

/** Lines that open the document stand directly under its verdict and title. */
export function renderTerminal({ title, verdict, blocks }: Document): string {
  const body = blocks.flatMap((block, index) => [
    ...(index === 0 && 'lines' in block ? [] : ['']),
    ...blockLines(block),
  ]);
  return [...(verdict ? paragraph(verdict) : []), ...paragraph(title), ...body]
    .map((line) => line.trimEnd())
    .join('\n');
}
