/**
 * Compaction, which Codex cannot do without. The run's model writes a summary, in an ordinary metered request,
 * and the client keeps it in place of the conversation.
 */
import { isObject, type JsonObject } from '../../../util/json.js';
import type { ModelReply, ModelRequest } from '../../request.js';
import { spokenIn } from '../../thinking.js';
import type { Codec } from '../codec.js';
import { unsupportedContent } from '../translation.js';

export const TRIGGER = 'compaction_trigger';
const PREFIX = 'twoloop.summary.';
const ASK =
  'The conversation so far is about to be replaced by your summary of it. Write that summary now: the goal, ' +
  'what has been done and found, every name, id and figure that is still needed, and what remains to do.';

/** The tools stay, since the history calls them and the provider's cache holds them. */
export const summaryRequest = (request: ModelRequest): ModelRequest => ({
  ...request,
  messages: [...request.messages, { role: 'user', text: ASK }],
  toolChoice: 'none',
  format: undefined,
  compacts: true,
});

export const compactionItem = ({ id, parts }: ModelReply): JsonObject & { id: string } => ({
  id: `cmp_${id}`,
  type: 'compaction',
  encrypted_content: PREFIX + Buffer.from(spokenIn(parts) ?? '').toString('base64url'),
});

/** The message that a compaction item stands for. */
export function summaryMessage({ encrypted_content: sealed }: JsonObject): JsonObject {
  if (typeof sealed !== 'string' || !sealed.startsWith(PREFIX)) throw unsupportedContent('compaction');
  const summary = Buffer.from(sealed.slice(PREFIX.length), 'base64url').toString();
  return { type: 'message', role: 'user', content: `A summary of the conversation so far:\n\n${summary}` };
}

const inputOf = (body: unknown): unknown[] => (isObject(body) && Array.isArray(body.input) ? body.input : []);

export const compaction: Codec['compaction'] = {
  path: 'responses/compact',
  asRequest: (body) =>
    isObject(body)
      ? { ...body, input: [...inputOf(body), { type: TRIGGER }], stream: false, store: false }
      : body,
  encode(body, { id, created_at, output, usage }) {
    const said = inputOf(body)
      .filter(isObject)
      .filter(({ role }) => role === 'user')
      .map(({ content, ...item }) => ({
        ...item,
        type: 'message',
        content: typeof content === 'string' ? [{ type: 'input_text', text: content }] : content,
      }));
    return {
      id,
      object: 'response.compaction',
      created_at,
      output: [...said, ...(output as unknown[])],
      usage,
    };
  },
};
