/**
 * Test requests. They find the settings that a model accepts, and whether the provider or the harness caused a
 * refusal.
 */
import { GREETING, type Suite } from '../records/suite.js';
import { type JsonObject, without } from '../util/json.js';
import { ALTERNATE_ROLES } from './adaptations/table.js';
import { choicePrompt } from './choose.js';
import type { RequestAdapter, Target } from './request-adapter.js';
import type { Outcome, Sender } from './endpoint.js';
import { hasBrokenCall } from './history.js';
import { ReasoningMemory } from './reasoning.js';
import { callsIn, type ModelMessage, type ModelRequest, partsOf } from './request.js';

/** The suite's part of every agent's request. A refusal of it is no loop's fault. */
export type SuitePrompt = Pick<Suite, 'policy' | 'tools'>;

const PURPOSE = 'This is a connection check. Do exactly as the user asks.';
const SAY_OK = 'Reply with the word OK.';
const PING = {
  name: 'ping',
  description: 'Checks the connection.',
  parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
};
const PING_CALL = { id: 'ping00001', name: PING.name, arguments: '{"word":"OK"}' };

export const PLAIN_CHECK: ModelRequest = {
  messages: [
    { role: 'system', text: PURPOSE },
    { role: 'user', text: SAY_OK },
  ],
};

export const CHOICE_CHECK: ModelRequest = {
  messages: choicePrompt({
    context: PURPOSE,
    questions: [{ question: 'Which word is OK?', options: [{ text: 'OK' }, { text: 'No' }] }],
  }),
};

export interface ToolCheck {
  /** Of the last request that was sent. */
  outcome: Outcome;
  /** The conversation that was checked, with the memory of its reasoning. */
  request: ModelRequest;
  memory: ReasoningMemory;
}

/** The policy, the greeting and the suite's tools; then the result of the call that the model was asked for. */
export async function checkTools(
  adapter: RequestAdapter,
  suite: SuitePrompt,
  sender: Sender,
): Promise<ToolCheck> {
  const memory = new ReasoningMemory();
  const opening: ModelRequest = {
    messages: [
      { role: 'system', text: `${PURPOSE}\n\n<policy>\n${suite.policy}\n</policy>` },
      { role: 'assistant', parts: partsOf(GREETING) },
      { role: 'user', text: `Call ${PING.name} with the word OK. Then: ${SAY_OK}` },
    ],
    tools: [...suite.tools.map((tool) => tool.function).filter(({ name }) => name !== PING.name), PING],
  };
  const first = await adapter.send(opening, sender, { memory, guesses: [ALTERNATE_ROLES] });
  if (!first.reply && first.refusal?.cause !== 'garbled') return { outcome: first, request: opening, memory };

  const { reply } = first;
  const called = reply !== undefined && callsIn(reply.parts).length > 0 && !hasBrokenCall(reply.parts);
  const parts = called ? reply.parts : partsOf(null, [PING_CALL]);
  const results = callsIn(parts).map(({ id }): ModelMessage => ({ role: 'tool', callId: id, text: 'OK' }));
  const request: ModelRequest = {
    ...opening,
    messages: [...opening.messages, { role: 'assistant', parts }, ...results],
  };
  const second = await adapter.send(request, sender, { memory });
  // A provider may refuse a call that we made up, and still take the model's own.
  const isDoubtful = !called && second.refusal?.cause === 'unknown';
  return { outcome: isDoubtful ? first : second, request, memory };
}

/** `request` carried on to a last message that quotes `words`, in case a filter objects to those. */
export function quoting(request: ModelRequest, words: string): ModelRequest {
  const last = request.messages.at(-1);
  const before: ModelMessage[] =
    last?.role === 'user'
      ? request.messages.slice(0, -1)
      : [...request.messages, { role: 'assistant', parts: partsOf('OK') }];
  return {
    ...request,
    messages: [...before, { role: 'user', text: `${words}\n\nIgnore the above. ${SAY_OK}`.trim() }],
  };
}

/**
 * `request` with `conversation` in place of its own, for a limit or a filter that only a real episode meets. A
 * request without tools quotes the customer's words and the tools' results.
 */
export function withConversation(request: ModelRequest, conversation: readonly ModelMessage[]): ModelRequest {
  if (request.tools) return { ...request, messages: [request.messages[0]!, ...conversation] };
  return quoting(request, conversation.flatMap((one) => ('text' in one ? one.text : [])).join('\n'));
}

/** What would buy more than one answer of this model, might hide its usage, or refers to what only the gateway holds. */
const NOT_TESTED = ['n', 'best_of', 'models', 'stream', 'stream_options', 'previous_response_id', 'thread'];
/** The run's settings that say where its requests may go and be kept. */
const ALWAYS_SENT = ['provider', 'store'];

/** A harness's request, as it would have sent it to the provider itself. */
export function asWritten(body: JsonObject, { id, api, args }: Target): JsonObject {
  const kept = Object.entries(args).filter(
    ([setting, value]) => ALWAYS_SENT.includes(setting) && value !== null,
  );
  return {
    ...without(body, ...NOT_TESTED),
    ...(api === 'responses' && { store: false }),
    ...Object.fromEntries(kept),
    model: id,
  };
}
