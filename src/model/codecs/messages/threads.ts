/** What one episode's gateway remembers in a provider's place, for requests with a `thread`. */
import { isObject, type JsonObject } from '../../../util/json.js';
import { clip } from '../../../util/text.js';
import type { ModelReply } from '../../request.js';
import type { ReplyMemory } from '../codec.js';
import { textCache } from '../kept.js';
import { Unsupported } from '../translation.js';
import { encodeReply } from './reply.js';

/** A request that continues a thread has only its new messages, and neither `system` nor `tools`. */
interface Thread extends JsonObject {
  messages: unknown[];
}

export class ThreadMemory implements ReplyMemory {
  private readonly kept = textCache();

  expand(body: unknown): unknown {
    if (!isObject(body) || !isObject(body.thread) || body.thread.type !== 'continue') return body;
    const id = String(body.thread.previous_message_id);
    const text = this.kept.get(id);
    if (text === undefined) {
      const message = `This episode has no thread that ends in "${clip(id, 80)}". Send the whole conversation.`;
      throw new Unsupported('thread_not_found', message);
    }
    const earlier = JSON.parse(text) as Thread;
    return { ...earlier, ...body, messages: earlier.messages.concat(body.messages ?? []) };
  }

  /** The id is the gateway's own, since a provider's need not be unique. */
  keep(expanded: unknown, reply: ModelReply, id: string): ModelReply {
    const { thread, system, tools, messages } = expanded as Thread;
    if (!isObject(thread)) return reply;
    const body = { ...encodeReply(reply), id: `msg_${id}` };
    const said = { role: 'assistant', content: body.content };
    this.kept.set(body.id, JSON.stringify({ system, tools, messages: [...messages, said] }));
    return { ...reply, raw: { api: 'messages', body } };
  }
}
