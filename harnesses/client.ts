/** A typed client for the harness protocol (docs/loops.md), exported as `twoloop/client`. */
import type {
  Action,
  ActResult,
  AssistantMessage,
  CallResult,
  ChoiceRequest,
  ChoiceResult,
  ChoicesRequest,
  ChoicesResult,
  EpisodeStart,
  ErrorBody,
  Message,
  SayResult,
  ToolDefinition,
} from '../src/protocol.js';
import { IN_PLACE_OF_SILENCE } from '../src/protocol.js';
import { openWire } from './wire.js';

export type * from '../src/protocol.js';

export interface ChatRequest {
  messages: Message[];
  tools?: ToolDefinition[];
  [setting: string]: unknown;
}

/** Its requests may overlap. */
export interface Client {
  /** Whether any answer so far has said that the episode is over. */
  readonly done: boolean;
  episode(): Promise<EpisodeStart>;
  act(action: Action): Promise<ActResult>;
  /** Runs a tool. `id` is the model's id for the call. Neither a tool's failure nor the episode's end throws. */
  call(name: string, args?: unknown, id?: string): Promise<CallResult>;
  /** Speaks to the user. For an empty text, which a model may give, it asks the user to repeat. */
  say(content: string | null | undefined): Promise<SayResult>;
  /** One completion from the run's model. */
  chat(request: ChatRequest): Promise<AssistantMessage>;
  choose(request: ChoiceRequest): Promise<ChoiceResult>;
  /** Several questions in one request to the model. */
  chooseEach(request: ChoicesRequest): Promise<ChoicesResult>;
}

/** The runner answered with an error status. */
export class ProtocolError extends Error {
  override name = 'ProtocolError';
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Connects to the episode that this process was started for. */
export function connect(env: Record<string, string | undefined> = process.env): Client {
  const { TWOLOOP_URL: url, OPENAI_API_KEY: token, TWOLOOP_MODEL: model } = env;
  if (!url || !token) {
    throw new Error('TWOLOOP_URL is not set. Start this with: twoloop compare --harness NAME=COMMAND');
  }
  const wire = openWire(url, token);

  async function send<T>(path: string, body?: unknown): Promise<T> {
    const { status, text } = await wire(path, JSON.stringify(body));
    if (status === 200) return JSON.parse(text) as T;
    const { error } = JSON.parse(text) as ErrorBody;
    throw new ProtocolError(status, error.code, `${path} answered ${status}: ${error.message}`);
  }

  let done = false;
  async function move<T extends { done: boolean }>(path: string, body: unknown): Promise<T> {
    const answer = await send<T>(path, body);
    if (answer.done) done = true;
    return answer;
  }

  return {
    get done() {
      return done;
    },
    episode: () => send('/episode'),
    act: (action) => move('/act', action),
    call: (name, args, id) => move('/call', { name, arguments: args, id }),
    say: (content) => move('/say', { content: String(content ?? '').trim() ? content : IN_PLACE_OF_SILENCE }),
    choose: (choice) => send('/choose', choice),
    chooseEach: (choices) => send('/choose', choices),
    async chat(chat) {
      type Completion = { choices: [{ message: AssistantMessage }] };
      return (await send<Completion>('/v1/chat/completions', { model, ...chat })).choices[0].message;
    },
  };
}
