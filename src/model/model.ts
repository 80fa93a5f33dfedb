/** The three sources of answers (a provider, a built-in model, a recording) behind one interface. */
import type { JsonObject } from '../util/json.js';
import type { BuiltInModel, Completion, EpisodeView } from './source.js';
import type { ChoiceOption } from '../protocol.js';
import type { Caller } from '../records/episode.js';
import type { Price } from '../app/settings/schema.js';
import type { Slot } from '../store/runs.js';
import { labelOf } from './choose.js';
import { FREE, type Meter } from './meter.js';

export interface Ask {
  /** Already pinned. */
  body: JsonObject;
  /** A hash of `body`. */
  key: string;
  /** Present for `/choose`. */
  options?: readonly ChoiceOption[];
  /** An answer with neither text nor a call is a failure, and is retried. */
  mustSpeak?: boolean;
  /** Called for each request made on its behalf. */
  onAttempt(): void;
}

export interface Failure {
  /**
   * `request`: the asker's own fault. `provider`: it failed past the retries. `halted`: the run or the
   * episode is stopping. `diverged`: a replay has no such request.
   */
  fault: 'request' | 'provider' | 'halted' | 'diverged';
  status: number | null;
  code: string;
  message: string;
}

export type Answer = { completion: Completion; failure?: undefined } | { failure: Failure };

/** One caller's use of a model in one episode. */
export interface Session {
  slot: Slot;
  caller: Caller;
  view: EpisodeView;
  meter: Meter;
  /** Aborts when the episode is over: no request is started after it. */
  over: AbortSignal;
  /** Aborts a little later, and abandons the requests still in flight. */
  abandoned: AbortSignal;
  /** Reports time lost to the provider's failures and rate limits. */
  delayed(ms: number): void;
}

export interface Model {
  readonly name: string;
  readonly builtIn: boolean;
  readonly args: JsonObject;
  readonly price: Price | null;
  open(session: Session): (ask: Ask) => Promise<Answer>;
}

export function builtInModel(name: string, model: BuiltInModel): Model {
  return {
    name,
    builtIn: true,
    args: {},
    price: FREE,
    open({ view, meter }) {
      const session = model(view);
      return ({ body, key, options, onAttempt }) => {
        onAttempt();
        meter.countLocal();
        const message = options
          ? { role: 'assistant' as const, content: labelOf(session.choose(options)) }
          : session.complete(body);
        if ('refusal' in message) {
          const failure: Failure = {
            fault: 'request',
            status: 400,
            code: 'built_in_model',
            message: message.refusal,
          };
          return Promise.resolve({ failure });
        }
        const choice = { index: 0, message, finish_reason: message.tool_calls ? 'tool_calls' : 'stop' };
        const completion: Completion = {
          id: `chatcmpl-${key}`,
          object: 'chat.completion',
          created: 0,
          model: name,
          choices: [choice],
          usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
        };
        return Promise.resolve({ completion });
      };
    },
  };
}
