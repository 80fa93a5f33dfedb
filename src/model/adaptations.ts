/** Changes to a request that some models insist on, and the words in a refusal that suggest each. */
import { isObject, type JsonObject } from '../util/json.js';

export interface Adaptation {
  /** The rest of a sentence about the model. It also identifies the adaptation. */
  note: string;
  /** A setting that the user gave on purpose is never changed behind their back. */
  setting?: string;
  /** `body` may be in any format. One that needs no change comes back equal. */
  apply(body: JsonObject): JsonObject;
}

const without = (object: JsonObject, ...keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

function withHistory(body: JsonObject, edit: (history: JsonObject[]) => JsonObject[]): JsonObject {
  const field = 'input' in body ? 'input' : 'messages';
  const history = body[field];
  return Array.isArray(history) && history.every(isObject) ? { ...body, [field]: edit(history) } : body;
}

const withAnswers = (body: JsonObject, edit: (message: JsonObject) => JsonObject): JsonObject =>
  withHistory(body, (history) => history.map((one) => (one.role === 'assistant' ? edit(one) : one)));

const isPlain = (message: JsonObject): boolean =>
  typeof message.content === 'string' && message.role !== 'tool' && !message.tool_calls;

/** Joins neighbours of one role, moves a greeting into the instructions, and fills any other gap with an ellipsis. */
function alternating(history: JsonObject[]): JsonObject[] {
  const result: JsonObject[] = [];
  for (const message of history) {
    const last = result.at(-1);
    if (last && last.role === message.role && isPlain(last) && typeof message.content === 'string') {
      result[result.length - 1] = { ...message, content: `${String(last.content)}\n\n${message.content}` };
      continue;
    }
    const isFirst = result.every(({ role }) => role === 'system' || role === 'developer');
    if (isFirst && message.role === 'assistant') {
      if (last && isPlain(last) && isPlain(message)) {
        const content = `${String(last.content)}\n\nYou opened the conversation with: ${String(message.content)}`;
        result[result.length - 1] = { ...last, content };
        continue;
      }
      result.push({ role: 'user', content: '…' });
    }
    if (last?.role === 'tool' && message.role === 'user') result.push({ role: 'assistant', content: '…' });
    result.push(message);
  }
  return result;
}

export const ALTERNATE_ROLES: Adaptation = {
  note: 'needs roles to alternate from a user message, so the greeting is moved into the system prompt',
  apply: (body) => withHistory(body, alternating),
};

const notIncluding = (body: JsonObject, item: string): JsonObject =>
  Array.isArray(body.include) ? { ...body, include: body.include.filter((one) => one !== item) } : body;

export const NO_LOGPROBS: Adaptation = {
  note: 'refuses log-probabilities, so none are asked for and /choose reads labels',
  setting: 'logprobs',
  apply: (body) => notIncluding(without(body, 'logprobs', 'top_logprobs'), 'message.output_text.logprobs'),
};

const fewerLogprobs = (cap: number): Adaptation => ({
  note: `scores at most ${cap} options of a choice`,
  setting: 'top_logprobs',
  apply: (body) => (Number(body.top_logprobs) > cap ? { ...body, top_logprobs: cap } : body),
});

const NEWER_LIMIT: Adaptation = {
  note: 'refuses max_tokens, so it is sent as max_completion_tokens',
  apply: ({ max_tokens: limit, ...body }) =>
    limit === undefined ? body : { ...body, max_completion_tokens: limit },
};

const ROOM_TO_THINK: Adaptation = {
  note: 'refuses a token limit below its thinking budget, so the budget is added to such a limit',
  apply(body) {
    const [limit, budget] = [
      Number(body.max_tokens),
      Number(isObject(body.thinking) && body.thinking.budget_tokens),
    ];
    return limit <= budget ? { ...body, max_tokens: limit + budget } : body;
  },
};

const OWN_TEMPERATURE: Adaptation = {
  note: 'refuses temperature 0, so it samples at its own default',
  setting: 'temperature',
  apply: (body) => without(body, 'temperature'),
};

const FREE_CHOICE: Adaptation = {
  note: 'refuses a forced tool_choice, so it is left to choose',
  setting: 'tool_choice',
  apply(body) {
    const choice = body.tool_choice;
    const kind = isObject(choice) ? choice.type : choice;
    if (kind === 'any' || kind === 'tool') return { ...body, tool_choice: { type: 'auto' } };
    return kind === 'required' || kind === 'function' ? { ...body, tool_choice: 'auto' } : body;
  },
};

const BLANK_REASONING: Adaptation = {
  note: 'needs reasoning_content on every answer, so one that it did not write gets an empty one',
  apply: (body) => withAnswers(body, (one) => ({ ...one, reasoning_content: one.reasoning_content ?? '' })),
};

/** Google's documented stand-in for the signature of a call that the model did not make. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

const BLANK_SIGNATURE: Adaptation = {
  note: 'needs a signature on every call, so one that it did not make is marked as unsigned',
  apply: (body) =>
    withAnswers(body, (message) => {
      const [first, ...rest]: unknown[] = Array.isArray(message.tool_calls) ? message.tool_calls : [];
      if (!isObject(first) || first.extra_content) return message;
      return { ...message, tool_calls: [{ ...first, extra_content: UNSIGNED }, ...rest] };
    }),
};

const noReasoningIn = (field: string): Adaptation => ({
  note: `refuses ${field} in a history, so that is left out`,
  apply: (body) => withAnswers(body, (message) => without(message, field)),
});

const NO_CACHING: Adaptation = {
  note: 'refuses cache_control, so caching is not asked for',
  setting: 'cache_control',
  apply: ({ system, ...body }) => ({
    ...without(body, 'cache_control'),
    system: Array.isArray(system)
      ? system.filter(isObject).map((block) => without(block, 'cache_control'))
      : system,
  }),
};

const NO_ENCRYPTED_REASONING: Adaptation = {
  note: 'has no encrypted reasoning, so none is asked for',
  setting: 'include',
  apply: (body) => notIncluding(body, 'reasoning.encrypted_content'),
};

const SIGNS: [sign: RegExp, adaptation: Adaptation][] = [
  [
    /use .?max_completion_tokens|max_tokens.*(unsupported|not supported)|unsupported.*max_tokens/i,
    NEWER_LIMIT,
  ],
  [/budget_tokens/, ROOM_TO_THINK],
  [/\btemperature\b/i, OWN_TEMPERATURE],
  [/(support|allow|may not).*tool_choice|tool_choice.*(support|allow|compatible)/i, FREE_CHOICE],
  [/logprobs/i, NO_LOGPROBS],
  [
    /(must|should) alternate|(start|begin) with (a |the )?.?user|first message must|role .user. after role .tool/i,
    ALTERNATE_ROLES,
  ],
  [/\breasoning_content\b/, BLANK_REASONING],
  [/thought.?signature/i, BLANK_SIGNATURE],
  [/encrypted.content/i, NO_ENCRYPTED_REASONING],
  [/\bcache_control\b/, NO_CACHING],
  ...['reasoning_content', 'reasoning_details', 'reasoning'].map((field): [RegExp, Adaptation] => [
    new RegExp(`\\b${field}\\b`),
    noReasoningIn(field),
  ]),
];

/** What a refusal's words suggest, the mildest change first. Only a retry can tell whether one is right. */
export function suggestedBy(refusal: string): Adaptation[] {
  const cap =
    /logprobs.*?(?:less than or equal to|at most|<=|max(?:imum)?(?: allowed)?(?: is|:)?|between \d and) (\d+)/i.exec(
      refusal,
    );
  return [
    ...(cap && Number(cap[1]) > 1 ? [fewerLogprobs(Number(cap[1]))] : []),
    ...SIGNS.flatMap(([sign, adaptation]) => (sign.test(refusal) ? [adaptation] : [])),
  ];
}
