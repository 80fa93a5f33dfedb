import { type ModelReply, partsOf } from './request.js';

/** Responses has no stop sequences and Messages no blank ones, so a reply may run past them. */
export function cutAtStop(reply: ModelReply, stops: readonly string[] = []): ModelReply {
  for (const [index, part] of reply.parts.entries()) {
    if (part.type !== 'text') continue;
    const places = stops.map((stop) => (stop ? part.text.indexOf(stop) : -1)).filter((at) => at >= 0);
    if (places.length === 0) continue;
    const parts = [...reply.parts.slice(0, index), ...partsOf(part.text.slice(0, Math.min(...places)))];
    return { ...reply, parts, finish: 'stop', raw: undefined };
  }
  return reply;
}
