/** How real providers refuse and bill, each as a layer over a script. The codes and shapes are their makers'. */
import { canonical, digestOf } from '../util/json.js';
import type { Reply, Script, Seen } from './provider.js';

export type Imitation = (model: Script) => Script;

/** Any body at all, where `error` would be wrapped in the format's own shape. */
export const body = (status: number, value: unknown): Reply => ({
  raw: (response) =>
    response.writeHead(status).end(typeof value === 'string' ? value : JSON.stringify(value)),
});

const refusing =
  (refusal: (seen: Seen) => Reply | false | undefined): Imitation =>
  (model) =>
  (seen) =>
    refusal(seen) || model(seen);

const invalid = (message: string, code: string | null = null): Reply => ({
  status: 400,
  error: { message, type: 'invalid_request_error', code },
});

const limitOf = ({ sent }: Seen): number => sent.max_tokens ?? sent.max_completion_tokens ?? Infinity;
const answersIn = ({ sent }: Seen): any[] => sent.messages.filter(({ role }: any) => role === 'assistant');

export const openAiToolsOnlyOnResponses = refusing(
  ({ api, sent }) =>
    api === 'chat' &&
    sent.tools &&
    sent.reasoning_effort !== 'none' &&
    invalid(
      'Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.',
    ),
);

export const openAiRetiredModel = refusing(({ sent }) => ({
  status: 404,
  error: { message: `The model \`${sent.model}\` has been deprecated.`, code: 'model_not_found' },
}));

export const openAiFiveLogprobs = refusing(
  ({ sent }) =>
    sent.top_logprobs > 5 && invalid("Invalid value for 'top_logprobs': must be less than or equal to 5."),
);

export const openAiNoLogprobs = refusing(
  ({ sent }) =>
    sent.logprobs && { status: 403, error: 'You are not allowed to request logprobs from this model' },
);

export const openAiNoRoom = refusing(
  (seen) =>
    limitOf(seen) < 500 &&
    invalid('Could not finish the message because max_tokens or model output limit was reached.'),
);

export const openAiMetadataNeedsStore = refusing(
  ({ sent }) =>
    sent.metadata &&
    !sent.store &&
    invalid("The 'metadata' parameter is only allowed when 'store' is enabled."),
);

export const openAiNoStop = refusing(
  ({ sent }) =>
    sent.stop &&
    invalid("Unsupported parameter: 'stop' is not supported with this model.", 'unsupported_parameter'),
);

export const openAiToolRules = refusing(({ body: { tools = [], messages } }) => {
  const called = messages.flatMap((message) => ('tool_calls' in message && message.tool_calls) || []);
  if ([...tools, ...called].some((one) => !/^[\w-]{1,64}$/.test(one.function.name)))
    return invalid("Invalid 'tools[0].function.name': string does not match pattern '^[a-zA-Z0-9_-]+$'.");
  const bare = tools.find(({ function: { parameters } }) => parameters && !parameters.properties);
  return (
    bare && invalid(`Invalid schema for function '${bare.function.name}': object schema missing properties.`)
  );
});

/** Claude behind a router, on chat completions: its reasoning is signed with all that was said before it. */
export const boundReasoning: Imitation = (model) => async (seen) => {
  const { tools, messages } = seen.sent;
  const signatureAt = (end: number): string =>
    digestOf([
      tools,
      messages.slice(0, end).map((one: any) => canonical([one.role, one.content || '', one.tool_calls])),
    ]);
  const isMoved = messages.some(
    (one: any, at: number) => one.reasoning_details && one.reasoning_details[0].signature !== signatureAt(at),
  );
  if (isMoved) return openRouterError('Invalid `signature` in `thinking` block');
  return {
    ...(await model(seen)),
    reasoning_details: [{ type: 'reasoning.text', signature: signatureAt(messages.length) }],
  };
};

/** Anthropic's cache: an entry is written at each marked block of the instructions, and read by the same blocks. */
export function anthropicCache(): Imitation {
  const entries = new Set<string>();
  return (model) => async (seen) => {
    const blocks: any[] = seen.sent.system ?? [];
    const prefixes = blocks.map((_, end) => blocks.slice(0, end + 1).map(({ text }) => text));
    const marked = prefixes.filter((_, end) => blocks[end].cache_control);
    const tokensOf = (texts: string[] = []): number => Math.round(texts.join('').length / 4);
    const cached_tokens = tokensOf(marked.findLast((texts) => entries.has(canonical(texts))));
    for (const texts of marked) entries.add(canonical(texts));
    const prompt_tokens = tokensOf(seen.body.messages.map(({ content }) => content ?? ''));
    const prompt_tokens_details = {
      cached_tokens,
      cache_write_tokens: tokensOf(marked.at(-1)) - cached_tokens,
    };
    return reporting({ prompt_tokens, completion_tokens: 1, prompt_tokens_details })(model)(seen);
  };
}

export const anthropicThinkingBudget = refusing(
  (seen) =>
    limitOf(seen) <= seen.sent.thinking?.budget_tokens &&
    invalid('`max_tokens` must be greater than `thinking.budget_tokens`.'),
);

export const ANTHROPIC_SPENDING_LIMIT = invalid(
  'You have reached your specified API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.',
);

export const AZURE_FILTERED_PROMPT: Reply = {
  status: 400,
  error: {
    message: 'The response was filtered due to the prompt.',
    param: 'prompt',
    code: 'content_filter',
    innererror: { code: 'ResponsibleAIPolicyViolation' },
  },
};
export const AZURE_FILTERED_ANSWER: Reply = { content: 'Well', choice: { finish_reason: 'content_filter' } };

export const azureKeyHeader = refusing(
  ({ headers }) => !headers['api-key'] && { status: 401, error: { code: '401', message: 'Access denied.' } },
);

export const geminiError = (message: string): Reply =>
  body(400, [{ error: { code: 400, message, status: 'INVALID_ARGUMENT' } }]);
export const mistralError = (message: string): Reply =>
  body(400, { object: 'error', message, type: 'invalid_request_message_order', param: null, code: '3230' });
export const openRouterError = (message: string): Reply =>
  body(400, {
    error: {
      code: 400,
      message: 'Provider returned error',
      metadata: { raw: JSON.stringify({ error: { message } }), provider_name: 'Upstream' },
    },
  });

export function geminiQuota(period: 'Minute' | 'Day', retryDelay: string): Reply {
  const details = [
    {
      '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
      violations: [{ quotaId: `GenerateRequestsPer${period}PerProjectPerModel-FreeTier` }],
    },
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
  ];
  const message = 'You exceeded your current quota, please check your plan and billing details.';
  return body(429, [{ error: { code: 429, message, status: 'RESOURCE_EXHAUSTED', details } }]);
}

export const OPENROUTER_IN_FLIGHT = body(402, {
  error: {
    code: 402,
    message: 'In-flight budget exhausted',
    metadata: { limit_source: 'openrouter_in_flight_budget' },
  },
});

/** Signs each answer's first call, and refuses a history whose calls are not signed by it or marked unsigned. */
export const geminiSignatures: Imitation = (model) => async (seen) => {
  const signatureOf = (call: any): string => `signed ${call.function.name}`;
  const isForged = answersIn(seen).some(({ tool_calls: [call] = [] }) => {
    const signature = call?.extra_content?.google?.thought_signature;
    return call && ![signatureOf(call), 'skip_thought_signature_validator'].includes(signature);
  });
  if (isForged) return geminiError('Function call is missing a thought_signature in functionCall parts.');
  const reply: any = await model(seen);
  const [call] = reply.tool_calls ?? [];
  if (call) call.extra_content = { google: { thought_signature: signatureOf(call) } };
  return reply;
};

/** Gives each answer reasoning in `field`, made from its caller and its place in the conversation. */
export const reasoningIn =
  (field: string, stateOf: (mark: string) => unknown): Imitation =>
  (model) =>
  async (seen) => ({ ...(await model(seen)), [field]: stateOf(`${seen.role} ${answersIn(seen).length}`) });

/** Reports this usage for every answer. */
export const reporting =
  (usage: object): Imitation =>
  (model) =>
  async (seen) => ({ ...(await model(seen)), extra: { usage } });

export const GROQ_GARBLED = body(400, {
  error: {
    message: 'Failed to call a function.',
    type: 'invalid_request_error',
    code: 'tool_use_failed',
    failed_generation: '<function=calculate{"expression"',
  },
});
export const OLLAMA_GARBLED = body(500, {
  error: {
    message: `error parsing tool call: raw='{"expression"', err=unexpected end of JSON input`,
    type: 'api_error',
  },
});

/** Mistral's template, which counts neither calls nor their results. */
export const alternatingRoles = (words: string): Imitation =>
  refusing(({ body: { messages } }) => {
    const counted = messages.filter(
      (one) => one.role === 'user' || (one.role === 'assistant' && !one.tool_calls),
    );
    const isWrong = counted.some(({ role }, index) => (role === 'user') !== (index % 2 === 0));
    return isWrong && body(400, { object: 'error', message: words, type: 'BadRequestError', code: 400 });
  });

/** Qwen3.5 with no reasoning parser: the opening tag is in the prompt, so only the closing one comes back. */
export const untaggedThinking =
  (thought: string): Imitation =>
  (model) =>
  async (seen) => {
    const reply: any = await model(seen);
    return seen.role === 'user' ? { content: `${thought}\n</think>\n\n${reply.content}` } : reply;
  };
