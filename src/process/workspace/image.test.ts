/** A task's image, built by the real buildah from this machine's bash, so that no registry is asked. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, tempDir } from '../../testing/cli.js';
import { hasBuilder } from '../../testing/isolation.js';
import { episodesIn } from '../../testing/runs.js';
import { taskFiles } from '../../testing/workspaces.js';

const DOCKERFILE = `FROM scratch
COPY system /
ENV GREETING=hello
WORKDIR /srv/work
RUN echo built > made.txt
`;
const TESTS = `[ "$(</srv/work/made.txt) $(</installed)" = "edited hello" ] && passed=1
echo \${passed:-0} > /logs/verifier/reward.txt`;
/** It runs what the oracle answers, and passes only if it starts in a fresh copy of the image. */
const PROGRAM = `#!/usr/bin/env node
const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key } = process.env;
const tools = [{ type: 'function', function: { name: 'bash', parameters: { properties: { command: {} } } } }];
if (process.argv[2] === '--version') console.log('1.0');
else fetch(url + '/chat/completions', { method: 'POST', headers: { authorization: 'Bearer ' + key },
  body: JSON.stringify({ messages: [{ role: 'user', content: 'Go' }], tools }) })
  .then((answer) => answer.json())
  .then(({ choices }) => JSON.parse(choices[0].message.tool_calls[0].function.arguments))
  .then(({ command }) => require('child_process').execSync(command));`;

test.runIf(hasBuilder)('an image is built once, and each episode works in a copy of its own', async () => {
  const cwd = tempDir({
    'twoloop.yaml': 'suite: tasks\nharnesses: { mine: { program: ./install/bin/mine } }',
    'install/bin/mine': PROGRAM,
    ...taskFiles('a', {
      'task.toml': '[environment]\nnetwork_mode = "no-network"',
      'environment/Dockerfile': DOCKERFILE,
      'solution/solve.sh': '[ ! -e /installed ] && echo $GREETING > /installed && echo edited > made.txt',
      'tests/test.sh': TESTS,
    }),
  });
  execFileSync('chmod', ['+x', join(cwd, 'install/bin/mine')]);
  const programs = ['/bin/bash', '/bin/sh', '/usr/bin/env'];
  const libraries = String(execFileSync('ldd', [...programs, process.execPath])).match(/\/\S+(?= \()/g)!;
  for (const path of new Set([...programs, ...libraries]))
    cpSync(path, join(cwd, 'tasks/a/environment/system', path), { dereference: true });

  const env = { BUILDAH_ISOLATION: 'chroot' };
  const compare = (...flags: string[]) => cli(['compare', '--json', ...flags], { cwd, env });
  const images = () => readdirSync(join(cwd, '.cache/twoloop/images'));
  const inBuilder = () => String(execFileSync('buildah', ['images', '--quiet']));
  const before = inBuilder();
  const { json } = await compare(
    '--harness',
    'reference',
    '--harness',
    'mine',
    '--harness',
    'noop',
    '--trials',
    '2',
  );
  expect(json.cells).toMatchObject([{ passed: 2 }, { passed: 2 }, { passed: 0, lost: 0 }]);
  expect(episodesIn(json)[2]!.changes!.files).toEqual([
    { path: 'made.txt', status: 'changed', patch: '@@ -1,1 +1,1 @@\n-built\n+edited' },
  ]);
  const [built] = images();
  expect(inBuilder()).toBe(before);

  appendFileSync(join(cwd, 'tasks/a/instruction.md'), ' Please.');
  expect((await compare('--harness', 'noop')).stderr).not.toContain('Building');
  expect((await compare('--isolation', 'folders')).status).toBe(2);
  appendFileSync(join(cwd, 'tasks/a/environment/Dockerfile'), 'RUN echo no such package; exit 9\n');
  expect(await compare()).toMatchObject({ status: 2, stderr: expect.stringContaining('no such package') });
  expect(images()).toEqual([built]);
});

test.runIf(hasBuilder)(
  'an image that inherits a user other than root is refused before the run',
  async () => {
    const Dockerfile = 'FROM scratch AS base\nCOPY notes.txt /\nUSER 1000\nFROM base\n';
    const cwd = tempDir(taskFiles('a', { 'environment/Dockerfile': Dockerfile }));
    const run = await cli(['compare', '--suite', 'tasks'], { cwd, env: { BUILDAH_ISOLATION: 'chroot' } });
    expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('runs as 1000') });
  },
);
