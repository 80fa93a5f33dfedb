import { expect, it } from 'vitest';
import { GRADER_NOTE } from '../../adapters/common/assertions.js';
import { cli, tempDir } from '../testing/cli.js';
import { provider } from '../testing/runs.js';

const SUITE = `export default {
  policy: 'Help.',
  state: () => ({}),
  tools: {
    list: {
      description: 'List',
      parameters: { type: 'object', properties: { size: { type: 'integer' } } },
      run: ({ size }) => 'x'.repeat(size),
    },
  },
  tasks: [
    { id: 'kind', scenario: 'Chat.', nl_assertions: ['It is kind'] },
    { id: 'huge', scenario: 'List.', actions: [{ name: 'list', arguments: { size: 2 ** 20 + 1 } }] },
  ],
};`;

it("leaves a cell incomplete while its grader answers in prose, and a resume mends only what was not the loop's doing", async () => {
  const server = await provider(() => ({ content: 'Yes, it was kind.' }));
  const cwd = tempDir({ 's.mjs': SUITE });
  const flags = [
    '--suite',
    's.mjs',
    '--harness',
    'reference',
    '--grader-model',
    'g',
    '--base-url',
    server.url,
  ];
  const first = await cli(['compare', ...flags, '--json'], { cwd });
  expect(first.status).toBe(3);
  expect(first.json.notes).not.toContain(GRADER_NOTE);
  expect(first.json.cells[0]).toMatchObject({
    complete: false,
    episodes: [{ ending: 'provider_error' }, { ending: 'tool_output_limit', reward: 0 }],
  });
  expect(first.json.findings).toContainEqual(expect.objectContaining({ code: 'faulty_task', task: 'huge' }));

  server.script = () => ({ content: '{"results": [{"metExpectation": true}]}' });
  for (const flag of ['--reuse', '--resume']) {
    const { status, json } = await cli(['compare', flag, first.json.runId, '--json'], { cwd });
    expect([status, json.cells[0].passed]).toEqual([0, 1]);
    expect(json.cells[0].replaced).toBe(flag === '--resume' ? 1 : undefined);
  }
});
