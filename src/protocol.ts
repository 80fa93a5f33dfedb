/** The wire types of the harness protocol (docs/loops.md). Harnesses import nothing else from `src`. */

export interface ToolDefinition {
  type: 'function';
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
}

export interface ToolCall {
  id: string;
  type: 'function';
  /** `arguments` is JSON text, as OpenAI sends it. */
  function: { name: string; arguments: string };
}

export interface AssistantMessage {
  role: 'assistant';
  content: string | null;
  tool_calls?: ToolCall[];
  /** Thinking models send this, and some require it back on later requests. */
  reasoning_content?: string | null;
}

export interface UserMessage {
  role: 'user';
  content: string;
}

/** A failed call's `content` starts with `Error`. */
export interface ToolMessage {
  role: 'tool';
  tool_call_id: string;
  content: string;
}

export type Message = { role: 'system'; content: string } | AssistantMessage | UserMessage | ToolMessage;

/** The answer to `GET /episode`. */
export interface EpisodeStart {
  policy: string;
  tools: ToolDefinition[];
  /** The names of the tools that change the state. */
  writeTools: string[];
  /** The names of those that hand the user to a person. */
  handOffTools: string[];
  /** The conversation up to the user's first message. */
  messages: Message[];
}

/** The body of `POST /act`. With calls, the text does not reach the user. */
export interface Action {
  content?: string | null;
  tool_calls?: ToolCall[];
}

/** The answer to `POST /act`: one result per call, in order, or the user's reply. */
export interface ActResult {
  messages: (ToolMessage | UserMessage)[];
  done: boolean;
}

/** The answer to `POST /call`. */
export interface CallResult {
  content: string;
  error: boolean;
  done: boolean;
}

/** The answer to `POST /say`: the user's reply, which is empty when the episode ended before it. */
export interface SayResult {
  content: string;
  done: boolean;
}

/** A tool's name with some or all of its arguments. A list may be given by its first items, and `{}` stands for any item. */
export interface PartialCall {
  name: string;
  arguments?: Record<string, unknown>;
}

/** A real model is shown `text` alone. `call` and `say` serve the oracle and the analysis of misses. */
export interface ChoiceOption {
  text: string;
  call?: PartialCall;
  say?: string;
}

export interface ChoiceQuestion {
  question: string;
  options: ChoiceOption[];
}

/** The body of `POST /choose` for one question. The answer is a `ChoiceResult`. */
export interface ChoiceRequest extends ChoiceQuestion {
  context: string;
  /** A name in the harness's `models` setting. Default: the run's model. */
  model?: string;
}

/** The body of `POST /choose` for several questions, which the model answers in one request. */
export interface ChoicesRequest {
  context: string;
  model?: string;
  questions: ChoiceQuestion[];
}

export interface ChoicesResult {
  /** One per question, in order. */
  answers: ChoiceResult[];
}

export interface ChoiceResult {
  /** One per option, in order, summing to 1. Uniform when the model's answer named no option. */
  probabilities: number[];
  /** Index into the options, from 0. */
  choice: number;
  /** `unparsed`: the answer named no option, and `choice` is a seeded draw. */
  method: 'logprobs' | 'label' | 'unparsed' | 'built-in';
}

/** The body of every 4xx and 5xx answer, in OpenAI's shape. */
export interface ErrorBody {
  error: { message: string; type: string; code: string };
}

/** What the user hears when a loop has an empty text to say. */
export const IN_PLACE_OF_SILENCE = 'Sorry, could you say that again?';
