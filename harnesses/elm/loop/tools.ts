import type { Line } from './line.js';

export interface Call {
  name: string;
  arguments: Record<string, unknown>;
}

export interface Result {
  ok: boolean;
  content: string;
}

/** Past this many failed calls nothing more is read: a runner ends an episode at ten. */
const MAX_FAILURES = 6;

/** Equal for equal calls, whatever the order of their keys. */
export function keyOf(call: Call): string {
  return JSON.stringify(call, (_, value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** Makes each call at most once in an episode, and remembers its result. */
export class Tools {
  private readonly results = new Map<string, Result>();
  private failures = 0;

  constructor(private readonly line: Line) {}

  result(call: Call): Result | undefined {
    return this.results.get(keyOf(call));
  }

  /** The parsed result of a call that worked. */
  json<T>(call: Call): T | undefined {
    const result = this.result(call);
    try {
      return result?.ok ? (JSON.parse(result.content) as T) : undefined;
    } catch {
      return undefined;
    }
  }

  missing(calls: readonly Call[]): Call[] {
    const distinct = new Map(calls.map((call) => [keyOf(call), call]));
    return [...distinct].filter(([key]) => !this.results.has(key)).map(([, call]) => call);
  }

  /** Makes the reads that have not been made, together in one turn. */
  async read(calls: readonly Call[]): Promise<void> {
    if (this.failures < MAX_FAILURES) await this.send(this.missing(calls));
  }

  async write(call: Call): Promise<Result> {
    await this.send(this.missing([call]));
    return this.result(call)!;
  }

  private async send(calls: Call[]): Promise<void> {
    if (calls.length === 0) return;
    const messages = await this.line.send({
      tool_calls: calls.map((call, index) => ({
        id: `call_${this.results.size + index + 1}`,
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(call.arguments) },
      })),
    });
    calls.forEach((call, index) => {
      const content = messages[index]?.content ?? 'Error: no result';
      const ok = !content.startsWith('Error');
      if (!ok) this.failures++;
      this.results.set(keyOf(call), { ok, content });
    });
  }
}
