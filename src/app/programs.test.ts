/** A program that its user describes. The real ones are in real-programs.test.ts. */
import { expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { episodesIn, fixture } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';

const NOTE = 'It\'s "$(echo unsafe)" `x` \\n ${UNKNOWN} é';
const sixth = {
  program: fixture('sixth.mjs'),
  env: { SIXTH_KEY: '${OPENAI_API_KEY}' },
  varies: 'Time: \\d+',
  files: { '.sixth/config.json': { url: '${OPENAI_BASE_URL}', note: NOTE } },
  conversation: { args: '--mcp "$TWOLOOP_MCP_URL" --system "$TWOLOOP_POLICY"', resume: '--continue' },
};
const compare = (harnesses: object, flags: string[], env = {}) =>
  cli(['compare', ...flags, '--tasks', '4'], {
    cwd: tempDir({ 'twoloop.yaml': JSON.stringify({ harnesses }) }),
    env,
  });

test("it has the reference's conversation, and its version is in its fingerprint and the report", async () => {
  const flags = ['reference', 'sixth', 'broken'].flatMap((name) => ['--harness', name]);
  const { json, cwd } = await compare({ sixth, broken: { ...sixth, args: '--fail' } }, [...flags, '--json']);
  const [reference, played, broken] = episodesIn(json);
  expect([played.reward, played.transcript]).toEqual([1, reference.transcript]);
  expect((played.traffic[0].request!.messages[0] as any).content).toContain(`${NOTE}\n# Airline`);
  expect(broken).toMatchObject({ ending: 'harness_exit', output: { stderr: 'Out of credit\n' } });

  const version = '3.10.1-beta.2';
  expect(json.cells[1]).toMatchObject({ version, fingerprintParts: { version } });
  expect((await cli(['report', json.runDir, '--verbose'], { cwd })).stdout).toContain(`sixth ${version}`);
  const replayed = await cli(['compare', '--replay', json.runDir, '--harness', 'sixth', '--json'], { cwd });
  expect(episodesIn(replayed.json)[0].transcript).toEqual(played.transcript);
});

test.each([
  [{}, 'Codex', 'npm install -g @openai/codex'],
  [{ mine: { program: 'absent', install: 'brew install absent' } }, 'mine', 'brew install absent'],
  [{ mine: { program: packagePath('package.json') } }, 'mine', 'executable'],
  [{ mine: { ...sixth, minVersion: '3.11' } }, 'mine', '3.11'],
  [{ mine: { ...sixth, versionArgs: '--fail' } }, 'mine', 'harnesses.mine.versionArgs'],
  [{ mine: { ...sixth, varies: '(' } }, 'mine', 'harnesses.mine.varies'],
  [{ mine: { extends: 'codec' } }, 'mine', 'harnesses.mine.extends'],
  [{ mine: { command: 'true', args: '-v' } }, 'mine', 'harnesses.mine.args'],
  [{ mine: { ...sixth, files: { '../x': '' } } }, 'mine', 'harnesses.mine.files'],
])(
  'a faulty description is refused before anything runs, with the next step (%#)',
  async (harnesses, name, named) => {
    // With no PATH, a copy that the developer has installed is not started.
    const { status, stderr } = await compare(
      harnesses,
      ['--harness', name],
      name === 'Codex' ? { PATH: '' } : {},
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining(named)]);
  },
);

test("a user's own command keeps a bundled program's name", async () => {
  const { json } = await compare({ codex: `node '${fixture('loop.mjs')}' {}` }, [
    '--harness',
    'codex',
    '--json',
  ]);
  expect([json.cells[0].passed, json.cells[0].version]).toEqual([1, undefined]);
});
