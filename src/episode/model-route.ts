/** A route that serves the run's model in one wire format, whichever format its provider speaks. */
import type { Codec } from '../model/codecs/codec.js';
import { Unsupported } from '../model/codecs/translation.js';
import type { ModelReply, ModelRequest } from '../model/request.js';
import { HttpError, MIB, type OpenStream, parse, type Route, type RouteResult } from './server.js';

/** Well under the minute of silence after which the least patient clients give up. */
const KEEP_ALIVE_MS = 15_000;

export interface ServedModel {
  name: string;
  /** Throws an `HttpError` when there is no reply. */
  ask(request: ModelRequest): Promise<ModelReply>;
}

/** It streams only what it has whole, so a failure half-way is retried and no harness acts on a part. */
export function modelRoute(codec: Codec, model: ServedModel, keepAliveMs: number = KEEP_ALIVE_MS): Route {
  const memory = codec.openMemory?.();
  let received = 0;

  async function generate(given: unknown, stream: OpenStream): Promise<RouteResult> {
    const body = memory ? memory.expand(given) : given;
    const request = parse(() => codec.decodeRequest(body));
    const pending = { id: `twoloop${++received}`, model: model.name };
    const keepAlive = request.stream ? codec.keepAlive : undefined;
    const timer =
      keepAlive && setInterval(() => stream.send(keepAlive.event(stream.sent, pending)), keepAliveMs);
    const answered = await model.ask(request).finally(() => clearInterval(timer));
    const reply = memory?.keep(body, answered, pending.id) ?? answered;
    return request.stream
      ? { events: codec.encodeEvents(reply, request, stream.sent) }
      : { json: codec.encodeReply(reply) };
  }

  return {
    method: 'POST',
    maxBytes: 16 * MIB,
    codec,
    handle: (body, _, stream) =>
      generate(body, stream).catch((error: unknown) => {
        throw error instanceof Unsupported ? new HttpError(400, error.code, error.message) : error;
      }),
  };
}
