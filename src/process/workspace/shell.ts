/** A shell that stays up between commands, so that what one starts in the background is there for the next. */
import { randomBytes } from 'node:crypto';
import { Excerpt } from '../capture.js';
import { type Argv, type Launch, startTree, type Tree } from '../tree.js';

/**
 * Reads a mark and a command, each ended by NUL. It prints the command's output, the mark and the status in
 * three digits. An empty mark kills the last command's process group. One argument holds at most 128 KiB.
 */
const SERVER = `
set -m
while IFS= read -r -d '' mark && IFS= read -r -d '' command; do
  if [ -z "$mark" ]; then kill -KILL -- "-$job"; continue; fi
  {
    trap : TERM INT HUP
    if [ "\${#command}" -lt 30000 ]; then bash -c "$command" 2>&1; else bash <(printf %s "$command") 2>&1; fi </dev/null
    printf '%s%03d' "$mark" $?
  } &
  job=$!
done 2>/dev/null`;
const STATUS_DIGITS = 3;

export const SHELL_ARGV: Argv = ['bash', '-c', SERVER];

export interface CommandResult {
  /** The start and end of its stdout and stderr. */
  output: string;
  /** Its exit status, or why it was killed. */
  status: number | 'timeout' | 'interrupted';
}

interface Running {
  mark: string;
  output: Excerpt;
  /** The last bytes, which may be the start of the mark. */
  held: Buffer;
  settle(status: CommandResult['status']): void;
}

export class Shell {
  readonly tree: Tree;
  private running?: Running;
  private last: Promise<unknown> = Promise.resolve();
  private isInterrupted = false;

  /** `launch` starts `SHELL_ARGV`. */
  constructor(launch: Launch, maxRssMiB: number) {
    this.tree = startTree({ ...launch, piped: true, maxRssMiB, onMemoryLimit: () => this.interrupt() });
    this.tree.stdin!.on('error', () => {});
    this.tree.stdout.on('data', (chunk: Buffer) => this.read(chunk));
    void this.tree.exited.then(() => this.interrupt());
  }

  /** Throws if it cannot run commands. */
  async ready(): Promise<void> {
    if ((await this.tree.started) && (await this.run(':', 30_000)).status === 0) return;
    await this.close();
    const { description } = await this.tree.exited;
    throw new Error(`the workspace's shell ${description}: ${this.tree.output().stderr.trim()}`);
  }

  /** Commands run one at a time, in the order given. */
  run(command: string, timeoutMs: number): Promise<CommandResult> {
    const result = this.last.then(() => this.start(command, timeoutMs));
    this.last = result;
    return result;
  }

  /** Kills the command that is running, and runs no more. What earlier ones left in the background stays. */
  interrupt(): void {
    this.isInterrupted = true;
    this.running?.settle('interrupted');
  }

  async close(): Promise<void> {
    this.interrupt();
    await this.tree.end(0);
  }

  private start(command: string, timeoutMs: number): Promise<CommandResult> {
    if (this.isInterrupted) return Promise.resolve({ output: '', status: 'interrupted' });
    return new Promise((resolve) => {
      const timer = setTimeout(() => running.settle('timeout'), Math.min(timeoutMs, 2 ** 31 - 1));
      const running: Running = {
        mark: randomBytes(16).toString('hex'),
        output: new Excerpt(),
        held: Buffer.alloc(0),
        settle: (status) => {
          clearTimeout(timer);
          this.running = undefined;
          if (typeof status !== 'number') this.tree.stdin!.write('\0\0');
          running.output.add(running.held);
          resolve({ output: running.output.text(), status });
        },
      };
      this.running = running;
      this.tree.stdin!.write(`${running.mark}\0${command.replaceAll('\0', '')}\0`);
    });
  }

  /** What arrives between commands is dropped. */
  private read(chunk: Buffer): void {
    const { running } = this;
    if (!running) return;
    const bytes = Buffer.concat([running.held, chunk]);
    const [at, length] = [bytes.indexOf(running.mark), running.mark.length + STATUS_DIGITS];
    const isDone = at >= 0 && at + length <= bytes.length;
    const cut = isDone ? at : Math.max(0, bytes.length - length);
    running.output.add(bytes.subarray(0, cut));
    running.held = isDone ? Buffer.alloc(0) : bytes.subarray(cut);
    if (isDone) running.settle(Number(bytes.toString('latin1', at + running.mark.length, at + length)));
  }
}
