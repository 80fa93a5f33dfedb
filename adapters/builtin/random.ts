/** `random`: a model that knows nothing and chooses uniformly. */
import { isObject } from '../../src/util/json.js';
import type { BuiltInModel } from '../../src/model/built-in.js';
import type { Random } from '../../src/util/random.js';
import { callableTools, callMessage, HARMLESS_TEXT, spoken } from './tool-loop.js';

/** A value of a JSON schema's type. Text is drawn from `words`. */
function draw(schema: unknown, words: readonly string[], random: Random): unknown {
  const {
    type,
    enum: choices,
    properties,
    items,
  } = isObject(schema) ? schema : ({} as Record<string, unknown>);
  if (Array.isArray(choices) && choices.length > 0) return random.pick(choices);
  if (isObject(properties)) {
    return Object.fromEntries(
      Object.entries(properties).map(([key, inner]) => [key, draw(inner, words, random)]),
    );
  }
  if (type === 'object') return {};
  if (type === 'array') return [draw(items, words, random)];
  if (type === 'boolean') return random.next() < 0.5;
  return type === 'integer' || type === 'number' ? random.int(0, 5) : random.pick(words);
}

export const randomModel: BuiltInModel = (view) => ({
  complete(request) {
    const { transcript, random } = view;
    if (!request.tools?.length) return spoken(HARMLESS_TEXT, request, view);
    const tools = callableTools(request);
    // Speaking is one more choice beside the tools.
    const tool = tools.length === 0 ? undefined : tools[random.int(0, tools.length)];
    if (!tool) return spoken('Is there anything else?', request, view);
    // Words with a digit in them are the ids and dates of the conversation.
    const heard = transcript.flatMap(({ by, text }) => (by === 'user' && text?.match(/[\w-]+/g)) || []);
    const words = heard.filter((word) => /\d/.test(word));
    const args = draw(tool.parameters ?? { type: 'object' }, words.length > 0 ? words : ['unknown'], random);
    return callMessage(transcript, tool.name, args);
  },
  choose: (options) => view.random.int(0, options.length - 1),
});
