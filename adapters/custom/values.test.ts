/** Values that must reach the other side as they are. */
import { expect, test } from 'vitest';
import { cli, tempDir } from '../../src/testing/cli.js';
import { call } from '../../src/testing/provider.js';
import { allText, episodesIn, provider } from '../../src/testing/runs.js';
import { parseJson, toJson } from '../../src/util/big-integers.js';
import { packagePath } from '../../src/util/paths.js';

const RIGHT = '1234567890123456789';
const WRONG = '1234567890123456788';
const outcomes = ({ cells }) => cells[0].episodes.map(({ reward, matched }) => [reward, matched]);

test.each([
  `{"id":${RIGHT},"ids":[-${WRONG},9007199254740993,1234567890123456800,7]}`,
  `{"text":"${RIGHT} \\" ${RIGHT}","${RIGHT}":0.12345678901234568}`,
  RIGHT,
])('%s is written as it was read', (text) => {
  expect(toJson(parseJson(text))).toBe(text);
  expect(toJson({ inner: JSON.stringify(parseJson(text)) })).toBe(JSON.stringify({ inner: text }));
});

/** A model that closes the account that the user names. In Messages, the arguments are no text but an object. */
const closing = ({ role, api, body: { messages } }) => {
  if (role === 'check' || messages.some((message) => message.role === 'tool')) return { content: 'Goodbye.' };
  const [id] = /\d{19}/.exec(JSON.stringify(messages)) ?? ['0'];
  if (api === 'chat') return { tool_calls: [call('close', `{"id":${id},"ref":"${RIGHT}"}`)] };
  const block = `{"type":"tool_use","id":"c1","name":"close","input":{"id":${id},"ref":"${RIGHT}"}}`;
  const head = '"type":"message","role":"assistant","stop_reason":"tool_use"';
  return { raw: (response) => response.end(`{${head},"content":[${block}]}`) };
};

test.each(['chat', 'messages'])(
  'a big integer goes from a %s model to an MCP server, its grade and its record',
  async (api) => {
    const actions = `[{ name: close, arguments: { id: ${RIGHT}, ref: ${RIGHT} } }]`;
    const cwd = tempDir({
      'ledger.yaml': `policy: Close accounts.
mcp: { command: node ${packagePath('adapters/custom/fixtures/ledger-server.mjs')} }
tasks:
  - { id: right, scenario: Close ${RIGHT}., actions: ${actions} }
  - { id: wrong, scenario: Close ${WRONG}., actions: ${actions} }`,
    });
    const server = await provider(closing);
    const flags = [
      '--suite',
      'ledger.yaml',
      '--harness',
      'reference',
      '--user-model',
      'scripted',
      '--api',
      api,
      ...server.flags,
      '--json',
    ];
    const { json } = await cli(['compare', ...flags], { cwd, env: server.env });
    expect(outcomes(json)).toEqual([
      [1, 1],
      [0, 0],
    ]);
    expect(json.cells[0].episodes[1].missed[0].differences.join()).toMatch(
      new RegExp(`${WRONG}.*${RIGHT}|${RIGHT}.*${WRONG}`),
    );
    expect(episodesIn(json)[0].transcript[2].calls[0].result.content).toBe(RIGHT);
    const stored = allText(json.runDir);
    expect(stored).toContain(`"arguments":{"id":${WRONG},`);
    expect(stored).not.toMatch(/\ufdd0|1234567890123456800/);
    if (api === 'chat') return;
    expect(outcomes((await cli(['compare', '--replay', 'latest', '--json'], { cwd })).json)).toEqual(
      outcomes(json),
    );
    const { stdout } = await cli(['tasks', '--from', json.runId, '--task', 'wrong'], { cwd });
    expect(stdout).toContain(`id: ${WRONG}\n`);
  },
);

test("a module's tool gets a big integer as a BigInt, and what it throws is shown whole", async () => {
  const suite = (id) => `export default {
    policy: 'Close accounts.',
    tools: {
      close: { description: 'Close', write: true, parameters: { type: 'object', properties: { id: { type: 'integer' } } },
        run: ({ id }, state) => (state.closed = typeof id + ' ' + id) },
      fail: { description: 'Fail', run() { throw { code: 404, reason: 'No such account' }; } },
    },
    tasks: [{ id: 'a', scenario: 'Close it.', actions: [{ name: 'close', arguments: { id: ${id} } }, { name: 'fail' }] }],
  };`;
  const cwd = tempDir({ 'exact.mjs': suite(`${RIGHT}n`), 'rounded.mjs': suite(RIGHT) });
  const { json } = await cli(['compare', '--suite', 'exact.mjs', '--harness', 'reference', '--json'], {
    cwd,
  });
  const results = episodesIn(json)[0].transcript.flatMap(({ calls }) =>
    calls.map(({ result }) => result.content),
  );
  expect(results).toEqual([`bigint ${RIGHT}`, "Error: { code: 404, reason: 'No such account' }"]);
  expect(await cli(['tasks', '--suite', 'rounded.mjs'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('BigInt'),
  });
});
