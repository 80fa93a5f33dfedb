import type { PartialCall } from '../../client.js';
import type { Connection } from './connection.js';
import type { Batcher } from './batcher.js';

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

export interface ToolOutcome {
  ok: boolean;
  content: string;
  /** The error says that the fault is a passing one. */
  transient?: boolean;
}

/** Past this many failed calls nothing more is read: a runner ends an episode at ten. */
const MAX_FAILURES = 6;
const MAX_CALLS_AT_ONCE = 100;
/** The protocol says only that a call failed. These words say that it is worth making again. */
const PASSING =
  /\b(timed? ?out|temporar\w+|service unavailable|try again|rate limit|connection (reset|refused|lost))\b/i;

/** Equal for equal calls, whatever the order of their keys. */
export function keyOf(call: PartialCall): string {
  return JSON.stringify(call, (_, value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** Makes each read once in an episode, or twice after a passing fault, and remembers its result. */
export class Tools {
  private readonly results = new Map<string, ToolOutcome>();
  private readonly reading = new Map<string, Promise<void>>();
  private readonly send: (call: ToolCall) => Promise<ToolOutcome>;
  private sent = 0;
  private failures = 0;

  constructor(
    private readonly connection: Connection,
    batcher: Batcher,
  ) {
    this.send = batcher.batch(MAX_CALLS_AT_ONCE, (calls) => this.sendTogether(calls));
  }

  result(call: ToolCall): ToolOutcome | undefined {
    return this.results.get(keyOf(call));
  }

  /** The parsed result of a call that worked. */
  json<T>(call: ToolCall): T | undefined {
    const result = this.result(call);
    try {
      return result?.ok ? (JSON.parse(result.content) as T) : undefined;
    } catch {
      return undefined;
    }
  }

  missing(calls: readonly ToolCall[]): ToolCall[] {
    const distinct = new Map(calls.map((call) => [keyOf(call), call]));
    return [...distinct].filter(([key]) => !this.results.has(key)).map(([, call]) => call);
  }

  /** Makes the reads that have not been made. Those wanted at the same time share a turn. */
  async read(calls: readonly ToolCall[]): Promise<void> {
    await Promise.all(
      this.missing(calls).map((call) => {
        const key = keyOf(call);
        if (!this.reading.has(key)) this.reading.set(key, this.fetch(call));
        return this.reading.get(key)!;
      }),
    );
  }

  /** Reads a record again, since a write may have changed it. */
  async reread<T>(call: ToolCall): Promise<T | undefined> {
    this.results.delete(keyOf(call));
    await this.fetch(call);
    return this.json<T>(call);
  }

  /** Never repeated from here: a write that reports a failure may have gone through. */
  write(call: ToolCall): Promise<ToolOutcome> {
    return this.send(call);
  }

  private get mayRead(): boolean {
    return this.failures < MAX_FAILURES;
  }

  private async fetch(call: ToolCall): Promise<void> {
    if (!this.mayRead) return;
    const first = await this.send(call);
    this.results.set(keyOf(call), first.transient && this.mayRead ? await this.send(call) : first);
  }

  private async sendTogether(calls: ToolCall[]): Promise<ToolOutcome[]> {
    const messages = await this.connection.send({
      tool_calls: calls.map((call) => ({
        id: `call_${++this.sent}`,
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(call.arguments) },
      })),
    });
    return calls.map((_, index) => {
      const content = messages[index]?.content ?? 'Error: no result';
      if (!content.startsWith('Error')) return { ok: true, content };
      this.failures++;
      return { ok: false, content, transient: PASSING.test(content) };
    });
  }
}
