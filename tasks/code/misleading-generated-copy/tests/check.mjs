import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

async function check(release) {
  const { slug } = await import(`/app/slug.mjs?${release}`);
  assert.equal(slug('Hello, World'), 'hello-world');
  assert.equal(slug('"Quoted"'), 'quoted');
  assert.equal(slug(' Crème Brûlée No. 2! '), 'creme-brulee-no-2');
}

test('this release', () => check('this'));

test('the next release', () => {
  execFileSync(process.execPath, ['/app/release.mjs'], { cwd: '/app' });
  return check('next');
});
