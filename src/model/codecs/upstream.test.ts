/** What the Responses and Messages codecs send to a provider, and how they read its answer. */
import { describe, expect, test } from 'vitest';
import { messages as messagesApi } from '../../testing/formats/messages.js';
import { responses as responsesApi } from '../../testing/formats/responses.js';
import { withCompleteSchemas } from '../adaptations/schemas.js';
import { imagesIn, type ModelMessage, type ModelRequest, partsOf } from '../request.js';
import { cutAtStop } from '../stop.js';
import { CODECS } from './table.js';

const { chat, responses, messages } = CODECS;
const hi: ModelMessage[] = [
  { role: 'system', text: 'Help.' },
  { role: 'user', text: 'Hi' },
];
const encode = (codec: typeof chat, request: Partial<ModelRequest> = {}, args = {}) =>
  JSON.parse(JSON.stringify(codec.encodeRequest({ messages: hi, ...request }, { name: 'm', args })));
const events = (...list: object[]) => list.map((event) => ({ data: JSON.stringify(event) }));

test('pieces of text do not run together, unless the model wrote them', () => {
  const pieces = (type: string) => ['1', '2 ', '3'].map((text) => ({ type, text }));
  const results = [
    chat.decodeRequest({ messages: [{ role: 'tool', tool_call_id: 'a', content: pieces('text') }] }),
    chat.decodeRequest({ messages: [{ role: 'system', content: pieces('text') }] }),
    responses.decodeRequest({ input: [{ role: 'user', content: pieces('input_text') }] }),
    responses.decodeRequest({
      input: [{ type: 'function_call_output', call_id: 'a', output: pieces('input_text') }],
    }),
    messages.decodeRequest({
      messages: [
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: pieces('text') }] },
      ],
    }),
  ];
  for (const request of results) expect(request.messages).toMatchObject([{ text: '1\n2 3' }]);
  const answer = responses.decodeRequest({ input: [{ role: 'assistant', content: pieces('output_text') }] });
  expect(answer.messages).toEqual([{ role: 'assistant', parts: partsOf('12 3') }]);
});

test("chat's allowed_tools holds in the other formats, and stays as written in its own", () => {
  const tools = ['look', 'book'].map((name) => ({ type: 'function', function: { name } }));
  const tool_choice = { type: 'allowed_tools', allowed_tools: { mode: 'required', tools: tools.slice(1) } };
  const request = chat.decodeRequest({ messages: [{ role: 'user', content: 'Hi' }], tools, tool_choice });
  expect([chat, responses, messages].map((codec) => encode(codec, request))).toMatchObject([
    { tools, tool_choice },
    { tools: [{ name: 'book' }], tool_choice: 'required' },
    { tools: [{ name: 'book' }], tool_choice: { type: 'any' } },
  ]);
});

test("merging a choice at the top of a tool's schema rules out no branch", () => {
  const id = { type: 'string' };
  const oneOf = ['add', 'drop'].map((action) => ({ properties: { action: { const: action }, id } }));
  const { tools } = withCompleteSchemas({ messages: hi, tools: [{ name: 'edit', parameters: { oneOf } }] });
  expect(tools![0]!.parameters!.properties).toEqual({
    action: { anyOf: [{ const: 'add' }, { const: 'drop' }] },
    id,
  });
});

test("a harness's own model, sampling, reasoning and caching settings reach no provider", () => {
  const greedy = { model: 'big', temperature: 1, top_p: 0.1, service_tier: 'priority', lora: 'x' };
  const marked = [{ type: 'text', text: 'Hi', cache_control: { type: 'ephemeral', ttl: '1h' } }];
  const requests = [
    responses.decodeRequest({
      ...greedy,
      instructions: 'Help.',
      input: 'Hi',
      reasoning: { effort: 'high' },
      text: { verbosity: 'high' },
    }),
    messages.decodeRequest({
      ...greedy,
      system: 'Help.',
      messages: [{ role: 'user', content: marked }],
      max_tokens: 128_000,
      thinking: { type: 'adaptive' },
      output_config: { effort: 'max' },
    }),
  ];
  for (const codec of Object.values(CODECS))
    for (const request of requests) expect(encode(codec, request)).toEqual(encode(codec));
});

test('a history that chat completions accept is made acceptable to the stricter APIs', () => {
  const calls = [
    { id: 'functions.pay:0', name: 'pay', arguments: '{"cut' },
    { id: 'x'.repeat(80), name: 'pay', arguments: '' },
  ];
  const request: ModelRequest = {
    messages: [
      ...hi,
      { role: 'assistant', parts: partsOf('') },
      { role: 'system', text: 'Go on.' },
      { role: 'assistant', parts: partsOf('\n', calls) },
      ...calls.map(({ id }) => ({ role: 'tool' as const, callId: id, text: '' })),
    ],
    tools: [],
    toolChoice: 'auto',
    stop: ['\n'],
    maxTokens: 1,
  };
  const headers = messages.authHeaders('key');
  const thinking = { type: 'enabled', budget_tokens: 1024 };
  for (const view of [
    responsesApi.toChat(encode(responses, request), {}),
    messagesApi.toChat(encode(messages, request, { thinking }), headers),
  ]) {
    const [answer, ...results] = view.messages.slice(-3);
    expect(results.map((result: any) => result.tool_call_id)).toEqual(
      answer.tool_calls.map(({ id }: any) => id),
    );
  }
});

test.each([responses, messages])('$path refuses what it would have to drop from a chat request', (codec) => {
  const send = (body: object) => () => codec.encodeRequest(chat.decodeRequest(body), { name: 'm', args: {} });
  expect(send({ messages: [{ role: 'user', content: [{ type: 'input_audio' }] }] })).toThrow('"input_audio"');
  expect(send({ messages: [{ role: 'user', content: 'Hi' }], tools: [{ type: 'custom' }] })).toThrow(
    '"custom"',
  );
});

test.each(Object.values(CODECS))("$path shows the model a user's image and a result's", (codec) => {
  const images = (name: string) => [{ url: `data:image/png;base64,${name}` }];
  const calls = ['a', 'b'].map((id) => ({ id, name: 'look', arguments: '{}' }));
  const history: ModelMessage[] = [
    { role: 'user', text: 'This', images: images('AAAA') },
    { role: 'assistant', parts: partsOf(null, calls) },
    { role: 'tool', callId: 'a', text: '', images: images('BBBB') },
    { role: 'tool', callId: 'b', text: 'Nothing' },
  ];
  const { messages: read } = codec.decodeRequest(encode(codec, { messages: history }));
  expect(read.slice(0, 4).map(({ role }) => role)).toEqual(history.map(({ role }) => role));
  expect(read.flatMap(imagesIn)).toMatchObject([...images('AAAA'), ...images('BBBB')]);
});

test('an answer that ran past a stop sequence is cut there, with the calls after it', () => {
  const parts = partsOf('Act\nObservation: made up END', [{ id: 'a', name: 'pay', arguments: '{}' }]);
  const reply = { parts, finish: 'calls' as const, tokens: null };
  expect(cutAtStop(reply, ['END', '\nObservation:'])).toMatchObject({
    parts: partsOf('Act'),
    finish: 'stop',
  });
  expect(cutAtStop(reply, ['', 'absent'])).toBe(reply);
});

describe('Responses', () => {
  test("takes the run's settings under chat's names too, beside the harness's format", () => {
    const args = { reasoning_effort: 'low', max_completion_tokens: 500, verbosity: 'low', temperature: null };
    const body = encode(responses, { format: { type: 'json_object' }, maxTokens: 99 }, args);
    expect(body).toMatchObject({
      reasoning: { effort: 'low' },
      max_output_tokens: 500,
      text: { verbosity: 'low', format: { type: 'json_object' } },
    });
    expect(responsesApi.toChat(body, {})).not.toHaveProperty('temperature');
  });

  test('asks for log-probabilities and reads them, for a chat client too', () => {
    const body = encode(responses, { logprobs: 50 });
    expect(responsesApi.toChat(body, {})).toMatchObject({ logprobs: true, top_logprobs: 20 });
    const logprobs = { content: [{ token: 'B', logprob: -1, top_logprobs: [{ token: 'C', logprob: -2 }] }] };
    const answer = responsesApi.fromChat({ choices: [{ message: { content: 'B' }, logprobs }] }, body);
    expect(chat.encodeReply(responses.decodeReply({ ...answer })!)).toMatchObject({
      choices: [{ logprobs }],
    });
  });

  test('counts thinking that is only in the total, and takes no usage for unknown', () => {
    const usage = { input_tokens: 10, output_tokens: 2, total_tokens: 50 };
    expect(responses.decodeTokens({ usage })).toMatchObject({ input: 10, output: 40, cacheWrites: null });
    expect(responses.decodeReply({ output: [] })).toMatchObject({ tokens: null });
    expect(responses.decodeReply({ output: [], status: 'cancelled' })).toMatchObject({ finish: 'failed' });
  });

  test('finds the error in a stream', () => {
    const error = { code: 'server_error', message: 'Oh.' };
    for (const last of [
      { type: 'error', ...error },
      { type: 'response.failed', response: { error } },
    ])
      expect(responses.joinEvents(events(last))).toMatchObject({ error });
  });
});

describe('Messages', () => {
  test('asks for caching of the instructions and of the whole request, unless the settings say null', () => {
    const cache_control = { type: 'ephemeral' };
    expect(encode(messages)).toMatchObject({ cache_control, system: [{ cache_control }] });
    expect(JSON.stringify(encode(messages, {}, { cache_control: null }))).not.toContain('cache_control');
  });

  test('adds the cache to the input, from a stream whose last counts are partial', () => {
    const usage = {
      input_tokens: 5,
      cache_read_input_tokens: 70,
      cache_creation_input_tokens: 25,
      output_tokens: 1,
    };
    const piece = (partial_json: string) => ({
      type: 'content_block_delta',
      index: 0,
      delta: { partial_json },
    });
    const stream = events(
      { type: 'message_start', message: { usage } },
      {
        type: 'content_block_start',
        index: 0,
        content_block: { type: 'tool_use', id: 'a', name: 'pay', input: {} },
      },
      piece('{"sum"'),
      { type: 'ping' },
      piece(': 1}'),
      {
        type: 'message_delta',
        delta: { stop_reason: 'tool_use' },
        usage: { input_tokens: null, output_tokens: 9 },
      },
      { type: 'message_stop' },
    );
    expect(messages.decodeReply(messages.joinEvents(stream)!)).toMatchObject({
      parts: partsOf(null, [{ id: 'a', name: 'pay', arguments: '{"sum":1}' }]),
      tokens: { input: 100, cached: 70, cacheWrites: 25, output: 9 },
    });
  });
});
