/** Each example, through the real CLI. */
import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/util/paths.js';
import { cli } from '../../src/testing/cli.js';

const python = process.env.TWOLOOP_TEST_PYTHON || 'python3';
const hasOpenai = spawnSync(python, ['-c', 'from openai import OpenAI']).status === 0;
const skipsPython = !hasOpenai && !process.env.TWOLOOP_REQUIRE_PYTHON;
const NO_OPENAI = `${python} has no openai package: install requirements-dev.txt, or set TWOLOOP_TEST_PYTHON`;
if (skipsPython) console.warn(`Skipping the Python example. ${NO_OPENAI}.`);

it.for([
  ['TypeScript', 'node --import tsx harnesses/examples/loop.ts'],
  ['Python', `'${python}' harnesses/examples/loop.py`],
  ['shell', 'sh harnesses/examples/loop.sh'],
])('the %s example makes every expected call', async ([language, command], { skip }) => {
  skip(language === 'Python' && skipsPython, NO_OPENAI);
  const harness = `example=cd '${packagePath()}' && ${command}`;
  const { status, json } = await cli(['compare', '--harness', harness, '--json']);
  const [cell] = json.cells;
  expect({ status, ...cell }).toMatchObject({ status: 0, pass1: 1, lost: 0 });
  expect(cell.actions.matched).toBe(cell.actions.expected);
  expect(cell.actions.matched).toBeGreaterThan(0);
});
