import { expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { episodesIn } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';

async function seenBy(env: Record<string, string>, configured = '{}') {
  const cwd = tempDir({
    'print.mjs': 'console.log(JSON.stringify(process.env))',
    'twoloop.yaml': `harnesses:\n  mine: { command: node print.mjs, env: ${configured} }`,
  });
  const { json } = await cli(['compare', '--harness', 'mine', '--tasks', '0', '--json'], { cwd, env });
  return JSON.parse(episodesIn(json)[0].output!.stdout);
}

test("the user's opt-outs and PYTHONPATH reach the harness", async () => {
  const optOuts = {
    OPENAI_AGENTS_DISABLE_TRACING: 'true',
    LANGSMITH_TRACING: 'false',
    OTEL_SDK_DISABLED: 'true',
    DO_NOT_TRACK: '1',
  };
  expect(await seenBy({ ...optOuts, PYTHONPATH: '/mine' })).toMatchObject({
    ...optOuts,
    PYTHONPATH: `/mine:${packagePath('harnesses/python')}`,
  });
});

test("only a harness's own settings switch an export on", async () => {
  const seen = await seenBy({ OPENAI_AGENTS_DISABLE_TRACING: '0', LANGSMITH_TRACING: 'true' });
  expect([seen.OPENAI_AGENTS_DISABLE_TRACING, seen.LANGSMITH_TRACING]).toEqual(['1', undefined]);
  const configured = await seenBy({}, "{ OPENAI_AGENTS_DISABLE_TRACING: '0' }");
  expect(configured.OPENAI_AGENTS_DISABLE_TRACING).toBe('0');
});
