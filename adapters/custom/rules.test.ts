import { expect, test } from 'vitest';
import { cli, tempDir } from '../../src/testing/cli.js';
import { cellOf } from '../../src/testing/runs.js';
import { packagePath } from '../../src/util/paths.js';

const CALLER = `caller=node ${packagePath('adapters/custom/fixtures/caller.mjs')}`;
const NOTES = packagePath('adapters/custom/fixtures/notes-server.mjs');

const compare = (name, content) =>
  cli(['compare', '--suite', name, '--harness', CALLER, '--json'], { cwd: tempDir({ [name]: content }) });
const broken = ({ violations }) => violations.filter(({ code }) => code === 'rule_broken');

test("a module's rule sees the state before the write, and never changes a reward", async () => {
  const { json } = await compare(
    's.mjs',
    `const shut = { name: 'shut', arguments: { door: 'a' } };
    export default {
      policy: 'You shut doors.',
      state: () => ({ a: { open: true } }),
      tools: { shut: { description: 'Shut', write: true,
        rule: ({ door }, state) => !state[door].open && 'It is shut already.',
        run: ({ door }, state) => (state[door] = { open: false }) } },
      tasks: [
        { id: 'twice', scenario: 'call lock {} call shut {"door":"a"} call shut {"door":"a"}', actions: [shut] },
        { id: 'throws', scenario: 'call shut {"door":"b"}', actions: [shut] },
      ],
    };`,
  );
  const [twice, throws] = cellOf(json, 'caller').episodes;
  expect([twice.reward, broken(twice)]).toMatchObject([
    1,
    [{ call: 2, message: expect.stringContaining('shut already') }],
  ]);
  expect(twice.unchecked.map(({ reason }) => reason)).toEqual(Array(4).fill('no_grader'));
  expect(throws.unchecked).toContainEqual({
    code: 'rule_broken',
    reason: 'rules_not_run',
    detail: expect.stringContaining('shut'),
  });
});

const notes = (rules) => `policy: Keep notes.
mcp: { command: 'node ${NOTES} \${TWOLOOP_STATE_DIR}' }
ignore: ['**.updated_at']
tasks:
  - id: save
    scenario: 'call save_note {"name":"Secret"} call save_note {"name":"milk"} call save_note {"name":"eggs"}'
    actions: [{ name: save_note, arguments: { name: milk } }]
rules: ${rules}
`;

test("an MCP suite's rules look at the arguments, and at what a tool reads", async () => {
  const { json } = await compare(
    'n.yaml',
    notes(`
  - { tool: save_note, arguments: { name: ^secret }, message: Keep no secrets. }
  - { tool: save_note, read: { name: list_notes, shows: milk }, message: Nothing after milk. }`),
  );
  const [episode] = cellOf(json, 'caller').episodes;
  expect(broken(episode)).toMatchObject([
    { call: 0, message: expect.stringContaining('no secrets') },
    { call: 2, message: expect.stringContaining('after milk') },
  ]);
  expect(episode.toolCalls).toBe(3);
});

test.each([
  ['{ tool: save, message: x }', 'the writes are save_note'],
  ['{ tool: save_note, message: x, arguments: { title: a } }', 'save_note takes name'],
  ['{ tool: save_note, message: x, arguments: { name: "(" } }', 'valid regular expression'],
  ['{ tool: save_note, message: x, read: { name: save_note, shows: a } }', 'only read are list_notes'],
])('the rule %s is refused', async (rule, why) => {
  const { status, stderr } = await compare('n.yaml', notes(`[${rule}]`));
  expect([status, stderr]).toEqual([2, expect.stringContaining(why)]);
});
