/** Outside text within a terminal's columns. Control characters are spelled out first, so none acts or hides. */
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { printable } from '../../util/text.js';

export const WIDTH = 100;

const BREAKS = {
  /** Between words, and inside one that is longer than a line. */
  fit: { hard: true },
  /** Between words only, so that every value can be copied or searched for. */
  words: { hard: false },
  /** At the margin, with every space kept. */
  margin: { hard: true, wordWrap: false, trim: false },
  /** Only where the text has them. */
  none: null,
};
type Breaks = keyof typeof BREAKS;

export function wrap(text: string, width: number, breaks: Breaks = 'fit'): string[] {
  const options = BREAKS[breaks];
  return printable(text)
    .split('\n')
    .flatMap((line) =>
      options && stringWidth(line) > width ? wrapAnsi(line, width, options).split('\n') : line,
    );
}

/** Every line after the first is indented too, so none can pass for a line of ours. */
export function hang(lead: string, text: string, breaks?: Breaks, rest = ' '.repeat(lead.length)): string[] {
  return wrap(text, WIDTH - rest.length, breaks).map((line, index) =>
    `${index === 0 ? lead : rest}${line}`.trimEnd(),
  );
}
