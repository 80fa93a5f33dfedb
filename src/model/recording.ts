/** An episode's model traffic, stored without repeating what each request shares with the one before. */
import { type JsonObject, sha256 } from '../util/json.js';
import type { Exchange } from '../records/episode.js';
import type { Codec } from './codecs/codec.js';

export const MAX_RECORDING_BYTES = 32 * 1024 * 1024;

/** A request taken apart once, for both its hash and its record. */
interface Pieces {
  key: string;
  messages: unknown[];
  settings: JsonObject;
  /** The JSON text of the settings, then of each message. */
  texts: string[];
}

export function piecesOf(body: JsonObject, { historyField }: Codec): Pieces {
  const { [historyField]: given, ...settings } = body;
  const messages = Array.isArray(given) ? (given as unknown[]) : [];
  const texts = [settings, ...messages].map((piece) => JSON.stringify(piece));
  return { key: sha256(texts.join('\n')).slice(0, 24), messages, settings, texts };
}

/** One caller's requests to one model. */
export type Channel = Pick<Exchange, 'caller' | 'secondModel'>;
export const channelName = ({ caller, secondModel }: Channel): string =>
  secondModel === undefined ? caller : `${caller} to ${secondModel}`;

export class Recording {
  readonly exchanges: Exchange[] = [];
  private readonly unstored: { exchange: Exchange; body: JsonObject; codec: Codec }[] = [];
  private readonly previous = new Map<string, string[]>();
  private readonly openedMs = performance.now();
  private bytes = 0;

  /** Entered in the order asked. The caller fills in the answer, and `storeRequests` the request and its key. */
  open(channel: Channel, body: JsonObject, codec: Codec): Exchange {
    const exchange: Exchange = {
      ...channel,
      key: '',
      request: null,
      response: null,
      error: null,
      attempts: 0,
      startMs: performance.now() - this.openedMs,
      durationMs: 0,
    };
    this.exchanges.push(exchange);
    this.unstored.push({ exchange, body, codec });
    return exchange;
  }

  /** Takes a while for a long request, so it is best done while the model works. */
  storeRequests(): void {
    for (const { exchange, body, codec } of this.unstored.splice(0)) {
      const { key, messages, settings, texts } = piecesOf(body, codec);
      const before = this.previous.get(channelName(exchange)) ?? [];
      let shared = 0;
      while (shared < messages.length && texts[shared + 1] === before[shared + 1]) shared++;
      const changed = texts[0] !== before[0];
      const fresh = [changed ? (texts[0] ?? '') : '', ...texts.slice(shared + 1)];
      exchange.key = key;
      if (this.admit(fresh.reduce((sum, text) => sum + text.length, 0)))
        exchange.request = {
          sharedMessages: shared,
          messages: messages.slice(shared),
          ...(changed && { settings }),
        };
      this.previous.set(channelName(exchange), texts);
    }
  }

  /** Counts `bytes` against the limit, and says whether they still fit. */
  admit(bytes: number): boolean {
    this.bytes += bytes;
    return this.bytes <= MAX_RECORDING_BYTES;
  }
}

/** One channel's exchanges, each with its whole request; `null` where the recording was full. */
export function requestsOf(
  traffic: readonly Exchange[],
  channel: Channel,
  { historyField }: Codec,
): [Exchange, JsonObject | null][] {
  let messages: unknown[] = [];
  let settings: JsonObject = {};
  return traffic
    .filter((exchange) => channelName(exchange) === channelName(channel))
    .map((exchange) => {
      if (exchange.request === null) return [exchange, null];
      messages = [...messages.slice(0, exchange.request.sharedMessages), ...exchange.request.messages];
      settings = exchange.request.settings ?? settings;
      return [exchange, { ...settings, [historyField]: messages }];
    });
}
