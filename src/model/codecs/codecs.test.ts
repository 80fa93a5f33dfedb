import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { piecesOf } from '../recording.js';
import { type Api, callsIn, type ModelMessage, type ModelReply, type Part, partsOf } from '../request.js';
import { CODECS } from './table.js';

const APIS = Object.keys(CODECS) as Api[];
const model = { name: 'm', args: {} };
const overTheWire = (value: unknown) => JSON.parse(JSON.stringify(value));
const word = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => text.trim() !== '');
const id = fc.stringMatching(/^[\w-]{1,30}$/);
const args = fc.oneof(
  fc.dictionary(id, fc.jsonValue({ maxDepth: 2 })).map((value) => JSON.stringify(value)),
  fc.constantFrom('{"cut": ', '[1]'),
);
const call = fc.record({ id, name: id, arguments: args });

const thought = (api: Api, field: string, state: unknown, text: string | null): Part => ({
  type: 'reasoning',
  api,
  field,
  state,
  text,
});
const REASONING: Record<Api, (text: string, secret: string) => Part[][]> = {
  chat: (text, data) => [
    [thought('chat', 'reasoning_content', text, text)],
    [thought('chat', 'reasoning', text, text), thought('chat', 'reasoning_details', [{ data }], null)],
  ],
  responses: (text, encrypted_content) => {
    const item = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content };
    return [
      [thought('responses', 'item', item, null)],
      [thought('responses', 'item', { ...item, summary: [{ type: 'summary_text', text }] }, text)],
    ];
  },
  messages: (thinking, signature) => [
    [thought('messages', 'block', { type: 'thinking', thinking, signature }, thinking)],
    [
      thought('messages', 'block', { type: 'redacted_thinking', data: signature }, null),
      thought('messages', 'block', { type: 'thinking', thinking: '', signature }, null),
    ],
  ],
};

/** What a model that speaks `api` may answer. */
const answer = (api: Api) =>
  fc
    .tuple(fc.option(word), fc.array(call, { maxLength: 3 }), word, word, fc.nat(2), fc.boolean())
    .filter(([text, calls]) => text !== null || calls.length > 0)
    .map(([text, calls, words, secret, pick, phased]) => [
      ...(REASONING[api](words, secret)[pick] ?? []),
      ...(api === 'responses' && text && phased ? [thought(api, 'phase', 'commentary', null)] : []),
      ...partsOf(text, calls),
    ]);

const conversation = (api: Api) =>
  fc
    .tuple(word, fc.array(fc.tuple(answer(api), word), { maxLength: 4 }))
    .map(([opening, rounds]): ModelMessage[] => [
      { role: 'system', text: opening },
      { role: 'user', text: opening },
      ...rounds.flatMap(([parts, text]): ModelMessage[] => {
        const results = callsIn(parts).map((called) => ({ role: 'tool' as const, callId: called.id, text }));
        return [
          { role: 'assistant', parts },
          ...(results.length > 0 ? results : [{ role: 'user' as const, text }]),
        ];
      }),
    ]);

/** The request in which a client of each format sends an answer back. */
const SENT_BACK: Record<Api, (reply: any) => object> = {
  chat: ({ choices }) => ({ messages: [choices[0].message] }),
  responses: ({ output }) => ({ input: output }),
  messages: ({ content }) => ({ messages: [{ role: 'assistant', content }] }),
};

describe.each(APIS)('the %s codec', (api) => {
  const codec = CODECS[api];

  test('reads back the request that it wrote', () => {
    const parameters = { type: 'object', properties: { a: { type: 'string' } } };
    const request = fc.record({
      messages: conversation(api),
      tools: fc.array(fc.constant({ name: 'pay', description: 'Pays', parameters, strict: true }), {
        minLength: 1,
      }),
      toolChoice: fc.oneof(fc.constantFrom('auto', 'required'), fc.record({ name: id })),
      parallelCalls: fc.constant(false),
      format: fc.constant({ type: 'json_schema' as const, name: 'output', schema: parameters }),
      maxTokens: fc.integer({ min: 16, max: 16_000 }),
    });
    const property = fc.property(request, (sent) => {
      expect(codec.decodeRequest(overTheWire(codec.encodeRequest(sent, model)))).toMatchObject(sent);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each(APIS)('takes the answer of a %s model to a client and back, whole or streamed', (upstream) => {
    const tokens = { input: 9, output: 4, cached: 3, cacheWrites: 2, reasoning: 1 };
    const cutShort = fc.constantFrom(undefined, 'length', 'filtered');
    const property = fc.property(answer(upstream), cutShort, (parts, cut) => {
      const finish = cut ?? (callsIn(parts).length > 0 ? 'calls' : 'stop');
      const reply: ModelReply = { parts, finish, id: '1', model: 'm', tokens };
      const whole = overTheWire(codec.encodeReply(reply));
      expect(codec.decodeReply(whole)).toMatchObject({ finish, tokens });
      const events = codec.encodeEvents(reply, { messages: [] });
      expect(codec.joinEvents(events.slice(0, -1))).toBeNull();
      for (const received of [whole, codec.joinEvents(events)]) {
        expect(codec.decodeReply(received)).toMatchObject({ parts, finish });
        const { messages } = codec.decodeRequest(SENT_BACK[api](received));
        expect(overTheWire(messages)).toEqual(overTheWire([{ role: 'assistant', parts }]));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("sends a provider no other format's reasoning", () => {
    const foreign = APIS.filter((other) => other !== api).flatMap((other) =>
      REASONING[other]('a', 'b').flat(),
    );
    const encode = (parts: Part[]) =>
      codec.encodeRequest({ messages: [{ role: 'assistant', parts }] }, model);
    expect(encode([...foreign, ...partsOf('Hi')])).toEqual(encode(partsOf('Hi')));
  });
});

describe('chat', () => {
  const { chat } = CODECS;

  test('passes on what it does not know, in the order given', () => {
    const messages = [{ content: [{ type: 'image_url', image_url: {} }], role: 'user', name: 'Zoë' }];
    const body = { response_format: { type: 'json_object' }, tools: 'odd', messages };
    expect(JSON.stringify(chat.encodeRequest(chat.decodeRequest(body), model))).toBe(
      JSON.stringify({ ...body, temperature: 0, model: 'm' }),
    );
    const reply = { provider: 'x', choices: [{ message: { role: 'assistant', content: 'Hi', audio: 1 } }] };
    expect(chat.encodeReply(chat.decodeReply(reply)!)).toEqual(reply);
  });

  test('keeps reasoning state in the fields that it came in', () => {
    const said = { role: 'assistant', content: 'Hi', reasoning: 'hmm', reasoning_details: [{ data: 'x' }] };
    const { messages } = chat.decodeRequest({ messages: [said] });
    const [first, second] = (messages[0] as { parts: Part[] }).parts;
    expect([first, second]).toMatchObject([
      { api: 'chat', field: 'reasoning', text: 'hmm' },
      { api: 'chat', field: 'reasoning_details', text: null },
    ]);
    expect(chat.encodeRequest({ messages }, model).messages).toEqual([said]);
  });

  test("gives twoloop's own requests the keys that released recordings hold", () => {
    const calls = [{ id: 'a', name: 'pay', arguments: '{}' }];
    const messages: ModelMessage[] = [
      { role: 'system', text: 'Play.' },
      { role: 'assistant', parts: partsOf(null, calls) },
      { role: 'tool', callId: 'a', text: 'Paid.' },
    ];
    const args = { top_p: 1, tool_choice: 'auto', max_tokens: 9 };
    const body = chat.encodeRequest({ messages, tools: [{ name: 'pay' }] }, { name: 'm', args });
    expect(piecesOf(body, chat).key).toBe('1caae01e4e7bc098bb3b52a4');
  });
});
