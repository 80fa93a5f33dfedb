/** `--until-decided` and `--margin`, which `compare` and `plan` share. */
import type { StopRule } from '../records/manifest.js';
import { UsageError } from '../util/errors.js';

export interface StoppingOptions {
  /** Stop as soon as each candidate has its verdict on pass^1. */
  untilDecided?: boolean;
  /** A difference in pass^1, such as 0.1, within which two loops count as equivalent. */
  margin?: number | string;
}

export type Stopping = Pick<StopRule, 'margin'>;

/** A difference in pass^1, given as a share or with a percent sign. */
export function parseDifference(flag: string, given: number | string): number {
  const text = String(given).trim();
  const share = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (share > 0 && share < 1) return share;
  throw new UsageError(`${flag} must be above 0 and under 1, such as 0.1 for 10 points, and was "${text}".`);
}

/** `undefined` for a run of its whole plan. */
export function stoppingOf({ untilDecided, margin }: StoppingOptions): Stopping | undefined {
  if (untilDecided) return { margin: margin === undefined ? null : parseDifference('--margin', margin) };
  if (margin === undefined) return undefined;
  throw new UsageError('--margin is part of a stopping rule. Add --until-decided.');
}
