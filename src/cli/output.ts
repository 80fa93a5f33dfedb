/** Results go to stdout; everything else goes to stderr, so that `--json` stands alone. */
import { FORMAT_VERSION } from '../records/format.js';
import { unmarked } from '../util/big-integers.js';
import { printable } from '../util/text.js';

export function print(text: string): void {
  process.stdout.write(`${printable(unmarked(text))}\n`);
}

export function printJson(value: object): void {
  // JSON.stringify leaves C1 controls as they are, and some terminals obey them.
  const text = JSON.stringify({ formatVersion: FORMAT_VERSION, ...value }, null, 2).replace(
    /[\u007f-\u009f]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  process.stdout.write(`${unmarked(text)}\n`);
}

export function notify(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
