import { expect, test } from 'vitest';
import { partsOf } from '../../request.js';
import { messages as codec } from './codec.js';

const user = (content: string) => ({ role: 'user', content });
const reply = (text: string) => ({ id: 'same', parts: partsOf(text), finish: 'stop' as const, tokens: null });

test('a continued thread has the instructions, the tools and the messages up to the named reply', () => {
  const memory = codec.openMemory!();
  const tools = [{ name: 'look', input_schema: { type: 'object' } }];
  const first = { thread: { type: 'create' }, system: 'Policy', tools, messages: [user('One')] };
  const { id } = codec.encodeReply(memory.keep(memory.expand(first), reply('Two'), 'a'));
  const next = (text: string) =>
    memory.expand({ thread: { type: 'continue', previous_message_id: id }, messages: [user(text)] });
  memory.keep(next('Abandoned'), reply('Unused'), 'b');
  expect(codec.decodeRequest(next('Three'))).toMatchObject({
    tools: [{ name: 'look' }],
    messages: [
      { role: 'system', text: 'Policy' },
      { role: 'user', text: 'One' },
      { role: 'assistant', parts: partsOf('Two') },
      { role: 'user', text: 'Three' },
    ],
  });
});

test('an unknown thread is refused, with the code on which the SDK sends everything again', () => {
  const body = { thread: { type: 'continue', previous_message_id: 'msg_x' }, messages: [user('Hi')] };
  expect(() => codec.openMemory!().expand(body)).toThrow(
    expect.objectContaining({ code: 'thread_not_found' }),
  );
  expect(codec.encodeError({ status: 400, code: 'thread_not_found', message: '' })).toMatchObject({
    error: { details: { error_code: 'thread_not_found' } },
  });
});
