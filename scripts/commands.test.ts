/** Every `twoloop` command of the README and the quickstart runs, in the order of its page. */
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { cli, tempDir } from '../src/testing/cli.js';
import { programsDir } from '../src/testing/outside.js';
import { cliWithPrograms } from '../src/testing/programs.js';
import { playing } from '../src/testing/provider.js';
import { bundledTasks, KEY, provider } from '../src/testing/runs.js';
import { packagePath } from '../src/util/paths.js';

const python = process.env.TWOLOOP_TEST_PYTHON;
const hasOpenAi = !!python && spawnSync(python, ['-c', 'import openai']).status === 0;
const PATH = [dirname(python ?? ''), process.env.PATH].join(delimiter);
/** Still a wide run, and much quicker than the pages' own. */
const FEW = 'fresh:6:1';

type Step = { file: string; text: string } | { args: string[] };

/** A block that opens with a file's name is that file. Any other, or a span of code, may hold commands. */
function stepsOf(page: string): Step[] {
  const code = readFileSync(packagePath(page), 'utf8').matchAll(
    /^```\w*\n([^]*?)^```|`(twoloop [^`A-Z]+)`/gm,
  );
  return [...code].flatMap(([, block, span]): Step[] => {
    const text = block ?? span;
    const file = /^# (\S+\.\w+)\n/.exec(text)?.[1];
    if (file) return [{ file, text }];
    const lines = text.replace('npm run compare --', 'twoloop compare').replace(/fresh:\d+/g, FEW);
    const commands = lines.split(/\n| && /).filter((line) => line.startsWith('twoloop '));
    return commands.map((line) => ({
      args: parse(line)
        .filter((word) => typeof word === 'string')
        .slice(1),
    }));
  });
}

const needsPrograms = (step: Step) => 'args' in step && step.args.includes('codex');

async function follow(steps: Step[], cwd: string) {
  const server = await provider(playing([...(await bundledTasks('dev')), ...(await bundledTasks(FEW))]));
  const outputs: string[] = [];
  for (const step of steps) {
    if ('file' in step) {
      writeFileSync(join(cwd, step.file), step.text.replace(/^baseUrl: .*/m, `baseUrl: ${server.url}`));
      continue;
    }
    const { status, stdout, stderr } = await cli(step.args, { cwd, env: { PATH, DEEPSEEK_API_KEY: KEY } });
    expect(status, `twoloop ${step.args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
    outputs.push(stdout);
  }
  return { outputs, server };
}

test.skipIf(!hasOpenAi)('the quickstart ends in a complete run of its loop on a provider', async () => {
  const cwd = tempDir();
  const { server } = await follow(stepsOf('docs/quickstart.md'), cwd);
  const { json } = await cli(['report', 'latest', '--json'], { cwd });
  expect(json).toMatchObject({
    complete: true,
    cells: [{ passed: 6 }, { harness: 'mine', passed: 6 }, { passed: 0 }],
  });
  expect(server.seen.length).toBeGreaterThan(0);
});

test.skipIf(!hasOpenAi)("the README's commands run, and the first prints its table", async () => {
  const cwd = tempDir();
  await cli(['compare', '--harness', 'reference'], { cwd });
  await cli(['export', '--format', 'tau2', '-o', 'results.json'], { cwd });
  const loop = stepsOf('docs/quickstart.md').filter((step) => 'file' in step && step.file.endsWith('.py'));
  const { outputs } = await follow(
    [...loop, ...stepsOf('README.md').filter((step) => !needsPrograms(step))],
    cwd,
  );
  const rowsButMemory = (text: string) =>
    text
      .match(/^(reference|elm|noop) +\d.*/gm)!
      .slice(0, 3)
      .map((row) => row.split(/ +/).toSpliced(8, 1));
  expect(rowsButMemory(outputs[0])).toEqual(rowsButMemory(readFileSync(packagePath('README.md'), 'utf8')));
});

test.skipIf(!programsDir)("the README's comparison of programs passes with each of them", async () => {
  const [{ args }]: any = stepsOf('README.md').filter(needsPrograms);
  const { json } = await cliWithPrograms([...args, '--json']);
  expect(json.cells.map(({ passed }: any) => passed)).toEqual([3, 3, 3, 0]);
});
