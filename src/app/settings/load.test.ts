import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRun } from '../../store/runs.js';
import { cli, tempDir } from '../../testing/cli.js';
import { playing } from '../../testing/provider.js';
import { bundledTasks, KEY, provider } from '../../testing/runs.js';
import { loadSettings } from './load.js';

const yaml = (text: string) => ({ 'twoloop.yaml': text });

test.each<[string, string[], Record<string, string>, RegExp]>([
  ['a flag', ['--tsks', '1'], {}, /--tsks[^]*Valid flags:.*--tasks/],
  ['a number', ['--trials', '1.5'], {}, /--trials must be a whole number/],
  ['a price', ['--price', '0,27,1,10'], {}, /--price must be IN,OUT/],
  ['model arguments', ['--model-args', '{top_p: 1}'], {}, /--model-args must be a JSON object/],
  ['a suite', ['--suite', 'retail'], {}, /"retail".*tau2-airline/],
  ['a task id', ['--tasks', '0,77'], {}, /77[^]*dev3/],
  ['a harness', ['--harness', 'elk'], {}, /"elk".*reference, elm, noop/],
  ['a program', ['--harness', 'a=pythno3 a.py'], {}, /"pythno3" was not found/],
  ['a script', ['--harness', 'a=node gone.mjs'], {}, /no file gone\.mjs/],
  ['a harness twice', ['--harness', 'noop', '--harness', 'NOOP'], {}, /given twice/],
  ["a built-in's name", ['--harness', 'noop=true'], {}, /built-in harness/],
  ['an accuracy', ['--model', 'oracle:90'], {}, /from 0 to 1/],
  ['a built-in user', ['--user-model', 'oracle'], {}, /--user-model.*scripted/],
  ['a missing key', ['--model', 'gpt-4.1'], {}, /OPENAI_API_KEY is not set/],
  ['a URL', ['--model', 'm', '--base-url', 'localhost:8080'], {}, /http or https URL/],
  ['a data folder', ['--suite', 'tau2-airline', '--data', 'nowhere'], {}, /nowhere/],
  ['a shard', ['--shard', '0/3'], {}, /count from 1/],
  ['a scheduler that is absent', ['--shard', 'k8s/3'], {}, /JOB_COMPLETION_INDEX/],
  ['a reason', ['--force', '--json'], {}, /needs a reason/],
  ['a run', ['--resume', 'latest'], {}, /holds no runs/],
  ['a settings file', ['--config', 'gone.yaml'], {}, /gone\.yaml: there is no such file/],
  ['a key', [], yaml('trails: 2'), /"trails".*Valid keys:.*trials/],
  ['a nested key', [], yaml('gate: { minAction: 1 }'), /"minAction".*minActions/],
  [
    'a value',
    [],
    yaml('gate: { minActions: 80 }'),
    /gate\.minActions in twoloop\.yaml is not valid \(.*<=1\)/,
  ],
  ['YAML', [], yaml('tasks: [1,\nseed: : 2'), /not valid YAML/],
  ['a newer format', [], yaml('formatVersion: 99\nlater: 1'), /Upgrade twoloop/],
  [
    'a glob',
    ['--harness', 'a'],
    yaml('harnesses: { a: { command: "true", sources: [gone/*] } }'),
    /matches no file/,
  ],
  [
    "a hand-over of the provider's key",
    ['--harness', 'a'],
    yaml('harnesses: { a: { command: "true", env: { K: "${OPENAI_API_KEY}" } } }'),
    /provider's key/,
  ],
])('%s: a mistake exits 2 before anything is spent', async (_, flags, files, message) => {
  const { status, stdout, stderr, cwd } = await cli(['compare', ...flags], { cwd: tempDir(files) });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect(existsSync(join(cwd, 'results'))).toBe(false);
});

test('files saved on Windows work, and flags win over the file', async () => {
  const server = await provider(playing(await bundledTasks('dev3')));
  const cwd = tempDir({
    'twoloop.yaml': Buffer.from(
      '\uFEFFModel: test-model  \r\nuser_model: Scripted\r\nHARNESS: [ Reference ]\r\ntasks: [0, 1]\r\ntrials: 3\r\nregress:\r\ngate:\r\n  minActions: "0.5"\r\n',
      'utf16le',
    ),
    '.env': `\uFEFFOPENAI_API_KEY = ${KEY} \r\nexport OPENAI_BASE_URL="${server.url}/"\r\n`,
  });
  const { json } = await cli(['compare', '--trials', '1', '--json'], { cwd });
  expect(json).toMatchObject({
    tasks: ['0', '1'],
    trials: 1,
    cells: [{ harness: 'reference', model: 'test-model' }],
  });
  expect(openRun(json.runDir).manifest.gate?.minActions).toBe(0.5);
  expect(server.seen[0].headers.authorization).toBe(`Bearer ${KEY}`);
});

test('numbers and tags in a settings file read as in the first release', async () => {
  const cwd = tempDir(
    yaml('tasks: [01, 002]\nseed: 0x10\napiKeyEnv: !env MY_KEY\nmodelArgs: !args { seed: 007 }'),
  );
  expect(await loadSettings({ config: join(cwd, 'twoloop.yaml') })).toMatchObject({
    tasks: '1,2',
    seed: 16,
    apiKeyEnv: 'MY_KEY',
    modelArgs: { seed: 7 },
  });
});

test('paths in a settings file are relative to the file', async () => {
  const cwd = tempDir({
    'config/ci.yaml':
      'out: runs\nharness: here\nharnesses:\n  here: test -f ci.yaml || sleep 60\ntimeout: 30',
  });
  const { json } = await cli(['compare', '--config', 'config/ci.yaml', '--tasks', '0', '--json'], { cwd });
  expect(json.runDir).toContain(join(cwd, 'config/runs'));
  expect(json.cells[0].episodes[0].ending).toBe('harness_exit');
});
