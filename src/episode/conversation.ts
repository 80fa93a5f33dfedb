/** The rules of a conversation: whose turn it is, what a step is, and when it ends. */
import { isObject, nestsDeeperThan, tryParse } from '../util/json.js';
import {
  type Environment,
  GREETING,
  MAX_TOOL_RESULT_BYTES,
  STOP_TOKENS,
  type Move,
  type User,
} from '../records/suite.js';
import { clip } from '../util/text.js';
import type { Call, Party, ToolResult, Turn } from '../records/transcript.js';
import type { EpisodeEnd } from './ending.js';

const MAX_FAILED_CALLS = 10;
const MAX_TRANSCRIPT_BYTES = 32 * 1024 * 1024;
const MAX_DEPTH = 64;

export function parseArguments(text: string): unknown {
  // Several providers send nothing at all for a tool without parameters.
  const value = text.trim() === '' ? {} : tryParse(text);
  return isObject(value) && !nestsDeeperThan(value, MAX_DEPTH) ? value : text;
}

export function openingOf(environment: Environment): Turn[] {
  const history = environment.history?.map((turn): Turn => ({ ...turn, given: true })) ?? [];
  return history.length > 0 ? history : [{ by: 'agent', text: GREETING, calls: [] }];
}

export class Conversation {
  private steps = 0;
  private failedCalls = 0;
  private bytes = 0;
  private frozen = false;

  /** `transcript` starts as `openingOf(environment)`, and is added to in place. */
  constructor(
    readonly transcript: Turn[],
    private readonly environment: Environment,
    private readonly user: User,
    private readonly maxSteps: number,
  ) {}

  /** Plays until it is the agent's turn. This and `act` give `null` while the conversation goes on. */
  open(): Promise<EpisodeEnd | null> {
    const last = this.transcript.at(-1);
    const usersTurn = last !== undefined && (last.by === 'agent') === (last.calls.length === 0);
    return usersTurn ? this.hearUser() : Promise.resolve(null);
  }

  async act(move: Move): Promise<EpisodeEnd | null> {
    const turn = this.add('agent', move);
    if (turn.calls.length > 0) return this.runCalls(turn);
    return this.limitReached() ?? this.hearUser();
  }

  /** More calls of an answer whose earlier ones are in `earlier`. They cost no step. */
  continueTurn(move: Move, earlier: Turn): Promise<EpisodeEnd | null> {
    const turn = this.turnOf('agent', move);
    if (earlier === this.transcript.at(-1)) {
      earlier.calls.push(...turn.calls);
      if (turn.text !== null)
        earlier.text = earlier.text === null ? turn.text : `${earlier.text}\n${turn.text}`;
    } else {
      this.transcript.push({ ...turn, continued: true });
    }
    return this.runCalls(turn, 0);
  }

  /** The episode is over, so whatever is still under way must leave the transcript as it is. */
  freeze(): void {
    this.frozen = true;
  }

  private async hearUser(): Promise<EpisodeEnd | null> {
    for (;;) {
      const move = await this.user.next(this.transcript);
      if (this.frozen) return null;
      const turn = this.add('user', move);
      if (turn.calls.length === 0) {
        const stopped = STOP_TOKENS.some((token) => turn.text?.includes(token));
        return this.limitReached() ?? (stopped ? { ending: 'user_stop', detail: null } : null);
      }
      const end = await this.runCalls(turn);
      if (end || this.frozen) return end;
    }
  }

  private add(by: Party, move: Move): Turn {
    const turn = this.turnOf(by, move);
    this.transcript.push(turn);
    this.steps++;
    return turn;
  }

  private turnOf(by: Party, { text, calls = [] }: Move): Turn {
    this.bytes += calls.reduce((sum, call) => sum + call.arguments.length, text?.length ?? 0);
    const parsed = calls.map((call): Call => ({
      ...call,
      arguments: parseArguments(call.arguments),
      result: null,
    }));
    return { by, text, calls: parsed };
  }

  private async runCalls({ by, calls }: Turn, steps: number = 1): Promise<EpisodeEnd | null> {
    for (const call of calls) {
      const result = await this.run(call, by);
      if (this.frozen) return null;
      const bytes = Buffer.byteLength(result.content);
      if (bytes > MAX_TOOL_RESULT_BYTES) {
        call.result = { ...result, content: `${result.content.slice(0, 1000)}… [${bytes} bytes in all]` };
        return { ending: 'tool_output_limit', detail: `${call.name} returned ${bytes} bytes, over 1 MiB` };
      }
      call.result = result;
      this.bytes += bytes;
      if (result.error) this.failedCalls++;
      if (this.bytes > MAX_TRANSCRIPT_BYTES) break;
    }
    this.steps += steps;
    return this.limitReached();
  }

  private run({ name, arguments: args }: Call, by: Party): Promise<ToolResult> {
    if (isObject(args)) return this.environment.call(name, args, by);
    const content = `Error: the arguments must be one JSON object, and were: ${clip(String(args), 200)}`;
    return Promise.resolve({ content, error: true });
  }

  private limitReached(): EpisodeEnd | null {
    if (this.bytes > MAX_TRANSCRIPT_BYTES) {
      return { ending: 'tool_output_limit', detail: 'the conversation passed 32 MiB' };
    }
    if (this.failedCalls >= MAX_FAILED_CALLS) {
      return { ending: 'too_many_errors', detail: `${this.failedCalls} calls failed` };
    }
    return this.steps >= this.maxSteps ? { ending: 'max_steps', detail: `${this.steps} steps` } : null;
  }
}
