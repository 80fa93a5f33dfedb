/** Small helpers for wording replies. */

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b and c`. */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** `$1,628` or `$12.50`. Not `toLocaleString`, which loads several MiB of locale data. */
export function dollars(amount: number): string {
  const digits = Math.abs(amount).toFixed(2).replace('.00', '');
  return `${amount < 0 ? '-' : ''}$${digits.replace(/\B(?=(\d{3})+(?!\d))/g, ',')}`;
}

export function sum(values: readonly number[]): number {
  return Math.round(values.reduce((total, value) => total + value, 0) * 100) / 100;
}

/** The first item of each key, in order. */
export function distinct<T>(items: readonly T[], key: (item: T) => unknown = (item) => item): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => !seen.has(key(item)) && seen.add(key(item)));
}

/** Whether `word` stands in `text` as a whole word or phrase, in any letter case. */
export function mentions(text: string, word: string): boolean {
  return wordPattern(word, 'i').test(text);
}

export function wordPattern(word: string, flags: string = ''): RegExp {
  return new RegExp(`(?<![A-Za-z0-9])${word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')}(?![A-Za-z0-9])`, flags);
}
