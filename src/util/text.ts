// C0 and C1 controls other than tab and line feed, and the marks that reverse the direction of text.
// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Outside text made safe for a terminal: control characters are spelled out and do nothing. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROLS, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length <= 2 ? `\\x${code.padStart(2, '0')}` : `\\u${code}`;
  });
}

/** One line of at most `limit` characters. */
export function clip(text: string, limit: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1)}…`;
}

/** `1 task`, `2 tasks`. */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** The choice that `name` means, forgiving letter case and stray spaces. */
export function findName(name: string, choices: readonly string[]): string | undefined {
  const wanted = name.trim();
  return choices.find((c) => c === wanted) ?? choices.find((c) => c.toLowerCase() === wanted.toLowerCase());
}

/** A key as it is compared, so that `max-rss`, `max_rss` and `MaxRss` all mean `maxRss`. */
export const squeeze = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');

/** `${NAME}` in a setting, which stands for that variable's value. */
export const VARIABLE = /\$\{(\w+)\}/g;

/** `null` when `source` is no valid regular expression. */
export function regExpOf(source: string, flags: string = ''): RegExp | null {
  try {
    return new RegExp(source, flags);
  } catch {
    return null;
  }
}

/** As one word for a shell. */
export const singleQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
