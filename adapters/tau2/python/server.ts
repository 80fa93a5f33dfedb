/**
 * Supervises the one Python process of a suite, which serves one request at a time. It holds no state that a
 * restart would lose: each open episode is rebuilt by replaying its calls. A call that ends two processes in a
 * row fails with an `Error` result and changes nothing. If grading does so, the episode is `not_run`.
 */
import { delimiter } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { InconclusiveError, UsageError } from '../../../src/util/errors.js';
import { toJson } from '../../../src/util/big-integers.js';
import { type JsonObject, tryParse } from '../../../src/util/json.js';
import { packagePath } from '../../../src/util/paths.js';
import { allowedEnvironment } from '../../../src/process/environment.js';
import { type Service, startService } from '../../../src/process/service.js';
import { validate } from '../../../src/store/files.js';
import { findPython, HARNESS_FOLDER, lastLines, PYTHON_ENVIRONMENT } from './python.js';

const SCRIPT = packagePath('adapters/tau2/python/server/twoloop_server.py');
/** Importing tau2 takes about ten seconds of CPU time. */
const LOAD_TIMEOUT_S = 600;

const answerSchema = z.union([
  z.strictObject({ usage: z.string() }),
  z.strictObject({ failure: z.string() }),
  z.strictObject({ result: z.unknown() }),
]);
type Answer = z.infer<typeof answerSchema>;

/** The process ended, or was ended, before it answered. */
interface Death {
  died: string;
  stderr: string;
}

/** One request ended two processes in a row, the second a fresh one: the request is the cause. */
export class FatalRequest extends InconclusiveError {
  constructor(readonly death: Death) {
    super(`tau2's Python ${death.died}, and again after a restart.\n${lastLines(death.stderr)}`.trimEnd());
  }
}

function limitFrom(variable: string, fallback: number): number {
  const given = process.env[variable]?.trim();
  const limit = given ? Number(given) : fallback;
  if (limit > 0 && limit <= 2_000_000) return limit;
  throw new UsageError(`${variable} must be a number above 0, such as ${fallback}.`);
}

class PythonProcess {
  alive = true;
  private readonly service: Service;
  private death: Death | undefined;
  private waiting: (outcome: Answer | Death) => void = () => {};

  constructor(python: string, maxRssMiB: number) {
    // The server imports tau2 and a user's files with the same module as the agent harness.
    const PYTHONPATH = [HARNESS_FOLDER, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
    const env = { ...allowedEnvironment(), ...PYTHON_ENVIRONMENT, PYTHONPATH };
    this.service = startService({ argv: [python, SCRIPT], env, maxRssMiB });
    createInterface({ input: this.service.stdout }).on('line', (line) => {
      const answer = answerSchema.safeParse(tryParse(line));
      if (answer.success) this.waiting(answer.data);
    });
    void this.service.ended.then(({ reason, description, stderr }) => {
      this.alive = false;
      const overLimit = `passed its memory limit of ${maxRssMiB} MiB (TWOLOOP_TAU2_MAX_RSS)`;
      this.death = { died: reason === 'memory_limit' ? overLimit : description, stderr };
      this.waiting(this.death);
    });
  }

  async ask(method: string, params: JsonObject, timeoutS: number): Promise<Answer | Death> {
    if (this.death) return this.death;
    const hung = { died: `gave no answer in ${timeoutS} s (TWOLOOP_TAU2_TIMEOUT)`, stderr: '' };
    const timer = setTimeout(() => this.waiting(hung), timeoutS * 1000);
    const outcome = await new Promise<Answer | Death>((resolve) => {
      this.waiting = resolve;
      this.service.stdin.write(`${toJson({ method, params })}\n`);
    });
    clearTimeout(timer);
    if (outcome === hung) await this.stop();
    return outcome;
  }

  stop(): Promise<void> {
    this.alive = false;
    return this.service.stop();
  }
}

export class Server {
  private readonly python = findPython();
  private readonly maxRssMiB = limitFrom('TWOLOOP_TAU2_MAX_RSS', 2048);
  private readonly timeoutS = limitFrom('TWOLOOP_TAU2_TIMEOUT', 60);
  private connection: PythonProcess | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  /** `domain` holds the parameters of `load`, which every new process is sent first. */
  constructor(private readonly domain: { name: string; data: (string | null)[] }) {}

  /** Requests take turns, so that a time limit or a death belongs to one of them. */
  request<T>(method: string, params: JsonObject, schema: z.ZodType<T>): Promise<T> {
    const result = this.queue.then(async () => {
      const ask = async (): Promise<Answer | Death> =>
        (await this.connect()).ask(method, params, this.timeoutS);
      let outcome = await ask();
      if ('died' in outcome) outcome = await ask();
      if ('died' in outcome) throw new FatalRequest(outcome);
      if ('usage' in outcome) throw new UsageError(outcome.usage);
      if ('failure' in outcome) throw new InconclusiveError(`tau2 failed:\n${lastLines(outcome.failure)}`);
      return validate(schema, outcome.result, `What tau2 gave for ${this.domain.name}`);
    });
    this.queue = result.catch(() => {});
    return result;
  }

  private async connect(): Promise<PythonProcess> {
    if (this.closed) throw new InconclusiveError('The suite was closed.');
    if (this.connection?.alive) return this.connection;
    const connection = (this.connection = new PythonProcess(this.python, this.maxRssMiB));
    const outcome = await connection.ask('load', this.domain, LOAD_TIMEOUT_S);
    if ('result' in outcome) return connection;
    await connection.stop();
    if ('usage' in outcome) throw new UsageError(outcome.usage);
    const cause = 'died' in outcome ? `it ${outcome.died}.\n${lastLines(outcome.stderr)}` : outcome.failure;
    throw new UsageError(
      `${this.python} (TAU2_PYTHON) cannot load the domain ${this.domain.name}. Correct this: ${cause}`.trimEnd(),
    );
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.connection?.stop();
  }
}
