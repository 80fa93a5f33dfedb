/** What the codecs share when they rebuild a request from a `ModelRequest`. */
import * as z from 'zod';
import { digestOf, isObject, type JsonObject } from '../../util/json.js';
import { clip } from '../../util/text.js';
import { callsIn, type Image, type ModelMessage, type ModelReply, type ModelRequest } from '../request.js';
import type { Sending, ServerEvent } from './codec.js';

/** A well-formed request for something that the gateway does not serve. The harness gets the message. */
export class Unsupported extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const SEARCH_SWITCHES =
  ' In Codex, set web_search = "disabled" in config.toml; start Claude Code with --disallowedTools WebSearch.';

export function hostedTool(name: string): Unsupported {
  return new Unsupported(
    'hosted_tool',
    `"${clip(name, 60)}" is a tool that only its own provider can serve, and every loop must have the same means. ` +
      `Take it out of the request, or run it in the harness as a function.${name.startsWith('web_search') ? SEARCH_SWITCHES : ''}`,
  );
}

export function unsupportedContent(type: string): Unsupported {
  return new Unsupported(
    'unsupported_content',
    `The request holds "${clip(type, 60)}" content, and twoloop translates only text, images by URL or data, ` +
      'tool calls, their results and reasoning. Send it as text.',
  );
}

/** Pieces that would run together, as "1" and "2" would, get a line each. */
const keptApart = (texts: readonly string[]): string =>
  texts
    .filter(Boolean)
    .map((text, index, all) =>
      /^\S\S$/.test(`${all[index - 1]?.at(-1) ?? ''}${text[0]}`) ? `\n${text}` : text,
    )
    .join('');

/** What a user or a tool said, from pieces of text and images. */
export function contentOf(
  pieces: readonly (string | Image)[],
  separator?: string,
): { text: string; images?: Image[] } {
  const images = pieces.filter((piece) => typeof piece !== 'string');
  const texts = pieces.filter((piece) => typeof piece === 'string');
  const text = separator === undefined ? keptApart(texts) : texts.join(separator);
  return images.length > 0 ? { text, images } : { text };
}

/** A field that clients leave out or set to `null`, as they please. */
export const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);

export const jsonObject = z.custom<JsonObject>(isObject, { error: 'must be an object' });

/** A tagged object of one of the `known` types. Any other type throws `refusal`. */
export function tagged<T>(
  known: readonly string[],
  refusal: (type: string) => Unsupported,
  schema: z.ZodType<T>,
): z.ZodType<T> {
  return z.preprocess((value) => {
    if (isObject(value) && typeof value.type === 'string' && !known.includes(value.type))
      throw refusal(value.type);
    return value;
  }, schema);
}

/** A list of text blocks, for which a bare string is short. */
export function blocks<T>(block: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((text) => (typeof text === 'string' ? [{ type: 'text', text }] : text), z.array(block));
}

/** An id that every provider accepts. A loop may have made up its own, in a format that accepts any. */
export const portableId = (id: string): string => (/^[\w-]{1,64}$/.test(id) ? id : `call_${digestOf(id)}`);

/** `own` with the run's settings over it. They merge one level down, and a `null` removes one. */
export function withSettings(
  own: JsonObject,
  { name, args }: { name: string; args: JsonObject },
): JsonObject {
  const merged = Object.entries({ ...own, temperature: 0, ...args, model: name }).map(([key, value]) => {
    const mine = own[key];
    const isGroup = key !== 'tool_choice' && isObject(mine) && isObject(value);
    return [key, isGroup ? { ...mine, ...(value as JsonObject) } : value];
  });
  return Object.fromEntries(
    merged.filter(([, value]) => value !== null && value !== undefined),
  ) as JsonObject;
}

export function assertTranslatable({ untranslatable }: ModelRequest): void {
  const error = untranslatable?.();
  if (error) throw error;
}

/** The settings that mean something only beside tools, which providers refuse without them. */
export function toolSettings({
  tools,
  toolChoice,
  parallelCalls,
}: ModelRequest): Pick<ModelRequest, 'tools' | 'toolChoice' | 'parallelCalls'> {
  return tools?.length ? { tools, toolChoice, parallelCalls } : {};
}

export const hasReasoningPart = ({ parts }: ModelReply): boolean =>
  parts.some(({ type }) => type === 'reasoning');

/**
 * A history in which each answer that has an origin stands as the model wrote it, reasoning and order included, with
 * the harness's ids. Any other answer loses its reasoning, unless `keepsOthers`.
 */
export function withOrigins(
  messages: readonly ModelMessage[],
  { origins }: Sending,
  keepsOthers: boolean,
): ModelMessage[] {
  let answers = 0;
  return messages.map((message) => {
    if (message.role !== 'assistant') return message;
    const origin = origins[answers++];
    const calls = callsIn(message.parts);
    const parts = origin?.parts.map((part) =>
      part.type === 'call' ? { ...part, call: calls.shift()! } : part,
    );
    return {
      role: 'assistant',
      parts: parts ?? message.parts.filter(({ type }) => keepsOthers || type !== 'reasoning'),
    };
  });
}

/** `text` cut in two at `offset`, unless that would leave a piece blank. */
export function piecesAt(text: string, offset: number = 0): string[] {
  const pieces = [text.slice(0, offset), text.slice(offset)];
  return pieces.every((piece) => piece.trim()) ? pieces : [text];
}

/** `body` with at most `limit` in `field`. The run's settings lift that with a `null`. */
export function capped(
  body: JsonObject,
  field: string,
  limit: number | undefined,
  args: JsonObject,
): JsonObject {
  const isHigher = limit !== undefined && Number(body[field] ?? Infinity) > limit;
  return isHigher && args[field] !== null ? { ...body, [field]: limit } : body;
}

export const namedEvent = (data: JsonObject & { type: string }): ServerEvent => ({
  event: data.type,
  data: JSON.stringify(data),
});
