/** A recording as a person reads it, whichever format the provider spoke. */
import type { Exchange } from '../records/episode.js';
import { groupBy } from '../util/group.js';
import type { JsonObject } from '../util/json.js';
import type { Codec } from './codecs/codec.js';
import { CODECS } from './codecs/table.js';
import { channelName, requestsOf } from './recording.js';
import { imagesIn, type ModelMessage, type ModelReply, type Part } from './request.js';

export interface TextMessage {
  /** `settings` is all of a request but its messages: the model, the tools, and some formats' instructions. */
  role: ModelMessage['role'] | 'settings' | 'other';
  text: string;
}

export interface ReadExchange {
  exchange: Exchange;
  /** From 1, over all of the episode's requests. */
  number: number;
  codec: Codec;
  /** Both are `null` where the recording was full. */
  body: JsonObject | null;
  messages: TextMessage[] | null;
  reply: ModelReply | null;
}

/** Indented JSON in which a string's line breaks are real ones, so that it reads and compares by line. */
export const jsonLines = (value: unknown): string =>
  JSON.stringify(value, null, 1).replace(/\\./g, (escape) => (escape === '\\n' ? '\n' : escape));

/** Call ids are left out: a provider draws new ones every time. */
export function partsText(parts: readonly Part[]): string {
  const textOf = (part: Part): string => {
    if (part.type === 'call') return `${part.call.name}(${part.call.arguments})`;
    return part.type === 'text' ? part.text : `(reasoning) ${part.text ?? 'not readable'}`;
  };
  return parts.map(textOf).join('\n');
}

/** One item of a request's history. What the codec cannot put into words is shown as it was sent. */
function readItem(item: unknown, codec: Codec): TextMessage[] {
  const asSent: TextMessage[] = [{ role: 'other', text: jsonLines(item) }];
  try {
    const { messages, untranslatable } = codec.decodeRequest({ [codec.historyField]: [item] });
    if (untranslatable?.()) return asSent;
    return messages.map((message) => ({
      role: message.role,
      text:
        message.role === 'assistant'
          ? partsText(message.parts)
          : message.text + '\n(image)'.repeat(imagesIn(message).length),
    }));
  } catch {
    return asSent;
  }
}

/** A caller's episodes mostly send the same tools, and laying them out costs far more than comparing them. */
const lastSettings = new Map<string, { json: string; text: string }>();

function settingsText(channel: string, settings: JsonObject): string {
  const json = JSON.stringify(settings);
  if (lastSettings.get(channel)?.json !== json)
    lastSettings.set(channel, { json, text: jsonLines(settings) });
  return lastSettings.get(channel)!.text;
}

/** Every exchange, in the order asked. A message that requests share is one object. */
export function readTraffic(traffic: readonly Exchange[]): ReadExchange[] {
  const numbers = new Map(traffic.map((exchange, index) => [exchange, index + 1]));
  const read = [...groupBy(traffic, channelName)].flatMap(([channel, [first]]) => {
    const codec = CODECS[first!.api ?? 'chat'];
    let settings: TextMessage = { role: 'settings', text: '' };
    let items: TextMessage[][] = [];
    return requestsOf(traffic, first!, codec).map(([exchange, body]): ReadExchange => {
      const { request, response } = exchange;
      if (request?.settings) settings = { role: 'settings', text: settingsText(channel, request.settings) };
      if (request) {
        const added = request.messages.map((item) => readItem(item, codec));
        items = [...items.slice(0, request.sharedMessages), ...added];
      }
      return {
        exchange,
        number: numbers.get(exchange)!,
        codec,
        body,
        messages: request && [settings, ...items.flat()],
        reply: response && codec.decodeReply(response),
      };
    });
  });
  return read.sort((a, b) => a.number - b.number);
}
