import type { Completion } from './source.js';

/**
 * A whole completion as the chunks of a stream. The gateway streams only what it has whole, so that a
 * failure half-way can be retried and a harness never acts on part of an answer.
 */
export function chunksOf(completion: Completion, includeUsage: boolean): unknown[] {
  const { choices, usage, ...head } = completion;
  const [{ message, finish_reason: finish, logprobs = null }] = choices;
  const base = { id: 'chatcmpl-twoloop', created: 0, ...head, object: 'chat.completion.chunk' };
  const delta = {
    ...message,
    role: undefined,
    tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })),
  };
  const reason = finish ?? (message.tool_calls ? 'tool_calls' : 'stop');
  return [
    // The role comes alone, as from OpenAI: its client counts a first chunk's logprobs twice.
    { ...base, choices: [{ index: 0, delta: { role: 'assistant' }, logprobs: null, finish_reason: null }] },
    { ...base, choices: [{ index: 0, delta, logprobs, finish_reason: null }] },
    { ...base, choices: [{ index: 0, delta: {}, logprobs: null, finish_reason: reason }] },
    ...(includeUsage && usage ? [{ ...base, choices: [], usage }] : []),
  ];
}
