import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import { jsonSchema, streamText } from 'ai';
import { gzipSync } from 'node:zlib';
import { get } from 'node:http';
import OpenAI from 'openai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CODECS } from '../model/codecs/table.js';
import { type ModelReply, type ModelRequest, partsOf } from '../model/request.js';
import { modelRoutes } from './model-route.js';
import { HttpError, type Route, serveEpisode } from './server.js';

const reply: ModelReply = { id: '1', model: 'm', parts: partsOf('Hello'), finish: 'stop', tokens: null };
const hi = { model: 'any', max_tokens: 100, messages: [{ role: 'user' as const, content: 'Hi' }] };

/** With `late`, the model answers only once three keep-alives have gone out. */
async function gateway(answer: () => ModelReply = () => reply, { late = false } = {}) {
  const asked: ModelRequest[] = [];
  let sent = () => 0;
  const ask = async (request: ModelRequest) => {
    asked.push(request);
    if (late) await expect.poll(() => sent(), { timeout: 30_000 }).toBeGreaterThan(2);
    return answer();
  };
  const routes = Object.values(CODECS)
    .flatMap((codec) => modelRoutes(codec, { name: 'm', ask }, late ? 5 : undefined))
    .map(([path, route]): [string, Route] => {
      const handle: Route['handle'] = (body, request, stream) => {
        sent = () => stream.sent;
        return route.handle(body, request, stream);
      };
      return [`/v1/${path}`, { ...route, handle }];
    });
  const bugs: unknown[] = [];
  const { url, token, close } = await serveEpisode(
    new Map(routes),
    () => {},
    (bug) => bugs.push(bug),
  );
  onTestFinished(() => {
    close();
    expect(bugs).toEqual([]);
  });
  const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey: token });
  const anthropic = (options: object = {}) =>
    new Anthropic({ baseURL: url, apiKey: token, ...options }).messages;
  return { asked, url, token, responses, anthropic, messages: anthropic() };
}

describe('a slow answer', () => {
  test('follows keep-alives in one Responses stream, whose id can be continued', async () => {
    const { responses, asked } = await gateway(undefined, { late: true });
    const stream = responses.stream({ model: 'any', input: 'Hi' });
    const events: any[] = [];
    for await (const event of stream) events.push(event);
    expect((await stream.finalResponse()).output_text).toBe('Hello');
    expect(events.map((event) => event.sequence_number)).toEqual(events.map((_, index) => index));
    expect(events.filter(({ type }) => type === 'response.created')).toEqual([events[0]]);
    await responses
      .stream({ model: 'any', input: 'More', previous_response_id: events[0].response.id })
      .done();
    expect(asked[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user']);
  });

  test('follows pings in a Messages stream', async () => {
    const { messages } = await gateway(undefined, { late: true });
    expect(await messages.stream(hi).finalText()).toBe('Hello');
  });

  test('that fails is an error in each client', async () => {
    const { responses, messages } = await gateway(
      () => {
        throw new HttpError(400, 'context_length_exceeded', 'Too long.');
      },
      { late: true },
    );
    await expect(responses.stream({ model: 'any', input: 'Hi' }).done()).rejects.toThrow('Too long.');
    await expect(messages.stream(hi).done()).rejects.toThrow('Too long.');
  });
});

test('the token may be a key or a bearer token, and a wrong one is an authentication error', async () => {
  const { anthropic, token } = await gateway();
  expect((await anthropic({ apiKey: null, authToken: token }).create(hi)).stop_reason).toBe('end_turn');
  await expect(anthropic({ apiKey: 'other' }).create(hi)).rejects.toMatchObject({
    status: 401,
    error: { type: 'error', error: { type: 'authentication_error' } },
  });
});

test.each<[object, string, string]>([
  [{ tools: [{ type: 'web_search' }] }, 'hosted_tool', 'web_search = "disabled"'],
  [{ tools: [{ type: 'tool_search' }] }, 'hosted_tool', 'tool_search'],
  [{ tools: [{ type: 'shell', environment: { type: 'container_auto' } }] }, 'hosted_tool', 'shell'],
  [{ tools: [{ type: 'mcp', server_label: 'shop' }] }, 'hosted_tool', '"mcp"'],
  [{ tool_choice: { type: 'file_search' } }, 'hosted_tool', '"file_search"'],
  [{ input: [{ role: 'user', content: [{ type: 'input_image' }] }] }, 'unsupported_content', 'input_image'],
  [{ conversation: 'conv_1' }, 'unsupported_parameter', 'previous_response_id'],
  [{ previous_response_id: 'resp_other' }, 'previous_response_not_found', 'resp_other'],
  [{ input: [{ type: 'item_reference', id: 'msg_other' }] }, 'item_not_found', 'msg_other'],
  [{ input: [{ type: 'function_call_output', output: '1' }] }, 'invalid_request', 'input.0.call_id'],
  [{ input: [null] }, 'invalid_request', 'input.0'],
  [{ input: undefined }, 'invalid_request', 'input'],
])('Responses refuses %j', async (fields, code, named) => {
  const { responses, asked } = await gateway();
  await expect(responses.create({ model: 'any', input: 'Hi', ...fields })).rejects.toMatchObject({
    status: 400,
    code,
    message: expect.stringContaining(named),
  });
  expect(asked).toEqual([]);
});

test.each<[object, string, string]>([
  [{ tools: [{ type: 'web_search_20250305', name: 'web_search' }] }, 'hosted_tool', 'web_search_20250305'],
  [{ mcp_servers: [{ name: 'shop' }] }, 'hosted_tool', 'mcp_servers'],
  [{ messages: [{ role: 'user', content: [{ type: 'document' }] }] }, 'unsupported_content', 'document'],
  [{ messages: [{ role: 'tool', content: '1' }] }, 'invalid_request', 'messages.0.role'],
])('Messages refuses %j', async (fields, code, named) => {
  const { messages, asked } = await gateway();
  await expect(messages.create({ ...hi, ...fields })).rejects.toMatchObject({
    status: 400,
    error: { error: { type: 'invalid_request_error', code, message: expect.stringContaining(named) } },
  });
  expect(asked).toEqual([]);
});

test.each([
  ['known', { input: 9, output: 4, cached: 0, cacheWrites: null, reasoning: null }],
  ['unknown', null],
])(
  "Vercel's SDK streams reasoning, text and calls and refers back to them, with %s usage",
  async (_, tokens) => {
    const thought = { type: 'reasoning', api: 'chat', field: 'reasoning', state: 'Hm', text: 'Hm' } as const;
    const parts = [thought, ...partsOf('Paying.', [{ id: 'a', name: 'pay', arguments: '{"sum":1}' }])];
    const replies: ModelReply[] = [{ ...reply, parts, finish: 'calls' }, reply];
    const { url, token, asked } = await gateway(() => ({ ...replies.shift()!, tokens }), { late: true });
    const result = streamText({
      model: createOpenAI({ baseURL: `${url}/v1`, apiKey: token })('any'),
      prompt: 'Hi',
      tools: { pay: { inputSchema: jsonSchema({ type: 'object' }), execute: () => 'Paid.' } },
      stopWhen: ({ steps }) => steps.length === 2,
    });
    expect(await result.text).toBe('Hello');
    expect(await result.finishReason).toBe('stop');
    expect(asked[1].messages.slice(1)).toEqual([
      { role: 'assistant', parts },
      { role: 'tool', callId: 'a', text: 'Paid.' },
    ]);
  },
);

describe('what Responses remembers', () => {
  test("an answer's input, but not its instructions, and nothing with store: false", async () => {
    const { responses, asked } = await gateway();
    const first = await responses.create({ model: 'any', instructions: 'Old.', input: 'Hi' });
    const second = await responses.create({
      model: 'any',
      input: 'More',
      previous_response_id: first.id,
      store: false,
    });
    expect(asked[1].messages).toEqual([
      { role: 'user', text: 'Hi' },
      { role: 'assistant', parts: reply.parts },
      { role: 'user', text: 'More' },
    ]);
    await expect(
      responses.create({ model: 'any', input: 'Hi', previous_response_id: second.id }),
    ).rejects.toThrow(second.id);
  });

  test('the state of reasoning that comes back as an id alone', async () => {
    const thought = { type: 'reasoning', api: 'chat', field: 'reasoning', state: 'Hm', text: 'Hm' } as const;
    const { responses, asked } = await gateway(() => ({ ...reply, parts: [thought, ...reply.parts] }));
    const { output } = await responses.create({ model: 'any', input: 'Hi' });
    await responses.create({ model: 'any', input: [{ type: 'reasoning', id: output[0].id!, summary: [] }] });
    expect(asked[1].messages).toEqual([{ role: 'assistant', parts: [thought] }]);
  });

  test('only so much, however often it is referred to', async () => {
    const { responses } = await gateway(() => ({ ...reply, parts: partsOf('x'.repeat(2 ** 20)) }));
    const { output } = await responses.create({ model: 'any', input: 'Hi' });
    const input = Array.from({ length: 17 }, () => ({ id: output[0].id! }));
    await expect(responses.create({ model: 'any', input })).rejects.toMatchObject({ code: 'too_large' });
  });
});

const calling = (...calls: [name: string, args: object][]): ModelReply => ({
  ...reply,
  finish: 'calls',
  parts: partsOf(
    null,
    calls.map(([name, args], index) => ({ id: `c${index}`, name, arguments: JSON.stringify(args) })),
  ),
});
const namesIn = ({ tools }: ModelRequest) => tools?.map(({ name }) => name);
const PIXEL = 'data:image/png;base64,AAAA';

describe('tools that the client runs', () => {
  test('are functions to the model, and their calls come back as Responses declared them', async () => {
    const answer = calling(
      ['exec', { input: 'text("a")' }],
      ['mcp__shop__pay', { sum: 1 }],
      ['tool_search', { query: 'refund' }],
      ['shell', { commands: ['ls'] }],
      ['apply_patch', { type: 'delete_file', path: 'a' }],
    );
    const { responses, asked } = await gateway(() => answer);
    const refund = { type: 'function', name: 'refund', defer_loading: true };
    const exec = {
      type: 'custom',
      name: 'exec',
      format: { type: 'grammar', syntax: 'lark', definition: 'start: X' },
    };
    const tools: any = [
      {
        type: 'namespace',
        name: 'mcp__shop',
        description: 'A shop.',
        tools: [{ type: 'function', name: 'pay' }, refund],
      },
      { type: 'tool_search', execution: 'client', parameters: { type: 'object' } },
      { type: 'shell' },
      { type: 'apply_patch' },
    ];
    const input: any = [
      {
        type: 'additional_tools',
        role: 'developer',
        tools: [{ type: 'namespace', name: 'functions', tools: [exec] }],
      },
      { role: 'user', content: 'Hi' },
    ];
    const { output } = await responses.stream({ model: 'any', input, tools }).finalResponse();
    expect(namesIn(asked[0])).toEqual(['mcp__shop__pay', 'tool_search', 'shell', 'apply_patch', 'exec']);
    expect(JSON.stringify(asked[0].tools)).toMatch(/A shop\..*start: X/);
    expect(output).toMatchObject([
      { type: 'custom_tool_call', name: 'exec', input: 'text("a")' },
      { type: 'function_call', namespace: 'mcp__shop', name: 'pay', arguments: '{"sum":1}' },
      { type: 'tool_search_call', execution: 'client', arguments: { query: 'refund' } },
      { type: 'shell_call', action: { commands: ['ls'] } },
      { type: 'apply_patch_call', operation: { type: 'delete_file', path: 'a' } },
    ]);

    const results = [
      { type: 'custom_tool_call_output', output: [{ type: 'input_image', image_url: PIXEL }] },
      { type: 'function_call_output', output: 'Paid.' },
      { type: 'tool_search_output', tools: [{ type: 'namespace', name: 'mcp__shop', tools: [refund] }] },
      { type: 'shell_call_output', output: [{ stdout: 'a.txt' }] },
      { type: 'apply_patch_call_output', status: 'completed' },
    ].map((result, index) => ({ ...result, call_id: `c${index}` }));
    await responses.create({ model: 'any', input: [...input, ...output, ...results], tools });
    expect(namesIn(asked[1])).toEqual([...namesIn(asked[0])!, 'mcp__shop__refund']);
    expect(asked[1].messages.slice(1)).toMatchObject([
      { parts: answer.parts },
      { callId: 'c0', images: [{ url: PIXEL }] },
      { text: 'Paid.' },
      { text: expect.stringContaining('mcp__shop__refund') },
      { text: expect.stringContaining('a.txt') },
      { text: 'completed' },
    ]);
  });

  test('are offered in Messages once a reference has loaded them', async () => {
    const { messages, asked } = await gateway();
    const input_schema = { type: 'object' };
    const tools: any = [
      { name: 'pay', input_schema, defer_loading: true },
      { name: 'refund', input_schema, defer_loading: true },
      { name: 'search', input_schema },
      { type: 'bash_20250124', name: 'bash' },
    ];
    const found: any = [
      { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'search', input: {} }] },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'tool_reference', tool_name: 'pay' }] },
        ],
      },
    ];
    await messages.create({ ...hi, tools });
    await messages.create({ ...hi, tools, messages: [...hi.messages, ...found] });
    expect(asked.map(namesIn)).toEqual([
      ['search', 'bash'],
      ['search', 'bash', 'pay'],
    ]);
    expect(asked[0].tools![1].parameters).toHaveProperty('properties.command');
  });

  test('may work a screen, whose size the model is told', async () => {
    const { messages, asked } = await gateway(() => calling(['computer', { action: 'screenshot' }]));
    const tools: any = [
      { type: 'computer_20250124', name: 'computer', display_width_px: 800, display_height_px: 600 },
    ];
    const { content } = await messages.create({ ...hi, tools });
    expect(content).toMatchObject([{ type: 'tool_use', name: 'computer', input: { action: 'screenshot' } }]);
    expect(asked[0].tools![0].description).toContain('800 by 600');
    expect(asked[0].tools![0].parameters).toHaveProperty(
      'properties.action.enum',
      expect.arrayContaining(['scroll']),
    );
  });

  test('may work a screen in Responses, and show it to the model', async () => {
    const actions = [{ type: 'click', button: 'left', x: 3, y: 4 }];
    const answer = calling(['computer', { actions }]);
    const { responses, asked } = await gateway(() => answer);
    const tools = [{ type: 'computer' as const }];
    const { output } = await responses.create({ model: 'any', input: 'Hi', tools });
    expect(output).toMatchObject([{ type: 'computer_call', actions, pending_safety_checks: [] }]);

    const screen = { type: 'computer_screenshot', image_url: PIXEL };
    const input: any = [...output, { type: 'computer_call_output', call_id: 'c0', output: screen }];
    await responses.create({ model: 'any', input, tools });
    expect(asked[1].messages).toMatchObject([
      { parts: answer.parts },
      { callId: 'c0', images: [{ url: PIXEL }] },
    ]);
  });

  test("are not lost in silence as chat's old functions, which no other format has", () => {
    const functions = [{ name: 'pay' }];
    const send = (api) =>
      CODECS[api].encodeRequest(CODECS.chat.decodeRequest({ ...hi, functions }), { name: 'm', args: {} });
    expect(send('chat')).toMatchObject({ functions });
    for (const api of ['responses', 'messages'])
      expect(() => send(api)).toThrow(expect.objectContaining({ code: 'unsupported_parameter' }));
  });

  test('may take free text in chat completions', async () => {
    const answer = calling(['sql', { input: 'SELECT 1' }]);
    const { url, token, asked } = await gateway(() => answer);
    const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: token }).chat;
    const tools = [{ type: 'custom' as const, custom: { name: 'sql' } }];
    const [{ message }] = (await completions.create({ ...hi, tools })).choices;
    expect(message.tool_calls).toEqual([
      { id: 'c0', type: 'custom', custom: { name: 'sql', input: 'SELECT 1' } },
    ]);
    await completions.create({ ...hi, tools, messages: [message] });
    expect(CODECS.chat.encodeRequest(asked[1], { name: 'm', args: {} })).toMatchObject({
      tools: [{ type: 'function', function: { name: 'sql' } }],
      messages: [{ tool_calls: [{ function: { name: 'sql', arguments: '{"input":"SELECT 1"}' } }] }],
    });
  });
});

describe('side routes', () => {
  test('count tokens alike in both formats, with no request to the model', async () => {
    const { responses, messages, asked } = await gateway();
    const content = 'word '.repeat(400);
    const counts = [
      await responses.inputTokens.count({ model: 'any', input: content }),
      await messages.countTokens({ model: 'any', messages: [{ role: 'user', content }] }),
    ];
    expect(counts.map(({ input_tokens }) => input_tokens)).toEqual([501, 501]);
    expect(asked).toEqual([]);
  });

  test("compact a conversation into the model's summary, by the route or by a trigger", async () => {
    const { responses, asked } = await gateway();
    const first = await responses.create({ model: 'any', input: 'Hi' });
    const { output } = await responses.compact({ model: 'any', previous_response_id: first.id });
    expect(output.map(({ type }) => type)).toEqual(['message', 'compaction']);
    expect(asked[1]).toMatchObject({ toolChoice: 'none', messages: [{ text: 'Hi' }, {}, { role: 'user' }] });
    const input: any = [...output, { type: 'compaction_trigger' }];
    const again = await responses.stream({ model: 'any', input }).finalResponse();
    expect(again.output.map(({ type }) => type)).toEqual(['compaction']);
    expect(asked[2].messages[1]).toEqual({ role: 'user', text: expect.stringContaining('Hello') });
  });

  test('take no empty or cut summary, and let the client ask again', async () => {
    const answers: ModelReply[] = [{ ...reply, parts: partsOf(' ') }, { ...reply, finish: 'length' }, reply];
    const { responses } = await gateway(() => answers.shift()!);
    const compact = (maxRetries: number) => responses.compact({ model: 'any', input: 'Hi' }, { maxRetries });
    await expect(compact(0)).rejects.toMatchObject({ status: 503, code: 'incomplete_summary' });
    expect((await compact(1)).output.at(-1)!.type).toBe('compaction');
    expect(answers).toEqual([]);
  });

  test('read a gzip body within the limit, and turn down other encodings and WebSockets by their statuses', async () => {
    const { url, token } = await gateway();
    const authorization = `Bearer ${token}`;
    const post = async (encoding: string, body: Uint8Array<ArrayBuffer>) =>
      (
        await fetch(`${url}/v1/messages`, {
          method: 'POST',
          headers: { authorization, 'content-encoding': encoding },
          body,
        })
      ).status;
    const zipped = gzipSync(JSON.stringify(hi));
    expect([
      await post('GZIP', zipped),
      await post('gzip', zipped.subarray(0, 20)),
      await post('gzip', gzipSync(' '.repeat(17 * 2 ** 20))),
      await post('zstd', zipped),
    ]).toEqual([200, 400, 413, 415]);
    const headers = { authorization, connection: 'upgrade', upgrade: 'websocket' };
    expect(await new Promise((done) => get(`${url}/v1/responses`, { headers }, done))).toMatchObject({
      statusCode: 426,
    });
  });
});
