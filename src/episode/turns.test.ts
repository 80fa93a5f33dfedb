/** One definition of a turn, however the calls arrive: through the real CLI, sockets and MCP client. */
import { beforeAll, describe, expect, test } from 'vitest';
import type { Task } from '../records/task.js';
import { cli, tempDir } from '../testing/cli.js';
import { measuresOf, playingInParallel, STEPS, taskToTell } from '../testing/parallel.js';
import { call } from '../testing/provider.js';
import { allText, cellOf, episodesIn, fixture, provider } from '../testing/runs.js';

let task: Task;
beforeAll(async () => void (task = await taskToTell()));

const harness = (way: string, name = way) => [
  '--harness',
  `${name}=node '${fixture('framework.mjs')}' ${way}`,
];

async function compare(flags: string[], cwd = tempDir()) {
  const server = await provider(playingInParallel(task));
  const args = ['compare', ...server.flags, '--tasks', task.id, '--json', ...flags];
  const { status, stderr, json } = await cli(args, { env: server.env, cwd });
  expect(status, stderr).toBe(0);
  return { summary: json, episodes: episodesIn(json).sort((a, b) => a.cell - b.cell) };
}

const WAYS = ['act', 'call', 'in-turn', 'reversed', 'mcp-2025', 'mcp-2026'];

describe("every way of sending calls has the reference's transcript and requests", () => {
  test.each([
    ['at a limit that is only just met', STEPS + 1, 'user_stop', 1],
    ['when the limit falls on a turn of calls', STEPS - 2, 'max_steps', 0],
  ])('%s', async (_, maxSteps, ending, reward) => {
    const flags = [
      '--harness',
      'reference',
      ...WAYS.flatMap((way) => harness(way)),
      '--max-steps',
      `${maxSteps}`,
    ];
    const { summary, episodes } = await compare(flags);
    const [reference, ...others] = episodes.map(measuresOf);
    expect(reference).toMatchObject({ ending, reward });
    expect(others).toEqual(WAYS.map(() => reference));
    expect(new Set(summary.cells.map((cell: any) => cell.turns)).size).toBe(1);
    expect(episodes.map(({ output }) => output?.stderr)).toEqual(episodes.map(() => ''));
    expect(episodes.slice(-2).map(({ output }) => output?.stdout.trim())).toEqual([
      '2025-11-25',
      '2026-07-28',
    ]);
    expect(allText(summary.runDir)).not.toMatch(/twoloop-[\da-f]{48}/);
  });
});

test("a loop's own calls are turns of their own, and do not split the model's", async () => {
  const { summary, episodes } = await compare(['--harness', 'reference', ...harness('guarded')]);
  expect(episodes[1].reward).toBe(1);
  expect(cellOf(summary, 'guarded').turns).toBe(
    cellOf(summary, 'reference').turns + 2 + task.expected.length,
  );
});

test('calls whose arguments a framework filled in are still one turn with their text', async () => {
  const { episodes } = await compare(['--harness', 'reference', ...harness('defaults')]);
  const [reference, filled] = episodes.map(({ transcript }) =>
    transcript.map((t) => [t.text, t.calls.length]),
  );
  expect(filled).toEqual(reference);
});

test('a replay takes calls and results in another order than the recording', async () => {
  const cwd = tempDir();
  const recorded = await compare(harness('call', 'mine'), cwd);
  const args = ['compare', '--replay', recorded.summary.runDir, ...harness('reversed', 'mine'), '--json'];
  const [replayed] = episodesIn((await cli(args, { cwd })).json);
  expect(replayed.divergence).toBeUndefined();
  expect(replayed.transcript).toEqual(recorded.episodes[0].transcript);
});

test('a replay keeps the order of a recording in which a call came too late to be waited for', async () => {
  const cwd = tempDir();
  const recorded = await compare(harness('backwards', 'mine'), cwd);
  expect(recorded.episodes[0].callOrders).toEqual([
    { answer: 1, order: [...task.expected.keys()].reverse() },
  ]);
  const args = ['compare', '--replay', recorded.summary.runDir, ...harness('call', 'mine'), '--json'];
  const [replayed] = episodesIn((await cli(args, { cwd })).json);
  expect(replayed.divergence).toBeUndefined();
  expect(replayed.transcript).toEqual(recorded.episodes[0].transcript);
});

test("the oracle knows tools by an MCP client's names for them", async () => {
  const { json } = await cli(['compare', ...harness('mcp-prefixed'), '--tasks', task.id, '--json']);
  expect(json.cells[0].passed).toBe(1);
});

describe('the calls that one answer causes through a script', () => {
  const sum = (n: number) => `text(await tools.calculate({ expression: '${n} + 1' }));`;
  async function turnsOf(code: string, ...flags: string[]) {
    const server = await provider(({ role, body: { messages, tools } }) => {
      if (role !== 'agent') return { content: messages.length > 2 ? '###STOP###' : 'Hello.' };
      if (messages.length > 3) return { content: 'Done.' };
      return tools ? { tool_calls: [call('codemode', { code })] } : { content: code };
    });
    const loops = ['script', 'written'].flatMap((way) => [
      '--harness',
      `${way}=node '${fixture('own-ways.mjs')}' ${way}`,
    ]);
    const { json } = await cli(['compare', ...server.flags, ...loops, '--tasks', '0', '--json', ...flags], {
      env: server.env,
    });
    return episodesIn(json).map(({ ending, transcript }) => ({ ending, turns: transcript.slice(2) }));
  }

  test('are one turn, in their order, whether the script is a call or the text', async () => {
    const [called, written] = await turnsOf([1, 2, 3].map(sum).join('\n'));
    expect(
      called.turns.map(({ text, calls }) => [text, calls.map(({ result }) => Number(result!.content))]),
    ).toEqual([
      [null, [2, 3, 4]],
      ['Done.', []],
      ['###STOP###', []],
    ]);
    expect(written).toEqual(called);
  });

  test('still run into the step limit when it never ends', async () => {
    const episodes = await turnsOf(`for (;;) ${sum(1)}`, '--max-steps', '7');
    expect(episodes.map(({ ending, turns }) => [ending, turns.map(({ calls }) => calls.length)])).toEqual([
      ['max_steps', [128, 1, 1]],
      ['max_steps', [128, 1, 1]],
    ]);
  });
});
