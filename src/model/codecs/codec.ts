import type { JsonObject } from '../../util/json.js';
import type { ModelReply, ModelRequest, ReplyTokens } from '../request.js';

export interface ServerEvent {
  event?: string;
  data: string;
}

/** An error of the gateway's, for a harness. */
export interface GatewayError {
  status: number;
  code: string;
  message: string;
}

/** The events of a stream that opens before its reply is there. `sent` counts the events before each. */
export interface KeepAlive {
  event(sent: number, pending: { id: string; model: string }): ServerEvent;
  error(sent: number, error: GatewayError): ServerEvent;
}

/** One episode's earlier replies, in a format whose requests may refer to them. */
export interface ReplyMemory {
  /** The body, with what it refers to written out. */
  expand(body: unknown): unknown;
  /** Remembers the reply to an expanded body, and gives it as the harness must see it. */
  keep(expanded: unknown, reply: ModelReply, id: string, request?: ModelRequest): ModelReply;
}

/** A provider's demand that only a format's own JSON can meet. */
export type Quirk =
  | 'blank_reasoning'
  | 'blank_signature'
  | 'max_completion_tokens'
  | 'no_encrypted_reasoning'
  | `no_${'reasoning' | 'reasoning_content' | 'reasoning_details'}`;

/** What goes into a request on its way to a provider. A recording holds the request without it. */
export interface Sending {
  has(quirk: Quirk): boolean;
  /** For each assistant message, the model's reply that it repeats, whose reasoning goes back with it. */
  origins: readonly (ModelReply | undefined)[];
}

/** One wire format. Nothing outside its codec knows its JSON. */
export interface Codec {
  /** Under a provider's base URL. */
  path: string;
  /** The request's field that holds the conversation. */
  historyField: string;
  /** What an error message calls its replies. */
  replyName: string;

  // Towards a harness.
  openMemory?(): ReplyMemory;
  /** Throws a `ZodError` for a body that is no request, and `Unsupported` for one that cannot be served. */
  decodeRequest(body: unknown): ModelRequest;
  /** With its `request`, each call takes the form in which the harness declared the tool. */
  encodeReply(reply: ModelReply, request?: ModelRequest): JsonObject;
  /** `sent` counts the keep-alives that went before. */
  encodeEvents(reply: ModelReply, request: ModelRequest, sent?: number): ServerEvent[];
  keepAlive?: KeepAlive;
  encodeError(error: GatewayError): object;
  /** The route that counts a request's tokens. */
  counting?: { path: string; encode(tokens: number): JsonObject };
  /** The route that summarises a conversation: the ordinary request for that, and its answer reshaped. */
  compaction?: {
    path: string;
    asRequest(expanded: unknown): unknown;
    encode(expanded: unknown, reply: JsonObject): JsonObject;
  };

  // Towards a provider.
  authHeaders(apiKey: string | undefined): Record<string, string>;
  /** Pins it: the run's model and `args` replace the asker's own. Replay needs the same text every time. */
  encodeRequest(
    request: ModelRequest,
    model: { name: string; args: JsonObject },
    sending?: Sending,
  ): JsonObject;
  /** It can add a tool in mid-conversation without changing what came before. */
  defersTools?: true;
  holdsReasoning(reply: ModelReply): boolean;
  /** A reply's body with other names in its calls, and all else as the provider wrote it. */
  renameCalls(body: JsonObject, rename: (name: string) => string): JsonObject;
  /** The body that a plain request would have got; `null` when the stream was cut. */
  joinEvents(events: readonly ServerEvent[]): JsonObject | null;
  /** Each of these gives `null` when the body holds no such thing. An error may come with tokens. */
  decodeReply(body: JsonObject): ModelReply | null;
  decodeTokens(body: JsonObject): ReplyTokens | null;
}
