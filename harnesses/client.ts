/** A typed client for the harness protocol (docs/loops.md), exported as `twoloop/client`. */
import type {
  Action,
  ActResult,
  AssistantMessage,
  ChoiceRequest,
  ChoiceResult,
  ChoicesRequest,
  ChoicesResult,
  EpisodeStart,
  ErrorBody,
  Message,
  ToolDefinition,
} from '../src/protocol.js';
import { openWire } from './wire.js';

export type * from '../src/protocol.js';

export interface ChatRequest {
  messages: Message[];
  tools?: ToolDefinition[];
  [setting: string]: unknown;
}

export interface Client {
  episode(): Promise<EpisodeStart>;
  act(action: Action): Promise<ActResult>;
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

  return {
    episode: () => send('/episode'),
    act: (action) => send('/act', action),
    choose: (choice) => send('/choose', choice),
    chooseEach: (choices) => send('/choose', choices),
    async chat(chat) {
      type Completion = { choices: [{ message: AssistantMessage }] };
      return (await send<Completion>('/v1/chat/completions', { model, ...chat })).choices[0].message;
    },
  };
}
