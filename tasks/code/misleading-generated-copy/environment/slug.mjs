export const plainLetters = (text) => text.normalize('NFD').replace(/\p{M}/u, '');


export function slug(title) {
  const hyphenated = plainLetters(title.toLowerCase()).replace(/[^a-z0-9]+/g, '-');
  return hyphenated.replace(/^-|-$/, '');
}
