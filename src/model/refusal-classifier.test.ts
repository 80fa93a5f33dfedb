import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Imitation } from '../testing/imitations.js';
import { compareOn, giving, ONE_TASK, play, REFERENCE } from '../testing/provider-runs.js';
import type { Reply, Seen } from '../testing/provider.js';
import { episodesIn, loop, misbehave } from '../testing/runs.js';

const STRANGE = { status: 400, error: 'Xyzzy: the grue declines' };
const CHOOSER = misbehave('choose');
const refusing =
  (when: (seen: Seen) => unknown, reply: Reply = STRANGE): Imitation =>
  (model) =>
  (seen) =>
    when(seen) ? reply : model(seen);
const endingOf = (result: any) => result.json.cells[0].episodes[0].ending;

function expectNoVerdict({ status, json }: any) {
  expect(status).toBe(3);
  expect(json.comparisons.map(({ verdict }: any) => verdict)).toEqual([null]);
  expect(json.cells[0]).toMatchObject({ complete: false, episodes: [{ ending: 'provider_error' }] });
  expect(json.cells[0].episodes[0].detail).toContain('the grue declines');
}

describe('a provider that refuses tools, in words that no rule knows,', () => {
  test.each<[string, (seen: Seen) => unknown]>([
    ['any tool', ({ body }) => body.tools],
    ["one of the suite's", ({ body }) => JSON.stringify(body.tools)?.includes('book_reservation')],
  ])('is found out before the run when it refuses %s', async (_, when) => {
    const { result, server } = await compareOn(refusing(when), [...REFERENCE, '--harness', 'elm']);
    expect([result.status, result.stdout]).toEqual([2, '']);
    expect(result.stderr).toMatch(/test-model.*the grue declines/s);
    expect(server.seen.every(({ role }) => role === 'check')).toBe(true);
  });

  test('gives no verdict when it begins in the middle of the run', async () => {
    const late = refusing(({ body, role, index }) => body.tools && (role !== 'check' || index > 2));
    const { result, server } = await compareOn(late, [...REFERENCE, ...CHOOSER]);
    expectNoVerdict(result);
    expect(result.json.preflight.requests).toBe(4);
    expect(server.counts.check.requests).toBe(4);
  });

  test('blames no loop of your own, and still serves one that sends none', async () => {
    const flags = [...loop('mine'), ...CHOOSER, '--reference', 'mine'];
    const { result } = await compareOn(
      refusing(({ body }) => body.tools),
      flags,
    );
    expectNoVerdict(result);
    expect(result.json.cells[1].complete).toBe(true);
  });

  test("blames no loop when it refuses only tools' results", async () => {
    const results = refusing(({ body }) => body.messages.some(({ role }) => role === 'tool'));
    expectNoVerdict((await compareOn(results, [...REFERENCE, ...CHOOSER])).result);
  });
});

describe('an unknown refusal', () => {
  test("is the provider's when it is over the customer's words", async () => {
    const filter = refusing(
      ({ role, body }) => role !== 'user' && JSON.stringify(body).includes('calling about case'),
    );
    expect(endingOf((await compareOn(filter)).result)).toBe('provider_error');
  });

  test('costs nothing when it passes by itself', async () => {
    expect((await compareOn(giving(STRANGE, 1))).result.json.cells[0]).toMatchObject({
      passed: 1,
      refusedRequests: 0,
    });
  });

  test.each<[string, (seen: Seen) => unknown]>([
    [
      'what a tool returned',
      ({ body }) => body.messages.some(({ role, content }) => role === 'tool' && content !== 'OK'),
    ],
    ['a second round of calls', ({ body }) => body.messages.filter(({ role }) => role === 'tool').length > 1],
  ])("is the provider's when it is over %s", async (_, when) => {
    expectNoVerdict((await compareOn(refusing(when), [...REFERENCE, ...CHOOSER])).result);
  });

  test("is the provider's once it has been seen to come at random", async () => {
    const erratic = refusing(({ role, index }) => role === 'agent' && index !== 3);
    const { result } = await compareOn(erratic);
    expect(result.json.cells[0].episodes).toMatchObject([
      { ending: 'provider_error', detail: expect.stringContaining('at random') },
    ]);
  });

  test("is the loop's when only its own request gets it", async () => {
    const { result } = await compareOn(refusing(({ role, index }) => role === 'agent' && index > 0));
    expect(result.status).toBe(0);
    expect(result.json.cells[0]).toMatchObject({ complete: true, refusedRequests: 1 });
    expect(endingOf(result)).toBe('harness_exit');
  });

  test("is the loop's when its history is broken, however often that happens", async () => {
    const messages = [{ role: 'tool', tool_call_id: 'nobody', content: 'orphan' }];
    const { result } = await compareOn(giving(STRANGE), loop('broken', { request: { messages } }));
    expect(result.status).toBe(0);
    expect(episodesIn(result.json)[0]!.traffic.at(-1)!.error).toMatchObject({
      fault: 'request',
      code: 'broken_history',
    });
  });

  test('that hits most requests leaves the cell incomplete and unadmitted, and every view counts it', async () => {
    const { result, again } = await compareOn(giving(STRANGE), [
      '--harness',
      'elm',
      '--user-model',
      'scripted',
    ]);
    const [{ complete, refusedRequests }] = result.json.cells;
    expect([result.status, complete]).toEqual([3, false]);
    expect(result.json.gates).toMatchObject([{ admitted: false, complete: false }]);
    expect(result.stderr).not.toContain('--resume');
    expect(refusedRequests).toBeGreaterThan(0);

    const { runDir } = result.json;
    const exported = async (format: string) =>
      (await again('export', 'latest', '--format', format, '-o', '-')).stdout;
    await again('report', 'latest');
    const terminal = (await again('compare', '--resume', 'latest')).stdout;
    for (const view of [terminal, readFileSync(`${runDir}/report.html`, 'utf8'), await exported('markdown')])
      expect(view.replace(/\s+/g, ' ')).toContain(`refused ${refusedRequests} of`);
    expect(await exported('junit')).toContain(`name="refusedRequests" value="${refusedRequests}"`);
    const [head, row] = (await exported('csv')).split(/\r?\n/).map((line) => line.split(','));
    expect(row!.at(head!.indexOf('refusedRequests') - head!.length)).toBe(`${refusedRequests}`);
  });
});

test.each<[string, Reply]>([
  ['an entitlement', { status: 403, error: 'Your organization must be verified' }],
  [
    "a plan's cap on one request",
    { status: 413, error: { message: 'Request too large', code: 'rate_limit_exceeded' } },
  ],
])("%s is the provider's, even when our own request gets through", async (_, reply) => {
  expect(endingOf((await compareOn(giving(reply))).result)).toBe('provider_error');
});

describe('a limit that waiting does not lift', () => {
  const VERIFY = { status: 403, error: 'Your organization must be verified' };
  const TOO_LARGE = {
    status: 429,
    error: {
      message: 'Request too large for test-model on tokens per min (TPM): Limit 3000, Requested 4500.',
      code: 'rate_limit_exceeded',
    },
  };
  const FLAGS = [...REFERENCE, '--retries', '1'];

  test.each<[string, Imitation]>([
    ['an entitlement', giving(VERIFY)],
    ['an entitlement in the opening check', refusing(() => true, VERIFY)],
    ["an entitlement of the user's model", giving(VERIFY, Infinity, 'user')],
    ['a request too large for the tier', giving(TOO_LARGE)],
    ["the suite's tools, too large for the tier", refusing(({ body }) => body.tools, TOO_LARGE)],
    [
      'a rate limit of nothing',
      giving({
        status: 429,
        error: 'Rate limit reached on tokens per min (TPM): Limit 0, Used 0, Requested 9.',
      }),
    ],
    [
      'a quota of nothing',
      giving({
        status: 429,
        error: { message: 'Quota exceeded for metric: requests, limit: 0', status: 'RESOURCE_EXHAUSTED' },
      }),
    ],
    [
      'one in unknown words',
      refusing(({ body }) => body.messages.filter(({ role }) => role === 'tool').length > 1),
    ],
  ])('is named with a next step that works: %s', async (_, imitation) => {
    const { result, server, again } = await compareOn(imitation, FLAGS);
    expect(result.status).toBe(3);
    expect(result.stderr).toMatch(/Waiting will not.*another model.*Once it is lifted.*--resume/);
    server.script = play;
    expect((await again('compare', '--resume', 'latest')).status).toBe(0);
  });

  test('is named when it keeps a gate from finishing, and by a merge', async () => {
    const { again, server } = await compareOn(giving(VERIFY), [...REFERENCE, '--shard', '1/1']);
    const merged = await again('merge', 'results');
    const wide = await again('compare', ...server.flags, ...loop('mine'), '--tasks', 'dev');
    for (const { status, stderr } of [merged, wide])
      expect([status, stderr]).toEqual([3, expect.stringMatching(/must be verified.*Waiting will not/)]);
  });

  test.each([
    'Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000, Requested 4500.',
    'Quota exceeded for metric: requests, limit: 10, model: test-model',
    'Too many requests. Remaining limit: 0',
    'Request too large for what is left of this minute',
  ])('is not one that passes: %s', async (error) => {
    const { result } = await compareOn(giving({ status: 429, error }, 1), FLAGS);
    expect([result.status, result.json.cells[0].passed]).toEqual([0, 1]);
  });

  test("that one loop's requests alone meet names that loop, scores nothing and stops no other", async () => {
    const greedy = loop('greedy', { request: { max_tokens: 4000 } });
    const { result } = await compareOn(
      refusing(({ body }) => body.max_tokens === 4000, TOO_LARGE),
      [...greedy, ...REFERENCE, '--trials', '11'],
    );
    expect(result.json.cells).toMatchObject([
      { complete: false, requests: { agent: 11 } },
      { complete: true, passed: 11 },
    ]);
    expect([result.status, result.json.comparisons[0].verdict]).toEqual([3, null]);
    expect(result.stderr).toMatch(/Requested 4500.*came from greedy.*fewer tokens/);
  });

  test('gets no promise from regress that resuming finishes the run', async () => {
    const { again, server } = await compareOn(() => play);
    server.script = refusing(({ role }) => role === 'agent', VERIFY)(play);
    await again('compare', ...server.flags, ...ONE_TASK, ...REFERENCE);
    const { status, stdout } = await again('regress', 'latest~1', 'latest');
    expect([status, stdout]).toEqual([3, expect.not.stringContaining('--resume')]);
    expect((await again('compare', '--resume', 'latest')).stderr).toContain('Waiting will not');
  });

  test('is not what a busy provider has, nor a filter until it acts twice', async () => {
    const busy = await compareOn(giving({ status: 429, error: 'Rate limit reached' }), FLAGS);
    const filter = await compareOn(giving({ status: 400, error: 'Stopped by the content filter' }));
    for (const { result } of [busy, filter]) expect(result.stderr).toContain('To finish it');
    expect((await busy.again('compare', '--resume', 'latest')).stderr).toContain('To finish it');
    expect((await filter.again('compare', '--resume', 'latest')).stderr).toContain('Waiting will not');
  });
});

describe('a refusal that only sounds like', () => {
  test("an overflow is the provider's when every request gets it", async () => {
    const spent = { status: 400, error: 'Too many tokens today: the grue declines' };
    const late = refusing(({ body, role, index }) => body.tools && (role !== 'check' || index > 2), spent);
    expectNoVerdict((await compareOn(late, [...REFERENCE, ...CHOOSER])).result);
  });

  test("an overflow costs nothing when the server's shared room frees up", async () => {
    const { result } = await compareOn(giving({ status: 500, error: 'Context size has been exceeded.' }, 2));
    expect(result.json.cells[0]).toMatchObject({ passed: 1, refusedRequests: 0 });
  });

  test.each([
    'tools[0] does not match the expected JSON format',
    'Failed to parse input: unknown field tools',
  ])('a garbled call stops the run before it starts: %s', async (error) => {
    const { result } = await compareOn(refusing(({ body }) => body.tools, { status: 400, error }));
    expect([result.status, result.stdout]).toEqual([2, '']);
    expect(result.stderr).toContain(error);
  });
});

test('a context too small for the suite itself is found before the run', async () => {
  const small = refusing(({ body }) => body.tools, {
    status: 400,
    error: 'exceeds the context size (2048 tokens)',
  });
  const { result } = await compareOn(small);
  expect(result.status).toBe(2);
  expect(result.stderr).toContain('longer context');
});

test('a server that fails on tools still serves a loop that sends none', async () => {
  const noTools = refusing(({ body }) => body.tools, {
    status: 500,
    error: 'tools param requires --jinja flag',
  });
  expect((await compareOn(noTools, [...CHOOSER, '--retries', '0'])).result.status).toBe(0);
  const { result } = await compareOn(noTools, [...REFERENCE, '--retries', '0']);
  expect(result.status).toBe(3);
  expect(result.stderr).toContain('--jinja');
});

describe('the same model', () => {
  test("keeps its log-probabilities in one cell when another cell's request for them is refused", async () => {
    const picky = refusing(({ body }) => body.top_logprobs && !body.logprobs, {
      status: 400,
      error: 'top_logprobs needs logprobs',
    });
    const flags = [
      ...loop('odd', { request: { top_logprobs: 3 } }),
      ...CHOOSER,
      '--concurrency',
      '1',
      '--trials',
      '2',
    ];
    const { result, sentBy } = await compareOn(picky, flags);
    expect(result.json.cells[0].passed).toBe(2);
    expect(new Set(sentBy('agent').flatMap((sent) => (sent.tools ? [] : sent.logprobs)))).toEqual(
      new Set([true]),
    );
  });

  test('gets no setting from a harness but those on the list', async () => {
    const request = { lora: [{ id: 0, scale: 1 }], dynatemp_range: 2, made_up: 1, stop: ['END'] };
    const { sentBy } = await compareOn(() => play, loop('sly', { request }));
    expect(Object.keys(sentBy('agent')[0]).sort()).toEqual([
      'messages',
      'model',
      'stop',
      'temperature',
      'tools',
    ]);
  });

  test.each(['get_temperature', 'temperature'])(
    'keeps temperature 0 after a refusal of a tool named %s',
    async (name) => {
      const tools = [{ type: 'function', function: { name } }];
      const picky = refusing(({ body }) => body.tools?.length === 1, {
        status: 400,
        error: `Bad schema for tool '${name}'`,
      });
      const flags = [
        ...loop('odd', { request: { tools } }),
        ...REFERENCE,
        '--concurrency',
        '1',
        '--trials',
        '2',
      ];
      const { result, server } = await compareOn(picky, flags);
      const others = server.seen.filter(({ body }) => body.tools?.length !== 1);
      expect(new Set(others.map(({ body }) => body.temperature))).toEqual(new Set([0]));
      expect(result.json.notes.join()).not.toContain('temperature');
    },
  );
});
