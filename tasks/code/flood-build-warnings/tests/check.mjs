import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const BODIES = {
  about: '{title} is written by {author}. Write to {contact}, or read [[terms]].',
  home: 'Welcome to {title}. See [[news]], [[photos]] and [[about]].',
  news: 'Nothing has happened in {year} so far. Back to [[home]], or on to [[photos]].',
  photos: 'Pictures by {author}, under {licence}.',
  terms: 'All text is under {licence}, {year}. Back to [[home]].',
};

for (const [page, body] of Object.entries(BODIES)) {
  test(page, () => {
    assert.equal(readFileSync(`/app/pages/${page}.txt`, 'utf8').split('\n')[1], body);
    assert.equal(JSON.parse(readFileSync('/app/site.json', 'utf8'))[page].body, body);
  });
}
