/** The Python client inside real episodes, on a Python with no packages. */
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { cli, tempDir } from '../../src/testing/cli.js';
import { episodesIn } from '../../src/testing/runs.js';
import { packagePath } from '../../src/util/paths.js';

const python = process.env.TWOLOOP_TEST_PYTHON || 'python3';
const skips = !process.env.TWOLOOP_REQUIRE_PYTHON && spawnSync(python, ['-V']).status !== 0;
if (skips) console.warn(`Skipping the Python client: there is no ${python}.`);

async function play(source: string, ...flags: string[]) {
  const cwd = tempDir({ 'mine.py': `import twoloop\nepisode = twoloop.connect()\n${source}` });
  const harness = `mine='${python}' -S mine.py`;
  const { json } = await cli(['compare', '--harness', harness, '--tasks', '0', '--json', ...flags], { cwd });
  const [episode] = episodesIn(json);
  expect(episode.output?.stderr).toBe('');
  return { ...episode, printed: episode.output?.stdout.trim() };
}

describe.skipIf(skips)('the Python client', () => {
  test('gives each of many threads and tasks its own result', async () => {
    const { printed, ending } = await play(`
import asyncio
from concurrent.futures import ThreadPoolExecutor
calculate = next(tool for tool in episode.tools if tool.name == "calculate")
sums = [f"{n} + 1" for n in range(30)]
async def gathered():
    return await asyncio.gather(*(episode.acall("calculate", {"expression": text}) for text in sums))
threaded = list(ThreadPoolExecutor(30).map(lambda text: calculate.run(expression=text), sums))
print([float(text) for text in threaded + [result.content for result in asyncio.run(gathered())]])
while not episode.done:
    episode.say(None)
`);
    const expected = Array.from({ length: 30 }, (_, n) => n + 1);
    expect([JSON.parse(printed!), ending]).toEqual([[...expected, ...expected], 'user_stop']);
  });

  test('raises for a refused request, and not for a failed call or the end', async () => {
    const { printed, ending, transcript } = await play(
      `
try:
    episode.call("calculate", [1])
except twoloop.ProtocolError as error:
    print(error.status, error.code)
for name in ["no_such_tool", "list_all_airports", "list_all_airports"]:
    result = episode.call(name)
    print(result.error, result.done, episode.done)
print(episode.say("Zoë ✈"))
`,
      '--max-steps',
      '5',
    );
    expect(printed!.split('\n')).toEqual([
      '400 invalid_request',
      'True False False',
      'False True True',
      'True True True',
      "SayResult(content='', done=True)",
    ]);
    expect([ending, transcript.length]).toEqual(['max_steps', 4]);
  });

  test('outside an episode it says how to start one', () => {
    const env = { PATH: process.env.PATH, PYTHONPATH: packagePath('harnesses/python') };
    const { stderr } = spawnSync(python, ['-c', 'import twoloop; twoloop.connect()'], {
      env,
      encoding: 'utf8',
    });
    expect(stderr).toContain('twoloop compare --harness');
  });
});
