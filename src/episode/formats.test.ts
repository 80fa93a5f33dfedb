import { beforeAll, describe, expect, test } from 'vitest';
import type { Task } from '../records/task.js';
import { cli } from '../testing/cli.js';
import { call, playing, type Script } from '../testing/provider.js';
import { bundledTasks, cellOf, fixture, provider, scoresOf } from '../testing/runs.js';

const APIS = ['chat', 'responses', 'messages'];
const STYLES = ['chat stream', 'responses', 'previous stream', 'references', 'messages', 'messages stream'];
const harnesses = (styles: string[]) =>
  [
    'reference',
    ...styles.map((style) => `${style.replace(' ', '-')}=node ${fixture('sdk-loop.mjs')} ${style}`),
  ].flatMap((harness) => ['--harness', harness]);
const withoutName = ({ harness: _, ...scores }: any) => scores;

let task: Task;
let script: Script;
beforeAll(async () => {
  [task] = await bundledTasks('dev3');
  const play = playing([task]);
  /** Thinks before every answer, and ends its work with two calls at once and text beside them. */
  script = async (seen) => {
    const reply: any = await play(seen);
    if (seen.role !== 'agent' || !seen.body.tools) return reply;
    const reasoning_content = `Thought ${seen.body.messages.length} …`;
    if (reply.tool_calls || seen.body.messages.some(({ content }) => content === 'Adding.'))
      return { ...reply, reasoning_content };
    const tool_calls = ['a', 'b'].map((id, n) => call('calculate', { expression: `${n} + 1` }, id));
    return { content: 'Adding.', tool_calls, reasoning_content };
  };
});

async function compare(api: string, flags: string[]) {
  const server = await provider(script);
  const args = ['compare', ...server.flags, '--api', api, '--tasks', task.id, '--json', ...flags];
  const result = await cli(args, { env: server.env });
  expect(result.status, result.stderr).toBe(0);
  expect(server.refusals).toEqual([]);
  expect(new Set(server.seen.map((seen) => seen.api))).toEqual(new Set([api]));
  return { server, args, cwd: result.cwd, summary: result.json };
}

test('one model gives the same scores, turns, tokens and cost behind each format', async () => {
  const figures = [];
  for (const api of APIS) {
    const { server, summary } = await compare(api, [
      ...harnesses([]),
      '--harness',
      'elm',
      '--price',
      '1,3,0.1',
    ]);
    const { requests, ...tokens } = server.counts.user;
    const sum = (of: (cell: any) => number) =>
      summary.cells.reduce((total: number, cell: any) => total + of(cell), 0);
    expect(sum((cell) => cell.requests.user)).toBe(requests);
    expect(sum((cell) => cell.tokens.user.input)).toBe(tokens.input);
    expect(cellOf(summary, 'reference').passed).toBe(1);
    figures.push([
      scoresOf(summary),
      summary.cells.map((cell: any) => [cell.requests, cell.tokens, cell.costUsd]),
    ]);
  }
  expect(figures[1]).toEqual(figures[0]);
  expect(figures[2]).toEqual(figures[0]);
});

describe.each(APIS)('a provider that speaks %s', (api) => {
  test('serves every client as it does the reference, gets its reasoning back, and is replayed', async () => {
    const { server, args, cwd, summary } = await compare(api, harnesses(STYLES));
    const [reference, ...others] = scoresOf(summary)
      .slice(0, STYLES.length + 1)
      .map(withoutName);
    expect(reference.passed).toBe(1);
    expect(others).toEqual(STYLES.map(() => reference));
    for (const { requests, tokens } of summary.cells.slice(1, STYLES.length + 1)) {
      expect({ requests, tokens }).toEqual({
        requests: summary.cells[0].requests,
        tokens: summary.cells[0].tokens,
      });
    }

    const asked = server.seen.filter(({ role }) => role === 'agent');
    for (const { body } of asked) {
      for (const [index, message] of body.messages.entries()) {
        if (message.role === 'assistant' && index > 1)
          expect(message.reasoning_content).toBe(`Thought ${index} …`);
      }
    }
    if (api !== 'chat') {
      // The clients' requests are the same to the byte. Only the reference, with its own prompt, differs.
      const distinct = new Set(asked.map(({ sent }) => JSON.stringify(sent)));
      expect(distinct.size).toBe(2 * summary.cells[0].requests.agent);
    }

    const served = server.seen.length;
    const replay = await cli([...args, '--replay', summary.runDir], { cwd });
    expect(scoresOf(replay.json)).toEqual(scoresOf(summary));
    expect(server.seen).toHaveLength(served);
  }, 240_000);
});

test('a built-in model serves every format', async () => {
  const flags = ['--model', 'oracle', '--tasks', task.id, ...harnesses(['previous', 'messages stream'])];
  const { json } = await cli(['compare', ...flags, '--json']);
  const [reference, ...others] = scoresOf(json).slice(0, 3).map(withoutName);
  expect(reference.passed).toBe(1);
  expect(others).toEqual([reference, reference]);
});
