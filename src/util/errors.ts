import { inspect, types } from 'node:util';

export const EXIT = { done: 0, refused: 1, usage: 2, inconclusive: 3, interrupted: 130 } as const;

/** A failure that is not a bug of ours: the CLI prints its message, with no stack trace. */
export class TwoloopError extends Error {
  constructor(
    message: string,
    readonly exitStatus: number,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** Bad usage or input. The message names the cause and the next step. */
export class UsageError extends TwoloopError {
  constructor(message: string) {
    super(message, EXIT.usage);
  }
}

/** Something outside (the provider, the network, the disk) failed, so there is no answer. */
export class InconclusiveError extends TwoloopError {
  constructor(message: string) {
    super(message, EXIT.inconclusive);
  }
}

/** The grader answered, but with no verdict that could be read. That says nothing of the loop. */
export class GraderError extends InconclusiveError {}

/** A tool's result was too long even to be read. The call asked for it, so the episode counts. */
export class OverlongResult extends InconclusiveError {}

/** Anything can be thrown. An object that is no `Error` is shown whole. */
export function messageOf(error: unknown): string {
  if (error instanceof Error || types.isNativeError(error)) return error.message;
  return typeof error === 'object'
    ? inspect(error, { depth: 6, breakLength: Infinity, compact: true })
    : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
