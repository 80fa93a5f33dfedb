/** Each example, with its real package, through the real CLI. */
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FRAMEWORKS } from '../../src/app/init/frameworks.js';
import { cli, tempDir } from '../../src/testing/cli.js';
import { measuresOf, playingInParallel, STEPS, taskToTell } from '../../src/testing/parallel.js';
import { episodesIn, provider } from '../../src/testing/runs.js';
import { packagePath } from '../../src/util/paths.js';

const python = process.env.TWOLOOP_TEST_PYTHON || 'python3';
const MODULES = ['openai', 'agents', 'langchain', 'langchain_openai', 'pydantic_ai', 'anthropic'];
const FIND_MODULES =
  'import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))';
const skipsPython =
  !process.env.TWOLOOP_REQUIRE_PYTHON && spawnSync(python, ['-c', FIND_MODULES, ...MODULES]).status !== 0;
const NO_PACKAGES = `${python} lacks their packages: install requirements-dev.txt, or set TWOLOOP_TEST_PYTHON`;
if (skipsPython) console.warn(`Skipping the Python examples. ${NO_PACKAGES}.`);

const NO_TELEMETRY = {
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  OTEL_SDK_DISABLED: 'true',
  DO_NOT_TRACK: '1',
};

it.for([
  ['TypeScript', 'node --import tsx harnesses/examples/loop.ts'],
  ['Python', `'${python}' harnesses/examples/loop.py`],
  ['shell', 'sh harnesses/examples/loop.sh'],
])('the %s example makes every expected call', async ([language, command], { skip }) => {
  skip(language === 'Python' && skipsPython, NO_PACKAGES);
  const harness = `example=cd '${packagePath()}' && ${command}`;
  const { status, json } = await cli(['compare', '--harness', harness, '--json']);
  const [cell] = json.cells;
  expect({ status, ...cell }).toMatchObject({ status: 0, pass1: 1, lost: 0 });
  expect(cell.actions.matched).toBe(cell.actions.expected);
  expect(cell.actions.matched).toBeGreaterThan(0);
});

describe.each(Object.entries(FRAMEWORKS))('the example for %s', (name, { file, runtime }) => {
  it('has at most 20 lines', () => {
    const source = readFileSync(packagePath('harnesses/examples', file), 'utf8');
    expect(source.trimEnd().split('\n').length).toBeLessThanOrEqual(20);
  });

  it.skipIf(runtime === 'python3' && skipsPython).each([
    ['at a step limit that the reference only just meets', STEPS + 1, 'user_stop', 1],
    ['when the episode ends inside a tool', STEPS - 2, 'max_steps', 0],
  ])('is measured as the reference is, %s', async (_, maxSteps, ending, reward) => {
    const cwd = tempDir();
    symlinkSync(packagePath('node_modules'), join(cwd, 'node_modules'));
    expect((await cli(['init', name], { cwd })).status).toBe(0);
    const task = await taskToTell();
    const server = await provider(playingInParallel(task));
    const command = `${name}='${runtime === 'node' ? runtime : python}' ${file}`;
    const flags = [
      '--harness',
      'reference',
      '--harness',
      command,
      '--tasks',
      task.id,
      '--max-steps',
      `${maxSteps}`,
    ];
    const env = { ...server.env, ...NO_TELEMETRY };
    const { json } = await cli(['compare', ...server.flags, ...flags, '--json'], { cwd, env });

    const [reference, example] = episodesIn(json).sort((a, b) => a.cell - b.cell);
    expect(reference).toMatchObject({ ending, reward });
    expect(example.output?.stderr).not.toMatch(/Traceback|Error/);
    expect(measuresOf(example)).toEqual(measuresOf(reference));
    const [theirs, ours] = json.cells.map(({ pass1, actions, turns, requests }: any) => [
      pass1,
      actions,
      turns,
      requests,
    ]);
    expect(ours).toEqual(theirs);
  });
});
