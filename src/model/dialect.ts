/** What one model refuses, learned from its first refusal and applied to every later request. */
import { isObject, type JsonObject } from '../util/json.js';
import type { Completion } from './source.js';

/** Gives back the reasoning that came with an earlier assistant message. */
export type Recall = (message: JsonObject) => string | undefined;

interface Rule {
  /** Found in the refusal. */
  sign: RegExp;
  /** A setting that the user gave on purpose is never changed behind their back. */
  setting: string;
  note: string;
  applies(body: JsonObject): boolean;
  apply(body: JsonObject, recall: Recall): JsonObject;
}

const lacksReasoning = (message: unknown): message is JsonObject =>
  isObject(message) && message.role === 'assistant' && typeof message.reasoning_content !== 'string';

const RULES: Rule[] = [
  {
    sign: /max_completion_tokens|max_tokens.*(unsupported|not supported)|unsupported.*max_tokens/i,
    setting: 'model',
    note: 'refuses max_tokens, so it is sent as max_completion_tokens',
    applies: (body) => 'max_tokens' in body,
    apply: ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens }),
  },
  {
    sign: /temperature/i,
    setting: 'temperature',
    note: 'refuses temperature 0, so it samples at its own default',
    applies: (body) => 'temperature' in body,
    apply: ({ temperature: _, ...body }) => body,
  },
  {
    sign: /(support|allow).*tool_choice|tool_choice.*(support|allow)/i,
    setting: 'tool_choice',
    note: 'refuses a forced tool_choice, so it is left to choose',
    applies: (body) => body.tool_choice === 'required' || isObject(body.tool_choice),
    apply: (body) => ({ ...body, tool_choice: 'auto' }),
  },
  {
    sign: /reasoning_content/i,
    setting: 'model',
    note: 'needs earlier reasoning sent back, so the gateway restores it where a harness dropped it',
    applies: (body) => Array.isArray(body.messages) && body.messages.some(lacksReasoning),
    apply: (body, recall) => ({
      ...body,
      messages: (body.messages as unknown[]).map((message) =>
        lacksReasoning(message) ? { ...message, reasoning_content: recall(message) ?? '' } : message,
      ),
    }),
  },
];

export function reasoningOf({ choices: [{ message }] }: Completion): string | undefined {
  const reasoning: unknown = message.reasoning_content ?? (message as { reasoning?: unknown }).reasoning;
  return typeof reasoning === 'string' && reasoning !== '' ? reasoning : undefined;
}

export class Dialect {
  /** Whether `/choose` can have log-probabilities; `null` until its first answer. */
  logprobs: boolean | null = null;
  /** A model that thinks first would spend a short token limit before its label. */
  thinks = false;
  private readonly learned = new Set<Rule>();

  constructor(private readonly modelArgs: JsonObject) {}

  adapt(body: JsonObject, recall: Recall): JsonObject {
    return [...this.learned].reduce((now, rule) => (rule.applies(now) ? rule.apply(now, recall) : now), body);
  }

  /** Whether the refusal of `sent` taught something that makes another try worthwhile. */
  learn(sent: JsonObject, refusal: string): boolean {
    const rule = RULES.find((r) => r.sign.test(refusal) && r.applies(sent) && !(r.setting in this.modelArgs));
    if (rule) this.learned.add(rule);
    return rule !== undefined;
  }

  observe(completion: Completion): void {
    const details = isObject(completion.usage) ? completion.usage.completion_tokens_details : undefined;
    this.thinks ||=
      reasoningOf(completion) !== undefined ||
      (isObject(details) && Number(details.reasoning_tokens) > 0) ||
      (completion.choices[0].message.content?.includes('<think>') ?? false);
  }

  /** Each adaptation, as the rest of a sentence about the model. */
  notes(): string[] {
    return [...this.learned].map(({ note }) => note);
  }
}
