/** The routes that serve the run's model in one wire format, whichever format its provider speaks. */
import type { JsonObject } from '../util/json.js';
import type { Codec, ServerEvent } from '../model/codecs/codec.js';
import { Unsupported } from '../model/codecs/translation.js';
import type { ModelReply, ModelRequest } from '../model/request.js';
import { spokenIn } from '../model/thinking.js';
import { estimateTokens } from '../model/token-estimate.js';
import { HttpError, MIB, type OpenStream, parse, type Route, type RouteResult } from './server.js';

/** Well under the minute of silence after which the least patient clients give up. */
const KEEP_ALIVE_MS = 15_000;

export interface ServedModel {
  name: string;
  /** Throws an `HttpError` when there is no reply. */
  ask(request: ModelRequest): Promise<ModelReply>;
}

/** It streams only what it has whole, so a failure half-way is retried and no harness acts on a part. */
export function modelRoutes(
  codec: Codec,
  model: ServedModel,
  keepAliveMs: number = KEEP_ALIVE_MS,
): [path: string, route: Route][] {
  const memory = codec.openMemory?.();
  let received = 0;

  async function generate(
    body: unknown,
    stream: OpenStream,
  ): Promise<{ json: JsonObject } | { events: ServerEvent[] }> {
    const request = parse(() => codec.decodeRequest(body));
    const pending = { id: `twoloop${++received}`, model: model.name };
    const keepAlive = request.stream ? codec.keepAlive : undefined;
    const timer =
      keepAlive && setInterval(() => stream.send(keepAlive.event(stream.sent, pending)), keepAliveMs);
    const answered = await model.ask(request).finally(() => clearInterval(timer));
    // The client would keep it in place of the conversation.
    if (request.compacts && (answered.finish !== 'stop' || !spokenIn(answered.parts)?.trim()))
      throw new HttpError(503, 'incomplete_summary', "The model's summary was empty or cut off. Ask again.");
    const reply = memory?.keep(body, answered, pending.id, request) ?? answered;
    return request.stream
      ? { events: codec.encodeEvents(reply, request, stream.sent) }
      : { json: codec.encodeReply(reply, request) };
  }

  const route = (
    serve: (body: unknown, stream: OpenStream) => RouteResult | Promise<RouteResult>,
  ): Route => ({
    method: 'POST',
    maxBytes: 16 * MIB,
    codec,
    async handle(body, _, stream) {
      try {
        return await serve(memory ? memory.expand(body) : body, stream);
      } catch (error) {
        throw error instanceof Unsupported ? new HttpError(400, error.code, error.message) : error;
      }
    },
  });

  const { counting, compaction } = codec;
  const routes: [string, Route][] = [[codec.path, route(generate)]];
  if (counting) {
    const count = (body: unknown): number => estimateTokens(parse(() => codec.decodeRequest(body)));
    routes.push([counting.path, route((body) => ({ json: counting.encode(count(body)) }))]);
  }
  if (compaction) {
    const compact = async (body: unknown, stream: OpenStream): Promise<RouteResult> => {
      const result = await generate(compaction.asRequest(body), stream);
      return 'json' in result ? { json: compaction.encode(body, result.json) } : result;
    };
    routes.push([compaction.path, route(compact)]);
  }
  return routes;
}
