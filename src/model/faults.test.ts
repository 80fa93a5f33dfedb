import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { listRuns } from '../store/runs.js';
import { cli } from '../testing/cli.js';
import { playing, type Reply, type Script } from '../testing/provider.js';
import { bundledTasks, episodesIn, KEY, provider } from '../testing/runs.js';

let play: Script;
let oneTask: string[];
beforeAll(async () => {
  const tasks = await bundledTasks('dev3');
  play = playing(tasks);
  oneTask = ['--tasks', tasks[0].id];
});

async function compare(script: Script, flags: string[]) {
  const server = await provider(script);
  const args = ['compare', ...server.flags, '--harness', 'reference', '--price', '1,1', '--json', ...flags];
  const result = await cli(args, { env: server.env });
  const resume = (...more: string[]) =>
    cli(['compare', '--resume', 'latest', '--json', ...more], { cwd: result.cwd, env: server.env });
  return { server, result, resume };
}
/** Gives `reply` to the agent's first `times` requests, and plays well after that. */
const failing =
  (reply: Reply, times = 1, role = 'agent'): Script =>
  (seen) =>
    seen.role === role && seen.index < times ? reply : play(seen);
const raw = (write: (response: ServerResponse) => unknown): Reply => ({ raw: write });
const chunk = (delta: object, rest = {}) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta }], ...rest })}\n\n`;

test.each<[string, Reply, boolean]>([
  ['a 429', { status: 429, error: 'slow down', headers: { 'retry-after': '0' } }, false],
  ['a 503', { status: 503, error: 'overloaded' }, false],
  ['a 200 holding an error', { status: 200, error: { code: 502, message: 'upstream failed' } }, false],
  ['HTML with a 502', raw((r) => r.writeHead(502).end('<html><body>Bad gateway</body></html>')), false],
  ['HTML with a 200', raw((r) => r.writeHead(200).end('<!DOCTYPE html><p>Log in</p>')), false],
  [
    'a failed finish reason',
    { content: 'Wel', choice: { finish_reason: 'insufficient_system_resource' } },
    false,
  ],
  ['a stream without its end', raw((r) => r.writeHead(200).end(chunk({ content: 'Wel' }))), true],
  ['a body cut off', raw((r) => r.writeHead(200).write('{"choices": [', () => r.destroy())), true],
  ['a stall before the headers', raw(() => {}), true],
  ['blank lines for ever', raw((r) => r.writeHead(200).write('\n\n')), true],
])('%s is retried once, and each attempt is counted', async (name, reply, cutOff) => {
  const stalls = /stall|for ever/.test(name);
  const { server, result } = await compare(failing(reply), [
    ...oneTask,
    ...(stalls ? ['--request-timeout', '3'] : []),
  ]);
  expect(result.status, result.stderr).toBe(0);
  const { requests, ...tokens } = server.counts.agent;
  expect(result.json.cells[0]).toMatchObject({
    passed: 1,
    requests: { agent: requests },
    tokens: { agent: tokens },
  });
  const [{ traffic, spend }] = episodesIn(result.json);
  expect(traffic.find(({ caller }) => caller === 'agent')!.attempts).toBe(2);
  expect(spend.agent.unanswered).toBe(cutOff ? 1 : 0);
});

test.each<[string, string]>([
  [
    'blank lines before the answer',
    `\n\n\n${JSON.stringify({ choices: [{ message: { content: 'Goodbye.' } }], usage: { prompt_tokens: 7, completion_tokens: 2 } })}`,
  ],
  [
    'a whole stream',
    `: keep-alive\n\n${chunk({ content: 'Good' })}${chunk({ content: 'bye.' }, { usage: { prompt_tokens: 7, completion_tokens: 2 } })}data: [DONE]\n\n`,
  ],
])('%s is an answer', async (_, text) => {
  const { result } = await compare(failing(raw((r) => r.writeHead(200).end(text))), oneTask);
  expect(result.json.cells[0]).toMatchObject({
    requests: { agent: 1 },
    tokens: { agent: { input: 7, output: 2 } },
  });
  expect(episodesIn(result.json)[0].transcript[2].text).toBe('Goodbye.');
});

test('Retry-After is obeyed', async () => {
  const times: number[] = [];
  const script = failing({ status: 429, error: 'slow down', headers: { 'retry-after': '2' } });
  await compare((seen) => (seen.role === 'agent' && times.push(Date.now()), script(seen)), oneTask);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
});

test('concurrency falls under a rate limit, until the run gets through', async () => {
  let active = 0;
  let refused = 0;
  const script: Script = async (seen) => {
    if (active >= 2)
      return (refused++, { status: 429, error: 'two at a time', headers: { 'retry-after': '0' } });
    active++;
    await sleep(60);
    active--;
    return play(seen);
  };
  const { server, result } = await compare(script, [
    '--trials',
    '4',
    '--concurrency',
    '12',
    '--retries',
    '8',
  ]);
  expect(result.json.cells[0]).toMatchObject({ passed: 12, complete: true });
  expect(refused).toBeGreaterThan(0);
  expect(refused).toBeLessThan(server.seen.length / 2);
});

test('missing usage makes tokens and cost unknown, not zero', async () => {
  const script: Script = async (seen) => ({
    ...(await play(seen)),
    ...(seen.role === 'agent' && seen.index === 0 && { extra: { usage: undefined } }),
  });
  const [cell] = (await compare(script, oneTask)).result.json.cells;
  expect(cell).toMatchObject({ passed: 1, tokens: { agent: null }, costUsd: { agent: null } });
  expect(cell.costUsd.user).toBeGreaterThan(0);
  const { result } = await compare(script, [...oneTask, '--max-cost', '5']);
  expect(result.status).toBe(3);
  expect(result.stderr).toContain('--max-cost cannot be kept');
});

test('an empty answer from the user model is retried, and is user_error when it lasts', async () => {
  expect((await compare(failing({ content: '' }, 2, 'user'), oneTask)).result.json.cells[0].passed).toBe(1);
  const { result, resume } = await compare(failing({ content: ' ' }, 3, 'user'), [
    ...oneTask,
    '--retries',
    '2',
  ]);
  expect(result.status).toBe(3);
  expect(result.json.cells[0]).toMatchObject({
    complete: false,
    requests: { user: 3 },
    episodes: [{ ending: 'user_error' }],
  });
  expect((await resume()).json.cells[0]).toMatchObject({ complete: true, passed: 1, requests: { user: 5 } });
});

test('retries are bounded, and what the provider lost is resumed with its cost kept', async () => {
  const script: Script = (seen) =>
    seen.role === 'agent' && [1, 2].includes(seen.index) ? { status: 500, error: 'oops' } : play(seen);
  const { server, result, resume } = await compare(script, ['--retries', '1', '--concurrency', '1']);
  expect(result.status).toBe(3);
  expect(result.json.cells[0].episodes.map(({ ending }: any) => ending)).toEqual([
    'provider_error',
    'user_stop',
    'user_stop',
  ]);
  const resumed = await resume();
  expect(resumed.status).toBe(0);
  const { requests, input, output } = server.counts.agent;
  expect(resumed.json.cells[0]).toMatchObject({ passed: 3, requests: { agent: requests } });
  expect(resumed.json.cells[0].costUsd.agent).toBeCloseTo((input + output) / 1e6, 12);
  expect(episodesIn(resumed.json).map(({ earlier }) => earlier.length)).toEqual([1, 0, 0]);
});

test('an outage stops the run instead of failing every episode', async () => {
  const flags = ['--trials', '20', '--retries', '0', '--concurrency', '2'];
  const { server, result } = await compare(failing({ status: 500, error: 'down' }, Infinity, 'user'), flags);
  expect(result.status).toBe(3);
  expect(result.stderr).toContain('The provider keeps failing');
  expect(server.counts.user.requests).toBeLessThan(13);
});

test("a stall that outlasts the episode is the provider's fault, not the harness's", async () => {
  const { result } = await compare(
    failing(
      raw(() => {}),
      1,
      'user',
    ),
    [...oneTask, '--timeout', '2'],
  );
  expect(result.status).toBe(3);
  expect(result.json.cells[0].episodes[0].ending).toBe('provider_error');
});

test.each<[string, Reply, string]>([
  ['a bad key', { status: 401, error: `Incorrect API key provided: ${KEY}` }, 'refused the key'],
  ['an empty balance', { status: 402, error: 'Insufficient Balance' }, 'balance is empty'],
  [
    'a spent quota',
    { status: 429, error: { code: 'insufficient_quota', message: 'Pay up' } },
    'balance is empty',
  ],
])('%s stops the run at once, before it starts or within it, and it resumes', async (_, reply, cause) => {
  for (const role of ['check', 'agent'] as const) {
    const { server, result, resume } = await compare(failing(reply, Infinity, role), ['--concurrency', '1']);
    expect(result.status).toBe(3);
    expect(result.stderr).toContain(cause);
    expect(result.stderr + result.stdout).not.toContain(KEY);
    expect(server.counts[role].requests).toBe(1);
    expect(result.json.cells[0]).toMatchObject({ planned: 3, lost: 3, complete: false });
    server.script = play;
    expect((await resume()).json.cells[0]).toMatchObject({ passed: 3, complete: true });
  }
});

test('an unknown model is bad input, and leaves no run', async () => {
  const { result } = await compare(
    () => ({ status: 404, error: 'The model `test-model` does not exist' }),
    [],
  );
  expect(result.status).toBe(2);
  expect(result.stderr).toMatch(/test-model.*--model/);
  expect(listRuns(`${result.cwd}/results`)).toEqual([]);
});

test("a context overflow is the harness's failure, and is neither retried nor resumed", async () => {
  const overflow = {
    status: 400,
    error: { code: 'context_length_exceeded', message: 'maximum context length is 8192' },
  };
  const { server, result, resume } = await compare(failing(overflow), oneTask);
  expect(result.status).toBe(0);
  expect(episodesIn(result.json)[0]).toMatchObject({
    ending: 'harness_exit',
    detail: expect.stringContaining('8192'),
  });
  expect((await resume()).json.cells[0]).toMatchObject({ lost: 1, complete: true });
  expect(server.counts.agent.requests).toBe(1);
});

test('--max-cost stops a run at its budget, and counts earlier spending on resume', async () => {
  const { server, result, resume } = await compare(play, [
    '--trials',
    '4',
    '--concurrency',
    '1',
    '--max-cost',
    '0.005',
  ]);
  const spent = () =>
    Object.values(server.counts).reduce((sum, { input, output }) => sum + input + output, 0) / 1e6;
  expect(result.status).toBe(3);
  expect(result.stderr).toContain('budget of $0.005');
  expect(spent()).toBeGreaterThanOrEqual(0.005);
  expect(spent()).toBeLessThan(0.007);
  const { requests } = server.counts.agent;
  expect((await resume('--max-cost', '0.005')).status).toBe(3);
  expect(server.counts.agent.requests).toBe(requests);
  expect((await resume('--max-cost', '1')).json.cells[0]).toMatchObject({ passed: 12, complete: true });
});
