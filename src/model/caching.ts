/** Caching on chat completions, where a router passes `cache_control` on to a maker that caches only on request. */
import { isObject, type JsonObject } from '../util/json.js';
import type { Api } from './request.js';

const CACHES_ON_REQUEST = /^~?anthropic\//;

/** A mark may stand on a message, on a part of its content, or on a tool. */
function unmarked(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unmarked);
  if (!isObject(value) || !('cache_control' in value || Array.isArray(value.content))) return value;
  const { cache_control: _, ...rest } = value;
  return { ...rest, content: unmarked(rest.content) };
}

/** `body` with the run's request for caching in place of the harness's, so that no cell gets cheaper tokens. */
export function cachingAlike(
  body: JsonObject,
  { id, api, args }: { id: string; api: Api; args: JsonObject },
): JsonObject {
  if (api !== 'chat') return body;
  const asks = CACHES_ON_REQUEST.test(id) && !('cache_control' in args);
  return {
    ...body,
    messages: unmarked(body.messages),
    tools: unmarked(body.tools),
    ...(asks && { cache_control: { type: 'ephemeral' } }),
  };
}
