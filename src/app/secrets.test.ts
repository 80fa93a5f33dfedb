import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { summarize } from '../analysis/summarize.js';
import { redactEpisode } from '../store/redact-episode.js';
import { episodesOf, openRun } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';
import { call, playing } from '../testing/provider.js';
import { allText, bundledTasks, episodesIn, fixture, provider, scoresOf } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';
import { Redactor } from '../util/secrets.js';
import { openSuite } from './suites.js';

const REFERENCE = ['compare', '--harness', 'reference', '--json'];
const script = (body: string) => `import * as p from ${JSON.stringify(fixture('protocol.mjs'))};\n${body}`;

describe('a value that looks like a secret', () => {
  let plain: any;
  beforeAll(async () => {
    plain = (await cli([...REFERENCE, '--harness', 'elm', '--model', 'oracle:0.8', '--trials', '2'])).json;
  });

  test('moves no score and no hash, even on a harness that is not run', async () => {
    const settings = 'harnesses:\n  unused: { command: node x.mjs, env: { SORT_KEY: reservation_id } }\n';
    const { json } = await cli([...REFERENCE, '--harness', 'elm', '--model', 'oracle:0.8', '--trials', '2'], {
      cwd: tempDir({ 'twoloop.yaml': settings }),
      env: { OPENAI_API_KEY: 'reference' },
    });
    expect(scoresOf(json)).toEqual(scoresOf(plain));
    expect(json.cells.map((cell: any) => cell.fingerprint)).toEqual(
      plain.cells.map((cell: any) => cell.fingerprint),
    );
    expect(openRun(json.runDir).manifest.settings.harness).toEqual(['reference', 'elm']);
  });

  test('changes no figure, whichever pieces of a run are chosen as secrets', async () => {
    const run = openRun(plain.runDir);
    const episodes = [...episodesOf(run)];
    const { policy, tools } = await openSuite({ suite: 'airline' });
    const text = JSON.stringify(
      episodes.map(({ transcript, decisions, grade }) => [transcript, decisions, grade]),
    );
    const words = [...new Set(JSON.stringify(episodes).match(/[\w.-]{8,}/g))];
    const slice = fc
      .tuple(fc.nat(text.length), fc.integer({ min: 8, max: 40 }))
      .map(([at, length]) => text.slice(at, at + length));
    // Whatever is not text to be read by people.
    const figures = (list: typeof episodes) =>
      JSON.stringify(summarize(run, list), (key, value) =>
        ['message', 'detail', 'missed', 'stderr'].includes(key) ? undefined : value,
      );
    const expected = figures(episodes);
    const check = (secrets: string[]) => {
      const redactor = new Redactor(secrets);
      const given = (id: string) => [policy, tools, run.manifest.tasks.find((task) => task.id === id)];
      expect(figures(episodes.map((one) => redactEpisode(one, given(one.task), redactor)))).toBe(expected);
    };
    check(words);
    fc.assert(fc.property(fc.array(fc.oneof(fc.constantFrom(...words), slice), { minLength: 4 }), check), {
      seed: 12,
      numRuns: 40,
    });
  });

  test('breaks no replay, whatever the key is then', async () => {
    const script = playing(await bundledTasks('dev3'));
    const server = await provider(async (seen) => {
      const reply: any = await script(seen);
      return seen.role === 'agent' && reply.content
        ? { content: `${reply.content} Is there anything else?` }
        : reply;
    });
    const args = ['--model-args', '{"extra_body": {"api_key": "args-secret-456"}}'];
    const first = await cli([...REFERENCE, ...server.flags, ...args], {
      env: { OPENAI_API_KEY: 'anything' },
    });
    const env = { OPENAI_API_KEY: 'assistant' };
    const again = await cli(['compare', '--replay', 'latest', '--json'], { cwd: first.cwd, env });
    expect([first.status, again.status]).toEqual([0, 0]);
    expect(scoresOf(again.json)).toEqual(scoresOf(first.json));
    expect(allText(first.cwd)).not.toContain('args-secret');
  });
});

test('a token that names a field is taken out, and a word that does stays', () => {
  const redactor = new Redactor(['zq81Kd93mXw02Lpa77', 'sessions']);
  const state = { sessions: [{ zq81Kd93mXw02Lpa77: { user: 'ada' } }], other: { n: 1 } };
  expect(redactor.value(state)).toEqual({ sessions: [{ '[redacted]': { user: 'ada' } }], other: { n: 1 } });
  expect(redactor.value(state).other).toBe(state.other);
});

describe('no file and no output holds', () => {
  const everything = ({ cwd, stdout, stderr }: any) => allText(join(cwd, 'results')) + stdout + stderr;

  test('a borrowed variable under another name, or a header in a command', async () => {
    const cwd = tempDir({
      'twoloop.yaml': `harnesses:\n  mine:\n    command: "node a.mjs --header 'Authorization: Bearer hunter-two-header'"\n    env: { HUB: '\${HF_TOKEN}' }\n`,
      'a.mjs': script(`await p.say('My token is ' + process.env.HUB);
        throw new Error([encodeURIComponent(process.env.HUB), ...process.argv].join(' '));`),
    });
    const run = await cli(['compare', '--harness', 'mine', '--tasks', '0'], {
      cwd,
      env: { HF_TOKEN: 'hf_9Zq/81+borrowed' },
    });
    expect(run.stdout).toContain('Error: [redacted]');
    expect(everything(run)).toContain('My token is [redacted]');
    expect(everything(run)).not.toMatch(/hunter-two|borrowed/);
  });

  test("an MCP server's token or a secret of .env, and no model is sent one", async () => {
    const [token, password] = ['tok-8f3a9c2e7b1d', 'correct "horse" battery'];
    const cwd = tempDir({
      '.env': `HUB_TOKEN=${token}\nDB_PASSWORD='${password}'\n`,
      'twoloop.yaml': 'harnesses:\n  mine: { command: node a.mjs, share: [.env] }\n',
      'a.mjs': script(`import { readFileSync } from 'node:fs';
        const content = readFileSync('.env', 'utf8');
        console.log(content);
        await p.send('/v1/chat/completions', { messages: [{ role: 'user', content }] });
        await p.toolLoop();`),
      'ledger.yaml': `policy: Close accounts.
mcp: { command: node ${packagePath('adapters/custom/fixtures/ledger-server.mjs')}, env: { LEDGER_TOKEN: '\${HUB_TOKEN}' } }
tasks: [{ id: a, scenario: Close 7., actions: [{ name: close, arguments: { id: 0 } }, { name: close, arguments: { id: 7 } }] }]`,
    });
    // The model fails once, and then passes on the token as the error gave it.
    const server = await provider(({ role, body: { messages, tools } }) => {
      const results = messages.filter((message) => message.role === 'tool');
      if (role === 'check' || !tools || results.length > 1) return { content: 'Goodbye.' };
      const quoted = results[0]?.content.split('token ')[1];
      return {
        tool_calls: [call('close', quoted ? { id: 7, token: quoted } : { id: 0 }, `c${results.length}`)],
      };
    });
    const flags = [
      '--suite',
      'ledger.yaml',
      '--harness',
      'mine',
      '--user-model',
      'scripted',
      ...server.flags,
    ];
    const run = await cli(['compare', ...flags, '--json'], { cwd, env: server.env });
    const again = await cli(['compare', '--replay', 'latest', '--json'], { cwd });
    expect(run.json.cells).toMatchObject([{ passed: 1 }]);
    expect(scoresOf(again.json)).toEqual(scoresOf(run.json));
    expect(again.json.cells[0].prompt.totalChars).toBe(run.json.cells[0].prompt.totalChars);
    expect(run.json.findings.map(({ code }) => code)).toContain('secret_sent');
    const sent = JSON.stringify(server.seen.map((seen) => seen.sent));
    expect(sent).toContain('DB_PASSWORD');
    expect(sent + everything(run) + again.stdout).not.toMatch(/8f3a9c|horse/);
  });

  test("a key in the base URL's path or query, however the provider echoes it", async () => {
    const [inPath, inQuery, key] = ['9f8e7d6c5b4a39281706', 'qu3ry/s3cret', 'sk-pr0v+ider/k3y='];
    const echo = `no: ${inPath} ${inQuery} ${encodeURIComponent(key)} ${encodeURIComponent(key).toLowerCase()}`;
    const server = await provider(({ role }) =>
      role === 'check' ? { content: 'OK' } : { status: 500, error: echo },
    );
    const url = `${server.url.replace('/v1', `/${inPath}/v1`)}?code=${encodeURIComponent(inQuery)}`;
    const flags = ['--model', 'test-model', '--base-url', url, '--retries', '0', '--tasks', '0'];
    const run = await cli([...REFERENCE, ...flags], { env: { OPENAI_API_KEY: key } });
    expect(everything(run)).toContain('no: [redacted] [redacted] [redacted] [redacted]');
    expect(everything(run)).not.toMatch(/9f8e7d|s3cret|k3y/);
    const resumed = await cli(['compare', '--resume', 'latest'], { cwd: run.cwd });
    expect([resumed.status, resumed.stderr]).toEqual([2, expect.stringContaining('Give --base-url again')]);
  });
});

test('a resumed harness gets its real key, or the resume is refused', async () => {
  const cwd = tempDir({
    'ci/settings.yaml': 'harnesses:\n  mine: { command: node a.mjs, env: { SEARCH_KEY: search-key-123 } }\n',
    'ci/a.mjs': script(`if (process.env.SEARCH_KEY.at(-1) !== '3') process.exit(1);\nawait p.toolLoop();`),
  });
  const server = await provider(({ role }) =>
    role === 'check' ? { content: 'OK' } : { status: 500, error: 'down' },
  );
  const flags = ['--config', 'ci/settings.yaml', '--harness', 'mine', '--retries', '0', '--tasks', '0'];
  const first = await cli(['compare', ...flags, ...server.flags], { cwd, env: server.env });
  const [, printed] = /To finish it: twoloop (.*)/.exec(first.stderr)!;
  expect(printed).toContain(`--config ${cwd}/ci/settings.yaml`);

  const elsewhere = tempDir({ 'twoloop.yaml': 'trials: 1\n' });
  const refused = await cli(printed.split(' ').slice(0, 3), { cwd: elsewhere, env: server.env });
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('--config')]);

  server.script = playing(await bundledTasks('dev3'));
  const resumed = await cli(['compare', '--resume', 'latest', '--json'], { cwd, env: server.env });
  expect(resumed.json.cells).toMatchObject([{ passed: 1, lost: 0 }]);
  expect(episodesIn(resumed.json)[0].earlier).toHaveLength(1);
});
