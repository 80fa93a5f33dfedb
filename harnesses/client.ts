/** A typed client for the harness protocol (docs/protocol.md), exported as `twoloop/client`. */
import { Agent, request } from 'node:http';
import type {
  Action,
  ActResult,
  AssistantMessage,
  ChoiceRequest,
  ChoiceResult,
  EpisodeStart,
  ErrorBody,
  Message,
  ToolDefinition,
} from '../src/protocol.js';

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

/** Connects to the episode that this process was started for. It uses `node:http`: `fetch` costs 19 MB. */
export function connect(env: Record<string, string | undefined> = process.env): Client {
  const { TWOLOOP_URL: url, OPENAI_API_KEY: token, TWOLOOP_MODEL: model } = env;
  if (!url || !token) {
    throw new Error('TWOLOOP_URL is not set. Start this with: twoloop compare --harness NAME=COMMAND');
  }
  const agent = new Agent({ keepAlive: true });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };

  async function send<T>(path: string, body?: unknown): Promise<T> {
    const { status, text } = await new Promise<{ status: number; text: string }>((resolve, reject) => {
      const method = body === undefined ? 'GET' : 'POST';
      const outgoing = request(`${url}${path}`, { method, headers, agent }, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
        response.on('end', () => resolve({ status: response.statusCode ?? 0, text })).on('error', reject);
      });
      outgoing.on('error', reject).end(JSON.stringify(body));
    });
    if (status === 200) return JSON.parse(text) as T;
    const { error } = JSON.parse(text) as ErrorBody;
    throw new ProtocolError(status, error.code, `${path} answered ${status}: ${error.message}`);
  }

  return {
    episode: () => send('/episode'),
    act: (action) => send('/act', action),
    choose: (choice) => send('/choose', choice),
    async chat(chat) {
      type Completion = { choices: [{ message: AssistantMessage }] };
      return (await send<Completion>('/v1/chat/completions', { model, ...chat })).choices[0].message;
    },
  };
}
