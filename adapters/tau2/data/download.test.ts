import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sha256 } from '../../../src/util/json.js';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { sharedData } from '../../../src/testing/outside.js';
import { download } from './download.js';

/** Serves a folder on loopback, under /data. */
async function mirror(folder) {
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    const path = join(folder, url!.replace('/data/', ''));
    requests.push(url!);
    response.writeHead(existsSync(path) ? 200 : 404).end(existsSync(path) ? readFileSync(path) : '');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { from: `http://127.0.0.1:${(server.address() as any).port}/data/`, requests };
}

const CONTENT = { 'a.md': 'one', 'deep/b.json': '[2]' };
const files = Object.fromEntries(Object.entries(CONTENT).map(([name, text]) => [name, sha256(text)]));

it('fetches what is missing or damaged, and only that', async () => {
  const { from, requests } = await mirror(tempDir(CONTENT));
  const folder = tempDir({ 'a.md': 'one', 'deep/b.json': '[' });
  expect(await download({ from, folder, files, replace: true })).toEqual(['deep/b.json']);
  expect(await download({ from, folder, files, replace: true })).toEqual([]);
  expect(readFileSync(join(folder, 'deep/b.json'), 'utf8')).toBe('[2]');
  expect(requests).toEqual(['/data/deep/b.json']);
});

it.each([
  [{ ...CONTENT, 'deep/b.json': '[3]' }, /b\.json: its SHA-256 is/],
  [{ 'a.md': 'one' }, /b\.json: the server answered 404/],
])('writes nothing when one file is wrong', async (served, message) => {
  const { from } = await mirror(tempDir(served));
  const folder = tempDir();
  await expect(download({ from, folder, files, replace: true })).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

it("never replaces a file in someone's own folder", async () => {
  const { from, requests } = await mirror(tempDir(CONTENT));
  const folder = tempDir({ 'a.md': 'my edits' });
  await expect(download({ from, folder, files, replace: false })).rejects.toThrow(/a\.md exists/);
  expect([readFileSync(join(folder, 'a.md'), 'utf8'), requests]).toEqual(['my edits', []]);
});

it('exits 3 on a mirror that fails, and 2 on one that is no address', async () => {
  const { from } = await mirror(tempDir());
  expect(await cli(['data', '--from', from])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('404'),
  });
  expect(await cli(['data', '--from', 'a folder'])).toMatchObject({ status: 2 });
});

it('says what to run when the data is missing and nobody can be asked', async () => {
  const { from, requests } = await mirror(tempDir());
  const { status, stderr } = await cli(['tasks', '--suite', 'tau2-airline'], {
    env: { TWOLOOP_DATA_URL: from },
  });
  expect([status, requests]).toEqual([2, []]);
  expect(stderr).toContain('twoloop data');
});

describe.skipIf(!sharedData)('with the real files', () => {
  it('fills the cache, from which tau2-airline then has its published sets', async () => {
    const { from } = await mirror(sharedData!.tau2);
    const { cwd, json } = await cli(['data', '--json'], { env: { TWOLOOP_DATA_URL: from } });
    expect(json.downloaded).toHaveLength(6);
    const listing = (await cli(['tasks', '--suite', 'tau2-airline', '--json'], { cwd })).json;
    expect(listing.pinned).toBe(true);
    expect(listing.sets.map((set) => [set.name, set.tasks, set.expectedActions])).toEqual([
      ['dev3', 3, 5],
      ['write3', 3, 8],
      ['dev', 30, 84],
      ['heldout', 20, 58],
      ['full', 50, 142],
    ]);
    expect(listing.sets.at(-1)).toMatchObject({ writes: 49, floor: { passed: 23, unknown: 0 } });
    expect(listing.sets[0].notes.join(' ')).toMatch(
      /No task of dev3 needs a write.*Task 2 of dev3 is held out/,
    );
  });
});
