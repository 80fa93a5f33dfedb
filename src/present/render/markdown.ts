/** Lays a document out as GitHub-flavoured Markdown, in which all its text stays text. */
import { printable } from '../../util/text.js';
import { type Block, type Document, type Grid, type Item, plainText, textOf } from '../document.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

function plain(text: string): string {
  return (
    printable(text)
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/[&<>]/g, (character) => ENTITIES[character]!)
      // An underscore inside a word means nothing. A bare address would become a link.
      .replace(/[\\`*[\]|~#$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, '\\$&')
      .replace(/^[-+=](?=.)|(?<=^\d+)[.)](?= |$)/, '\\$&')
  );
}

function fenced(text: string, indent: string): string[] {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return [`${fence}text`, ...printable(text).split('\n'), fence].map((line) => `${indent}${line}`);
}

function itemLines(item: Item): string[] {
  const { details = [], quote } = item;
  const quoted = quote === undefined ? [] : fenced(quote, '  ');
  return [
    `- ${plain(plainText(item))}`,
    ...details.map((detail) => `  - ${plain(plainText(detail))}`),
    ...quoted,
  ];
}

function gridLines({ head, rows, textColumns }: Grid): string[] {
  const line = (texts: string[]): string => `| ${head.map((_, column) => texts[column] ?? '').join(' | ')} |`;
  return [
    line(head.map(plain)),
    line(head.map((_, column) => (column < textColumns ? '---' : '--:'))),
    ...rows.map((row) =>
      line(row.length > 1 ? row.map(textOf).map(plain) : [`**${plain(textOf(row[0]!))}**`]),
    ),
  ];
}

function paragraphs(block: Block): string[] {
  if ('lines' in block) return block.lines.map(textOf).map(plain);
  const body =
    'code' in block
      ? fenced(block.code.join('\n'), '')
      : 'grid' in block
        ? gridLines(block.grid)
        : block.items.flatMap(itemLines);
  return [...(block.title === undefined ? [] : [`## ${plain(block.title)}`]), body.join('\n')];
}

export function renderMarkdown({ title, verdict, blocks }: Document): string {
  const opening = verdict ? [`**${plain(verdict)}**`] : [];
  return `${[`# ${plain(title)}`, ...opening, ...blocks.flatMap(paragraphs)].join('\n\n')}\n`;
}
