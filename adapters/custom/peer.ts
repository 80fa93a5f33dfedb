/** A supervised process that serves a user's tools, one JSON message a line. */
import { allowedEnvironment } from '../../src/process/environment.js';
import { type Service, startService } from '../../src/process/service.js';
import { toJson } from '../../src/util/big-integers.js';
import { InconclusiveError } from '../../src/util/errors.js';
import { tryParse } from '../../src/util/json.js';
import { within } from '../../src/util/time.js';
import type { ToolLimits } from './backend.js';

/** What it may write for one request, answer included. */
const MAX_MIB = 64;
const MAX_LINES = 20_000;
const EXIT_GRACE_MS = 2000;
const SHOWN_STDERR = 1500;
/** Many servers also log to stdout, though they should not. */
const MESSAGE = /^\s*\{/;

/** The tools' process died, hung or flooded. That is not the fault of a loop. */
export class BrokenTools extends InconclusiveError {}

/** What passed the limit was one message, and no stray output. */
export class OverlongAnswer extends BrokenTools {}

export interface PeerOptions {
  /** Starts a sentence, such as `The MCP server of notes.yaml`. */
  subject: string;
  argv: readonly [string, ...string[]];
  cwd: string;
  env?: Record<string, string>;
  limits: ToolLimits;
}

export class Peer {
  onMessage: (message: unknown) => void = () => {};
  private readonly service: Service;
  private readonly broken: Promise<never>;
  private reject: (error: BrokenTools) => void = () => {};
  private doing = 'start';
  private partial = '';
  private characters = 0;
  private lines = 0;

  constructor(private readonly launch: PeerOptions) {
    const { argv, cwd, env, limits } = launch;
    this.broken = new Promise((_, reject) => (this.reject = reject));
    this.broken.catch(() => {});
    this.service = startService({
      argv,
      cwd,
      env: { ...allowedEnvironment(), ...env },
      maxRssMiB: limits.maxRss,
    });
    this.service.stdout.setEncoding('utf8').on('data', (chunk: string) => this.read(chunk));
    void this.service.ended.then(({ description, stderr }) => this.fail(description, stderr));
  }

  send(message: unknown): void {
    this.service.stdin.write(`${toJson(message)}\n`);
  }

  /** Gives what `work` gives, unless the process breaks or passes the limit first. `doing` follows "asked to". */
  async watch<T>(doing: string, limit: 'timeout' | 'startTimeout', work: () => Promise<T>): Promise<T> {
    await Promise.race([this.broken, null]);
    this.doing = doing;
    this.characters = this.lines = 0;
    const seconds = this.launch.limits[limit];
    const timer = setTimeout(
      () => this.fail(`gave no answer in ${seconds} s (the suite's ${limit})`),
      seconds * 1000,
    );
    return Promise.race([this.broken, work()]).finally(() => clearTimeout(timer));
  }

  /** Closes its input, and gives it time to save what it holds. Throws if it had broken. */
  async finish(): Promise<void> {
    await Promise.race([this.broken, null]);
    this.service.stdin.end();
    await within(EXIT_GRACE_MS, this.service.ended);
    await this.stop();
  }

  stop(): Promise<void> {
    return this.service.stop();
  }

  private fail(what: string, stderr: string = '', Failure: typeof BrokenTools = BrokenTools): void {
    const last = stderr.trim().slice(-SHOWN_STDERR);
    const fact = `${this.launch.subject} ${what}, after it was asked to ${this.doing}.`;
    this.reject(new Failure(last ? `${fact} It printed:\n${last}` : fact));
    this.service.stdout.destroy();
    this.partial = '';
  }

  private read(chunk: string): void {
    this.characters += chunk.length;
    if (this.characters > MAX_MIB * 2 ** 20) {
      const Failure = MESSAGE.test(this.partial) ? OverlongAnswer : BrokenTools;
      return this.fail(`wrote over ${MAX_MIB} MiB, the limit for one answer`, '', Failure);
    }
    const lines = chunk.split('\n');
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop()!;
    this.lines += lines.length;
    if (this.lines > MAX_LINES) return this.fail(`flooded its output with over ${MAX_LINES} lines`);
    for (const line of lines) if (MESSAGE.test(line)) this.onMessage(tryParse(line));
  }
}
