/**
 * Finds the answers in a history that this model gave, so that their reasoning can go back with them. Providers bind
 * reasoning to all that came before it, so an answer is known only behind the very tools and messages that it followed.
 */
import { createHash, type Hash } from 'node:crypto';
import { canonical, sameJson, tryParse } from '../util/json.js';
import {
  callsIn,
  type ModelMessage,
  type ModelReply,
  type ModelRequest,
  type Part,
  textIn,
} from './request.js';

/** All of a message but its reasoning. */
function contentOf(message: ModelMessage): unknown {
  return message.role === 'assistant' ? [textIn(message.parts) ?? '', callsIn(message.parts)] : message;
}

/** Clients trim text, write arguments anew and make up their own ids. */
function saidIn(parts: readonly Part[]): string {
  const calls = callsIn(parts).map(({ name, arguments: args }) => [name, tryParse(args || '{}') ?? args]);
  return canonical([textIn(parts)?.trim() ?? '', calls]);
}

const statesIn = (parts: readonly Part[]): unknown[] =>
  parts.flatMap((part) => (part.type === 'reasoning' ? [part.state] : []));
const idsIn = (parts: readonly Part[]): string[] => callsIn(parts).map(({ id }) => id);

/** Which of the answers to one request the history holds. A loop that samples may have got the same words twice. */
function originOf(parts: readonly Part[], replies: readonly ModelReply[]): ModelReply | undefined {
  const said = saidIn(parts);
  const same = replies.filter((reply) => saidIn(reply.parts) === said);
  const alikeIn = (of: (parts: readonly Part[]) => unknown[]): ModelReply | undefined =>
    same.find((reply) => sameJson(of(reply.parts), of(parts)));
  return alikeIn(statesIn) ?? alikeIn(idsIn) ?? same[0];
}

const keyOf = (prefix: Hash): string => prefix.copy().digest('base64');

/** Of one caller in one episode. */
export class ReasoningMemory {
  /** By a hash of the request that they answered, and of the reasoning that was sent in it. */
  private readonly replies = new Map<string, ModelReply[]>();

  /** `reply` holds reasoning, and answers `request` as it was sent with its `origins`. */
  remember(request: ModelRequest, reply: ModelReply): void {
    const key = keyOf(this.trace(request).prefix);
    this.replies.set(key, [...(this.replies.get(key) ?? []), reply]);
  }

  /** For each of the request's assistant messages, the reply that it repeats, if any. */
  origins(request: ModelRequest): (ModelReply | undefined)[] {
    return this.replies.size === 0 ? [] : this.trace(request).origins;
  }

  private trace({ tools = [], deferred, messages }: ModelRequest): {
    origins: (ModelReply | undefined)[];
    prefix: Hash;
  } {
    const prefix = createHash('sha256').update(
      JSON.stringify(tools.filter(({ name }) => !deferred?.has(name))),
    );
    const origins: (ModelReply | undefined)[] = [];
    for (const [index, message] of messages.entries()) {
      if (message.role === 'assistant') {
        // Formats join an answer to one just before it, which changes that one.
        const replies =
          messages[index - 1]?.role === 'assistant' ? undefined : this.replies.get(keyOf(prefix));
        const origin = replies && originOf(message.parts, replies);
        origins.push(origin);
        prefix.update(String(origin && replies.indexOf(origin)));
      }
      prefix.update(JSON.stringify(contentOf(message)));
    }
    return { origins, prefix };
  }
}
