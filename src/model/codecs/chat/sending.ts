/** What a chat request gets on its way to a provider: its reasoning back, the provider's quirks, and caching. */
import { isObject, type JsonObject, objectsOf, without } from '../../../util/json.js';
import type { ModelReply, ModelRequest } from '../../request.js';
import type { Sending } from '../codec.js';
import { hasReasoningPart, piecesAt } from '../translation.js';

/** Google's documented stand-in for the signature of a call that the model did not make. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };
/** A router passes `cache_control` on to these, whose maker caches only on request. */
const CACHES_ON_REQUEST = /^~?anthropic\//;
const REASONING_FIELDS = ['reasoning_content', 'reasoning_details', 'reasoning'] as const;

function messageOf({ raw }: ModelReply): JsonObject {
  const message = objectsOf(raw?.body.choices)[0]?.message;
  return isObject(message) ? message : {};
}

/** Gemini's is in `extra_content`, on the message or on a call. */
export function holdsReasoning(reply: ModelReply): boolean {
  const message = messageOf(reply);
  return (
    hasReasoningPart(reply) || [message, ...objectsOf(message.tool_calls)].some((one) => one.extra_content)
  );
}

/** Only adds: what the harness sent back itself stays. */
function restored(kept: JsonObject, origin: ModelReply): JsonObject {
  const original = messageOf(origin);
  const message = { ...kept };
  for (const part of origin.parts) if (part.type === 'reasoning') message[part.field] ||= part.state;
  if (original.extra_content) message.extra_content ??= original.extra_content;
  const signed = objectsOf(original.tool_calls);
  if (!signed.some((call) => call.extra_content)) return message;
  const calls = objectsOf(kept.tool_calls).map((call, index) => ({
    ...call,
    extra_content: call.extra_content ?? signed[index]?.extra_content,
  }));
  return { ...message, tool_calls: calls };
}

function withQuirks(given: JsonObject, { has }: Sending): JsonObject {
  let answer = given;
  if (has('blank_reasoning')) answer = { ...answer, reasoning_content: answer.reasoning_content ?? '' };
  const [first, ...rest] = objectsOf(answer.tool_calls);
  if (has('blank_signature') && first && !first.extra_content)
    answer = { ...answer, tool_calls: [{ ...first, extra_content: UNSIGNED }, ...rest] };
  for (const field of REASONING_FIELDS) if (has(`no_${field}`)) answer = without(answer, field);
  return answer;
}

/** A mark may stand on a message, on a part of its content, or on a tool. */
function unmarked(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unmarked);
  if (!isObject(value) || !('cache_control' in value || Array.isArray(value.content))) return value;
  const { cache_control: _, ...rest } = value;
  return { ...rest, content: unmarked(rest.content) };
}

/** The run's request for caching stands in place of the harness's, so that no cell gets cheaper tokens. */
export function forProvider(
  body: JsonObject,
  { raw, stableUpTo }: ModelRequest,
  args: JsonObject,
  sending: Sending,
): JsonObject {
  let answers = 0;
  const messages = objectsOf(unmarked(body.messages)).map((message) => {
    if (message.role !== 'assistant') return message;
    const origin = sending.origins[answers++];
    // A harness in another format cannot know where this one's reasoning may stand.
    const own = raw?.api === 'chat' ? message : without(message, ...REASONING_FIELDS);
    return withQuirks(origin ? restored(own, origin) : own, sending);
  });
  const sent: JsonObject = { ...body, messages, tools: unmarked(body.tools) };
  if (CACHES_ON_REQUEST.test(String(body.model)) && !('cache_control' in args))
    sent.cache_control = { type: 'ephemeral' };
  const { cache_control, max_tokens } = sent;
  const [first] = messages;
  if (cache_control && stableUpTo && typeof first?.content === 'string') {
    const content = piecesAt(first.content, stableUpTo).map((text) => ({
      type: 'text',
      text,
      cache_control,
    }));
    messages[0] = { ...first, content };
  }
  const renames = sending.has('max_completion_tokens') && max_tokens !== undefined;
  return renames ? { ...without(sent, 'max_tokens'), max_completion_tokens: max_tokens } : sent;
}
