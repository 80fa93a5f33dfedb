import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import { jsonSchema, streamText } from 'ai';
import OpenAI from 'openai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CODECS } from '../model/codecs/table.js';
import { type ModelReply, type ModelRequest, partsOf } from '../model/request.js';
import { modelRoute } from './model-route.js';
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
  const routes = Object.values(CODECS).map((codec): [string, Route] => {
    const route = modelRoute(codec, { name: 'm', ask }, late ? 5 : undefined);
    const handle: Route['handle'] = (body, request, stream) => {
      sent = () => stream.sent;
      return route.handle(body, request, stream);
    };
    return [`/v1/${codec.path}`, { ...route, handle }];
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
  [{ tools: [{ type: 'web_search' }] }, 'hosted_tool', '"web_search"'],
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
  [{ messages: [{ role: 'user', content: [{ type: 'image' }] }] }, 'unsupported_content', 'image'],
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
