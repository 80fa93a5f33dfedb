import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import type { Script } from '../testing/provider.js';
import { episodesIn, fixture, provider } from '../testing/runs.js';
import { normaliseRequest, firstDifference } from './normalised-request.js';

const harness = (
  body: string,
  receipts = '',
) => `import * as p from ${JSON.stringify(fixture('protocol.mjs'))};
const ask = async (content, more) =>
  (await p.send('/v1/chat/completions', { messages: [{ role: 'user', content }], ...more })).body.choices[0].message.content;
const vote = (take = (answer) => answer) => ask('Vote').then(take).finally(() => fetch('${receipts}'));
${body}
await p.finish();`;

/**
 * Each answer is new. Votes and races are held until three overlap, and the last is answered first. Each of the
 * others waits for the loop to send a receipt for the one before, which the winner of a race never does.
 */
async function numbered() {
  const held: (() => void)[] = [];
  const receipts = createServer((_, response) => response.end(() => held.pop()?.()));
  onTestFinished(() => receipts.close().closeAllConnections());
  await once(receipts.listen(0, '127.0.0.1'), 'listening');
  const script: Script = async ({ role, index, body }) => {
    if (role === 'check') return { content: 'OK' };
    const overlaps = /^(Vote|Race .)$/.test(body.messages[0]!.content!);
    if (overlaps && index < 2) await new Promise<void>((resolve) => held.push(resolve));
    return { content: `answer-${index}` };
  };
  return { script, receipts: `http://127.0.0.1:${(receipts.address() as AddressInfo).port}` };
}

async function record(body: string, script?: Script) {
  const answers = await numbered();
  const server = await provider(script ?? answers.script);
  const cwd = tempDir({ 'a.mjs': harness(body, answers.receipts) });
  const flags = ['--harness', 'mine=node a.mjs', '--tasks', '0', '--user-model', 'scripted', '--json'];
  const first = await cli(['compare', ...flags, ...server.flags], { cwd, env: server.env });
  const replay = () => cli(['compare', '--replay', first.json.runId, '--json'], { cwd });
  return { first, replay, edit: (text: string) => writeFileSync(join(cwd, 'a.mjs'), harness(text)) };
}
const said = ({ json }: any) => episodesIn(json)[0].transcript.map(({ text }) => text);

test.for([
  [
    'takes identical requests as they finish',
    `const votes = [];
    await Promise.all([0, 1, 2].map(() => vote((answer) => votes.push(answer))));
    await p.say(votes[0] + await ask(votes.join()));`,
    'answer-2answer-3',
  ],
  [
    'races different requests',
    `await p.say(await Promise.race(['a', 'b', 'c'].map((name) => ask('Race ' + name))));`,
    'answer-2',
  ],
  [
    'lists the answers to identical requests in any order',
    `const votes = await Promise.all([0, 1, 2].map(() => vote()));
    await p.say(await ask(votes.sort(() => Math.random() - 0.5).join()));`,
    'answer-3',
  ],
  [
    'labels its requests with random ids',
    `const id = crypto.randomUUID();
    await p.say(await ask('Hello', { user: id, metadata: { id } }));`,
    'answer-0',
  ],
])('a loop that %s replays', async ([, body, text]) => {
  const { first, replay } = await record(body);
  const again = await replay();
  expect([first.status, again.status], again.stderr).toEqual([0, 0]);
  expect(said(first)).toContain(text);
  expect(said(again)).toEqual(said(first));
});

test('a divergence is reported as one, with no advice to resume', async () => {
  const { replay, edit } = await record(`await ask('Be brief');`);
  edit(`await ask('Be thorough');`);
  const { status, json, stderr } = await replay();
  expect([status, json.cells[0].episodes[0].ending]).toEqual([3, 'replay_diverged']);
  expect(json.cells[0].episodes[0].detail).toContain('was "Be brief" and is now "Be thorough"');
  expect(stderr).not.toMatch(/--resume|provider/);
});

test('a recording that is cut says so, and its replay does not blame the loop', async () => {
  const body = `for (const c of 'abcde') await ask(c.repeat(7 * 2 ** 20));`;
  const { first, replay } = await record(body, () => ({ content: 'OK' }));
  expect(first.json.findings.map(({ code }: any) => code)).toContain('recording_cut');
  const { json } = await replay();
  expect(json.cells[0].episodes[0]).toMatchObject({
    ending: 'not_run',
    detail: expect.stringContaining('cut at its limit'),
  });
});

test('call ids and the order of their results are no difference, but a changed result is', () => {
  const request = (ids: string[], order: number[], last = 'two') => ({
    messages: [
      { role: 'assistant', tool_calls: ids.map((id, at) => ({ id, function: { name: `tool${at}` } })) },
      ...order.map((at) => ({ role: 'tool', tool_call_id: ids[at], content: ['one', last][at] })),
    ],
  });
  const differs = (now: object) =>
    firstDifference(
      normaliseRequest(request(['a', 'b'], [0, 1]), 'messages'),
      normaliseRequest({ ...now }, 'messages'),
    );
  expect(differs(request(['y', 'x'], [1, 0]))).toBeNull();
  expect(differs(request(['a', 'b'], [0, 1], 'zwei'))).toContain('"two" and is now "zwei"');
});

test('persistent empty answers get a finding, and no advice to resume when the user gives them', async () => {
  for (const silent of ['agent', 'user']) {
    const server = await provider(({ role }) => ({ content: role === silent ? '' : 'OK' }));
    const flags = ['--harness', 'reference', '--tasks', '0', '--retries', '1', '--max-steps', '8', '--json'];
    const { json, stderr } = await cli(['compare', ...flags, ...server.flags], { env: server.env });
    expect(json.findings[0]).toMatchObject({
      code: 'empty_answers',
      message: expect.stringContaining(`${silent}'s model`),
    });
    expect(stderr).not.toContain('--resume');
  }
});
