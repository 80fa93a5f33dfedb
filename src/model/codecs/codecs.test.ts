import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { piecesOf } from '../recording.js';
import { type ModelMessage, type ModelReply, type Part, partsOf } from '../request.js';
import { CODECS } from './table.js';

const model = { name: 'm', args: {} };
const overTheWire = (value: unknown) => JSON.parse(JSON.stringify(value));
const word = fc.string({ minLength: 1 });
const call = fc.record({ id: word, name: word, arguments: fc.constantFrom('{}', '{"a":1}') });
const parts = fc.tuple(fc.option(word), fc.array(call)).map(([text, calls]) => partsOf(text, calls));
const message: fc.Arbitrary<ModelMessage> = fc.oneof(
  fc.record({ role: fc.constantFrom('system', 'user'), text: word }),
  fc.record({ role: fc.constant('assistant'), parts }),
  fc.record({ role: fc.constant('tool'), callId: word, text: word }),
);

describe.each(Object.entries(CODECS))('the %s codec', (_, codec) => {
  test('reads back the request that it wrote', () => {
    const request = fc.record({
      messages: fc.array(message, { minLength: 1 }),
      tools: fc.array(fc.record({ name: word, parameters: fc.constant({ type: 'object' }) }), {
        minLength: 1,
      }),
      toolChoice: fc.oneof(fc.constantFrom('auto', 'none', 'required'), fc.record({ name: word })),
      maxTokens: fc.integer({ min: 1 }),
    });
    const property = fc.property(request, (sent) => {
      expect(codec.decodeRequest(overTheWire(codec.encodeRequest(sent, model)))).toMatchObject(sent);
    });
    fc.assert(property, { seed: 1 });
  });

  test('reads back the reply that it wrote, whole or streamed', () => {
    const tokens = { input: 9, output: 4, cached: 3, cacheWrites: 2, reasoning: 1 };
    const finish = fc.constantFrom('stop', 'calls', 'length', 'filtered');
    const property = fc.property(fc.record({ parts, finish }), (said) => {
      const reply: ModelReply = { ...said, id: '1', model: 'm', tokens };
      expect(codec.decodeReply(overTheWire(codec.encodeReply(reply)))).toMatchObject({ ...said, tokens });
      const events = codec.encodeEvents(reply, { messages: [] });
      expect(codec.decodeReply(codec.joinEvents(events)!)).toMatchObject(said);
      expect(codec.joinEvents(events.slice(0, -1))).toBeNull();
    });
    fc.assert(property, { seed: 1 });
  });

  test('reads back the error that it wrote', () => {
    const body = codec.encodeError({ status: 400, code: 'too_deep', message: 'Too deep.' });
    expect(codec.decodeError(body)).toMatchObject({ message: 'Too deep.' });
    expect(codec.decodeError({})).toBeNull();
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
