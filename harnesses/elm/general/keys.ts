/** What the names of tools, parameters and fields say about their values. */

/** `fileNames`, `file_names` and `file-names` all give `file`, `names`. */
export function wordsIn(key: string): string[] {
  return key
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/[\s_.-]+/)
    .filter(Boolean);
}

export const labelOf = (key: string): string => wordsIn(key).join(' ');

export const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '');

const ID = /^(id|uuid)s?$/;
const OTHER_HANDLE = /^(number|name|key|code)s?$/;

export const isIdKey = (key: string): boolean => ID.test(wordsIn(key).at(-1) ?? '');

/** Whether the key's value may stand for a thing, as an id, a number or a name does. */
export const isHandleKey = (key: string): boolean =>
  isIdKey(key) || OTHER_HANDLE.test(wordsIn(key).at(-1) ?? '');

/** The kind of thing that a key is about: `new_ticket_ids` and `tickets` both give `ticket`. `id` gives none. */
export function kindOf(key: string): string {
  const words = wordsIn(key).slice(0, isHandleKey(key) ? -1 : undefined);
  return singular(words.filter((word, index) => index > 0 || word !== 'new').join(' '));
}

/** A kind may be named by its first words alone. */
export const sameKind = (a: string, b: string): boolean =>
  a === b || a.startsWith(`${b} `) || b.startsWith(`${a} `);
