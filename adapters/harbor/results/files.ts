/** The small JSON files of Harbor and Terminal-Bench, and the values that they have in common. */
import { existsSync } from 'node:fs';
import * as z from 'zod';
import { gradeOf } from '../../../src/process/workspace/reward.js';
import type { Episode, Usage } from '../../../src/records/episode.js';
import { NOTHING_SPENT } from '../../../src/records/usage.js';
import { readText, validate } from '../../../src/store/files.js';
import { UsageError } from '../../../src/util/errors.js';
import { lenient } from '../../audit/cell.js';
import { parsePython } from '../../audit/split.js';

/** No message quotes the file, since it can hold an API key. */
export function readResult<T>(schema: z.ZodType<T>, path: string): T {
  if (/\.gz$/i.test(path)) throw new UsageError(`${path} is compressed. Unpack it first.`);
  const value = parsePython(readText(path));
  if (value !== undefined) return validate(schema, value, path);
  throw new UsageError(`${path} is not valid JSON, and may be truncated. Copy it again, or remove it.`);
}

export const readIfThere = <T>(schema: z.ZodType<T>, path: string): T | undefined =>
  existsSync(path) ? readResult(schema, path) : undefined;

export const nameSchema = z.string().trim().min(1);
export const amountSchema = lenient(
  z.union([z.number(), z.string().trim().min(1).transform(Number)]).pipe(z.number().min(0)),
);

type Maybe<T> = T | null | undefined;

/** What an agent said of its own use of a model. */
export interface Reported {
  input: Maybe<number>;
  output: Maybe<number>;
  cached?: Maybe<number>;
  costUsd?: Maybe<number>;
}

/** Agents that count nothing write 0, so 0 is unknown. No format records retries, so requests are unknown too. */
export function usageOf({ input, output, cached, costUsd }: Reported): Usage {
  const tokens = input && output ? { input, output, cached: cached ?? null } : null;
  return { requests: null, tokens, costUsd: costUsd || null };
}

export const spendOf = (agent: Usage): Episode['spend'] => ({ ...NOTHING_SPENT, agent });

export function timesOf(start: Maybe<string>, end: Maybe<string>): Pick<Episode, 'startedAt' | 'durationMs'> {
  const durationMs = Date.parse(end ?? '') - Date.parse(start ?? '');
  return { startedAt: start ?? null, durationMs: durationMs >= 0 ? durationMs : null };
}

/** Graded as our own workspaces are. `rewards` has a number for each name, or is the reason that there are none. */
export function graded(rewards: Record<string, number> | string): Pick<Episode, 'reward' | 'grade'> {
  const grade = gradeOf(
    typeof rewards === 'string' ? { rewards: null, fault: rewards, log: '' } : { rewards, log: '' },
  );
  return { reward: grade.reward, grade };
}
