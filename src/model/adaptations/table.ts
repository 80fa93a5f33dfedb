/** Changes to a request that some models insist on, and the words in a refusal that suggest each. */
import { isObject, type JsonObject } from '../../util/json.js';
import type { Quirk } from '../codecs/codec.js';
import { imagesIn, type ModelMessage, type ModelRequest } from '../request.js';
import { alternating } from './alternation.js';
import { withUniqueCallIds } from './call-ids.js';
import { withCompleteSchemas, withStrictSchemas } from './schemas.js';
import { withPortableNames } from './tool-names.js';

export type AdaptationId =
  | Quirk
  | 'alternate_roles'
  | 'complete_schemas'
  | 'fewer_logprobs'
  | 'free_choice'
  | 'no_caching'
  | 'no_deferred_tools'
  | 'no_images'
  | 'no_logprobs'
  | 'no_restored_reasoning'
  | 'no_short_limit'
  | 'no_stop'
  | 'own_temperature'
  | 'portable_names'
  | 'room_to_think'
  | 'strict_schemas'
  | 'unique_call_ids';

/** One with neither `edit` nor `args` is carried out, by its id, in the codec or the adapter. */
export interface Adaptation {
  id: AdaptationId;
  /** The rest of a sentence about the model, for the run's notes. */
  note?: string;
  /** A setting that the user gave on purpose is never changed behind their back. */
  setting?: string;
  /** It stays while others are tried, even if the refusal's words stay the same. */
  stays?: boolean;
  /** The fields of the request that change. */
  edit?(request: ModelRequest, args: JsonObject): Partial<ModelRequest>;
  /** Goes over the run's settings. */
  args?: JsonObject;
}

export const ALTERNATE_ROLES: Adaptation = {
  id: 'alternate_roles',
  note: 'needs roles to alternate from a user message, so the greeting is moved into the system prompt',
  edit: ({ messages }) => ({ messages: alternating(messages) }),
};

export const NO_LOGPROBS: Adaptation = {
  id: 'no_logprobs',
  note: 'refuses log-probabilities, so none are asked for and /choose reads labels',
  setting: 'logprobs',
  edit: () => ({ logprobs: undefined }),
};

const fewerLogprobs = (cap: number): Adaptation => ({
  id: 'fewer_logprobs',
  note: `scores at most ${cap} options of a choice`,
  setting: 'top_logprobs',
  edit: ({ logprobs = 0 }) => (logprobs > cap ? { logprobs: cap } : {}),
});

export const NO_SHORT_LIMIT: Adaptation = {
  id: 'no_short_limit',
  stays: true,
  edit: () => ({ shortLimit: undefined }),
};

export const NO_RESTORED_REASONING: Adaptation = {
  id: 'no_restored_reasoning',
  note: 'refuses its own reasoning back, so twoloop restores none',
};

/** For what MCP or Anthropic allows and many providers refuse. They are tried whatever the refusal's words. */
export const PORTABLE_TOOLS: Adaptation[] = [
  {
    id: 'portable_names',
    note: "refuses some tools' names, so it sees them with underscores, and its calls are named back",
    stays: true,
    edit: withPortableNames,
  },
  {
    id: 'complete_schemas',
    note: "refuses some tools' schemas, so they get properties and items, and no choice at the top",
    stays: true,
    edit: withCompleteSchemas,
  },
  {
    id: 'no_deferred_tools',
    note: 'refuses deferred tools, so one that is loaded joins the others, and the cache starts again',
    edit: () => ({ deferred: undefined }),
  },
];

const ROOM_TO_THINK: Adaptation = {
  id: 'room_to_think',
  note: 'refuses a token limit below its thinking budget, so the budget is added to such a limit',
  edit({ maxTokens = Infinity, shortLimit = Infinity }, { thinking }) {
    const budget = Number(isObject(thinking) && thinking.budget_tokens);
    return {
      ...(maxTokens <= budget && { maxTokens: maxTokens + budget }),
      ...(shortLimit <= budget && { shortLimit: shortLimit + budget }),
    };
  },
};

function withoutImages(message: ModelMessage): ModelMessage {
  if (message.role === 'assistant' || message.role === 'system' || imagesIn(message).length === 0)
    return message;
  return {
    ...message,
    images: undefined,
    text: `${message.text}\n[An image that you cannot see]`.trimStart(),
  };
}

const REASONING_FIELDS = ['reasoning_content', 'reasoning_details', 'reasoning'] as const;

const SIGNS: [sign: RegExp, adaptation: Adaptation][] = [
  [
    /use .?max_completion_tokens|max_tokens.*(unsupported|not supported)|unsupported.*max_tokens/i,
    { id: 'max_completion_tokens', note: 'refuses max_tokens, so it is sent as max_completion_tokens' },
  ],
  [/budget_tokens/, ROOM_TO_THINK],
  [
    /\btemperature\b/i,
    {
      id: 'own_temperature',
      note: 'refuses temperature 0, so it samples at its own default',
      setting: 'temperature',
      args: { temperature: null },
    },
  ],
  [
    /(support|allow|may not).*tool_choice|tool_choice.*(support|allow|compatible)/i,
    {
      id: 'free_choice',
      note: 'refuses a forced tool_choice, so it is left to choose',
      setting: 'tool_choice',
      edit: ({ toolChoice }) =>
        toolChoice === 'required' || isObject(toolChoice) ? { toolChoice: 'auto' } : {},
    },
  ],
  [/logprobs/i, NO_LOGPROBS],
  [
    /\bstop(_sequences)?\b/i,
    {
      id: 'no_stop',
      note: 'refuses stop sequences, so twoloop cuts its answers, and the tokens after the cut are spent',
      setting: 'stop',
      edit: () => ({ stop: undefined }),
    },
  ],
  [
    /(must|should) alternate|(start|begin) with (a |the )?.?user|first message must|role .user. after role .tool/i,
    ALTERNATE_ROLES,
  ],
  [
    /\bids? must be unique/i,
    {
      id: 'unique_call_ids',
      note: 'refuses two calls with one id, so the later one gets another',
      edit: ({ messages }) => ({ messages: withUniqueCallIds(messages) }),
    },
  ],
  [
    /schema|additionalProperties|output_(config|format)|response_format/i,
    {
      id: 'strict_schemas',
      note: 'takes only strict output schemas, so objects are closed and bounds are moved into descriptions',
      edit: withStrictSchemas,
    },
  ],
  [
    // Only words about all images. A complaint about one image goes back to the loop that sent it.
    /\b(vision|multi-?modal|modality)\b|(unknown variant|at most 0) .?image|\bsupports? .?image(s|_url| input| content)|((?<!\b(?!(input|model|because) )[a-z]+ )image(s| inputs?| content)|image_url)\W* (is |are )?(not|only) (supported|allowed)/i,
    {
      id: 'no_images',
      note: 'refuses images, so it is told that there is one',
      edit: ({ messages }) => ({ messages: messages.map(withoutImages) }),
    },
  ],
  [
    /\breasoning_content\b/,
    {
      id: 'blank_reasoning',
      note: 'needs reasoning_content on every answer, so one that it did not write gets an empty one',
    },
  ],
  [
    /thought.?signature/i,
    {
      id: 'blank_signature',
      note: 'needs a signature on every call, so one that it did not make is marked as unsigned',
    },
  ],
  [
    /encrypted.content/i,
    {
      id: 'no_encrypted_reasoning',
      note: 'has no encrypted reasoning, so none is asked for',
      setting: 'include',
    },
  ],
  [
    /\bcache_control\b/,
    {
      id: 'no_caching',
      note: 'refuses cache_control, so caching is not asked for',
      setting: 'cache_control',
      args: { cache_control: null },
    },
  ],
  ...REASONING_FIELDS.map((field): [RegExp, Adaptation] => [
    new RegExp(`\\b${field}\\b`),
    { id: `no_${field}`, note: `refuses ${field} in a history, so that is left out` },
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
