/** What the gateway needs from a source of answers. Adapters implement these. */
import type { AssistantMessage, ChoiceOption } from '../protocol.js';
import type { Tokens } from '../records/episode.js';
import type { Task } from '../records/task.js';
import type { Turn } from '../records/transcript.js';
import type { JsonObject } from '../util/json.js';
import type { Random } from '../util/random.js';
import type { Suite } from '../records/suite.js';

export interface TokenLogprobs {
  token: string;
  top_logprobs?: { token: string; logprob: number | null }[] | null;
}

/** An OpenAI chat completion. Fields that are not named here pass through untouched. */
export interface Completion extends JsonObject {
  model?: string | null;
  system_fingerprint?: string | null;
  choices: [
    {
      message: AssistantMessage;
      finish_reason?: string | null;
      logprobs?: { content?: TokenLogprobs[] | null } | null;
    },
  ];
}

/** One HTTP request to a provider. `tokens` is `null` when it reported none. */
export type Attempt =
  | { kind: 'answered'; completion: Completion; tokens: Tokens | null }
  /** Worth trying again. `cutOff`: the provider may have worked, and billed, before the failure. */
  | {
      kind: 'failed';
      status: number | null;
      message: string;
      tokens: Tokens | null;
      cutOff: boolean;
      retryAfterMs: number | null;
    }
  /** The request is at fault, so sending it again is no use. */
  | { kind: 'rejected'; status: number; code: string; message: string }
  /** No request can succeed: a bad key, an empty balance or an unknown model. */
  | { kind: 'fatal'; cause: 'key' | 'balance' | 'model'; status: number; message: string };

export interface Provider {
  /** Sends exactly one request, and never throws. */
  send(body: JsonObject, signal: AbortSignal): Promise<Attempt>;
  close(): Promise<void>;
}

export interface EpisodeView {
  task: Task;
  suite: Pick<Suite, 'writeTools' | 'handOffTools'>;
  /** Grows as the episode goes on. */
  transcript: readonly Turn[];
  random: Random;
}

export interface BuiltInSession {
  /** The next message of a tool loop, or the reason for refusing the request. */
  complete(body: JsonObject): AssistantMessage | { refusal: string };
  choose(options: readonly ChoiceOption[]): number;
}

/** A model that lives in the runner. It is opened once per episode. */
export type BuiltInModel = (episode: EpisodeView) => BuiltInSession;
