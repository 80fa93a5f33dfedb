/** What one episode's gateway remembers in a provider's place, for `previous_response_id` and `item_reference`. */
import { isObject } from '../../../util/json.js';
import { clip } from '../../../util/text.js';
import type { ModelReply, ModelRequest } from '../../request.js';
import type { ReplyMemory } from '../codec.js';
import { textCache } from '../kept.js';
import { Unsupported } from '../translation.js';
import { encodeReply } from './reply.js';

const MAX_RECALLED_CHARS = 16 * 1024 * 1024;

export class ResponseMemory implements ReplyMemory {
  /** The JSON of the items that each id stands for. */
  private readonly kept = textCache();

  expand(body: unknown): unknown {
    if (!isObject(body)) return body;
    const { input = [], previous_response_id: previous } = body;
    const given: unknown = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
    if (!Array.isArray(given)) return body;

    let recalledChars = 0;
    const recall = (id: unknown, what: string, code: string): unknown[] => {
      const text = this.kept.get(String(id));
      if (text === undefined) {
        const message = `This episode has no stored ${what} "${clip(String(id), 80)}". Send the whole input.`;
        throw new Unsupported(code, message);
      }
      if ((recalledChars += text.length) > MAX_RECALLED_CHARS)
        throw new Unsupported('too_large', 'The input is over 16 MiB with the items that it refers to.');
      return JSON.parse(text) as unknown[];
    };
    const earlier = previous ? recall(previous, 'response', 'previous_response_not_found') : [];
    const items = given.flatMap((item: unknown) =>
      this.isReference(item) ? recall(item.id, 'item', 'item_not_found') : [item],
    );
    return { ...body, input: [...earlier, ...items] };
  }

  /** The ids are the gateway's own, since a provider's need not be unique. */
  keep(expanded: unknown, reply: ModelReply, id: string, request?: ModelRequest): ModelReply {
    const body = encodeReply({ ...reply, id, raw: undefined }, request);
    for (const item of body.output) this.kept.set(item.id, JSON.stringify([item]));
    const { input, store } = expanded as { input: unknown[]; store?: unknown };
    if (store !== false) this.kept.set(String(body.id), JSON.stringify([...input, ...body.output]));
    return { ...reply, raw: { api: 'responses', body } };
  }

  /** A client that trusts the provider to store reasoning sends back its id without its state. */
  private isReference(item: unknown): item is { id: unknown } {
    if (!isObject(item)) return false;
    if (item.type === 'reasoning') return !item.encrypted_content && this.kept.has(String(item.id));
    return item.type === 'item_reference' || (!item.type && !item.role && 'id' in item);
  }
}
