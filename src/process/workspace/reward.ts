/** Reads what a task's tests wrote, by Harbor's rules. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type Grade, isPass } from '../../records/episode.js';
import { tryParse } from '../../util/json.js';
import { clip } from '../../util/text.js';
import { statsOf } from '../isolation/project.js';

const MAX_BYTES = 64 * 1024;
const rewardsSchema = z.record(z.string(), z.number()).refine((all) => Object.keys(all).length > 0);

type Rewards = { rewards: Record<string, number> } | { rewards: null; fault: string };
export type TestResult = Rewards & { log: string };

export function readReward(folder: string): Rewards {
  const name = ['reward.json', 'reward.txt'].find((one) => statsOf(join(folder, one)));
  if (!name)
    return { rewards: null, fault: 'the tests wrote no reward.txt or reward.json in /logs/verifier' };
  const stats = statsOf(join(folder, name))!;
  const text =
    stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(join(folder, name), 'utf8').trim() : '';
  const given = name === 'reward.json' ? tryParse(text) : { reward: text === '' ? NaN : Number(text) };
  const rewards = rewardsSchema.safeParse(given).data;
  return rewards ? { rewards } : { rewards: null, fault: `${name} holds no reward: "${clip(text, 60)}"` };
}

/** Of several rewards, the one named `reward` counts, or else the lowest. */
export function gradeOf(result: TestResult): Grade {
  const blank = { stateDiff: null, orderOnly: false };
  if (!result.rewards)
    return { reward: null, checks: [{ name: 'TESTS', ok: null, detail: result.fault }], ...blank };
  const all = Object.entries(result.rewards);
  const reward = result.rewards.reward ?? Math.min(...all.map(([, value]) => value));
  const detail = all.map(([name, value]) => `${name} ${value}`).join(', ');
  return { reward, checks: [{ name: 'TESTS', ok: isPass(reward), detail }], ...blank };
}
