import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, tempDir } from '../../testing/cli.js';
import { packagePath } from '../../util/paths.js';

const read = (cwd: string, file: string) => readFileSync(join(cwd, file), 'utf8');

test('what it writes runs with a bare compare', async () => {
  const cwd = tempDir();
  symlinkSync(packagePath('node_modules'), join(cwd, 'node_modules'));
  const { json } = await cli(['init', ' Vercel-AI', '--json'], { cwd });
  expect(json.written).toEqual(['vercel_ai_loop.mjs', 'twoloop-client.mjs', 'twoloop.yaml']);
  const { cells } = (await cli(['compare', '--tasks', '0', '--json'], { cwd })).json;
  expect(cells.map(({ harness, passed }: any) => `${harness} ${passed}`)).toEqual([
    'reference 1',
    'vercel-ai 1',
    'noop 0',
  ]);
});

test('a project that has twoloop installed imports its client', async () => {
  const cwd = tempDir();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packagePath(), join(cwd, 'node_modules/twoloop'));
  expect((await cli(['init', 'vercel-ai', '--json'], { cwd })).json.written).toHaveLength(2);
  expect(read(cwd, 'vercel_ai_loop.mjs')).toContain("from 'twoloop/client'");
});

test('it overwrites nothing, and hides no settings behind its own', async () => {
  const cwd = tempDir({ 'langchain_loop.py': 'mine', 'twoloop.yml': 'trials: 2' });
  const { status, stdout } = await cli(['init', 'langchain'], { cwd });
  expect([status, read(cwd, 'langchain_loop.py'), read(cwd, 'twoloop.yml')]).toEqual([
    0,
    'mine',
    'trials: 2',
  ]);
  expect(readdirSync(cwd)).not.toContain('twoloop.yaml');
  expect(stdout).toMatch(
    /left unchanged: langchain_loop.py, twoloop.yml[^]*command: python3 langchain_loop.py/,
  );
});

test.each([[[]], [['crewai']]])('%j gets the list of templates', async (args) => {
  const { status, stderr, cwd } = await cli(['init', ...args]);
  expect([status, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain('openai-agents, vercel-ai');
});

test('the workspace task that it writes passes its check, and runs', async () => {
  const { json, cwd } = await cli(['init', 'workspace', '--json']);
  const [check, compare] = json.next.map((command) => [...command.split(' ').slice(1), '--json']);
  expect((await cli(check, { cwd })).json).toMatchObject({ problems: [], passIdle: [] });
  const { cells } = (await cli(compare, { cwd })).json;
  expect(cells.map(({ harness, passed }: any) => `${harness} ${passed}`)).toEqual(['reference 1', 'noop 0']);
});
