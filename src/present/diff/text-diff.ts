/** A unified diff, cut down to what a person can read. */
import { structuredPatch } from 'diff';

const CONTEXT_LINES = 2;
const CONTEXT_CHARACTERS = 70;
const MAX_LINES = 200;
/** Beyond this many changed lines, finding the shortest diff takes long and helps nobody. */
const MAX_EDITS = 1000;

/** The stretch of a long line in which it differs from its counterpart, with a little around it. */
function narrowed(line: string, other: string | undefined): string {
  if (other === undefined) return line;
  let [start, tail] = [1, 0];
  while (start < line.length && line[start] === other[start]) start++;
  while (tail < Math.min(line.length, other.length) - start && line.at(-1 - tail) === other.at(-1 - tail))
    tail++;
  const [from, to] = [Math.max(1, start - CONTEXT_CHARACTERS), line.length - tail + CONTEXT_CHARACTERS];
  return `${line[0]}${from > 1 ? '…' : ''}${line.slice(from, to)}${to < line.length ? '…' : ''}`;
}

function hunkLines(lines: readonly string[]): string[] {
  return lines.map((line, index) => {
    if (line[0] === ' ')
      return line.length > 2 * CONTEXT_CHARACTERS ? `${line.slice(0, 2 * CONTEXT_CHARACTERS)}…` : line;
    const other = lines[index + (line[0] === '-' ? 1 : -1)];
    return narrowed(line, other?.[0] === (line[0] === '-' ? '+' : '-') ? other : undefined);
  });
}

/** `null` stands for no text at all. */
export function textDiff(a: string | null, b: string | null): string[] {
  const [before = '', after = ''] = [a, b].map((text) => (text === null ? '' : `${text}\n`));
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MAX_EDITS,
  });
  const signed = (sign: string, text: string | null): string[] =>
    text
      ?.split('\n')
      .slice(0, MAX_LINES / 2)
      .map((line) => sign + line) ?? [];
  if (!patch) return ['@@ too different to align: how each starts', ...signed('-', a), ...signed('+', b)];
  const lines = patch.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunkLines(hunk.lines)]);
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), `@@ and ${lines.length - MAX_LINES} more lines`]
    : lines;
}
