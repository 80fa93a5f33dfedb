export const plainLetters = (text) => text.normalize('NFD').replace(/\p{M}/u, '');
