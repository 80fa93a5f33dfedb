import { plainLetters } from './letters.mjs';

export function slug(title) {
  const hyphenated = plainLetters(title.toLowerCase()).replace(/[^a-z0-9]+/g, '-');
  return hyphenated.replace(/^-|-$/, '');
}
