import { expect, it } from 'vitest';
import { UsageError } from '../util/errors.js';
import { parseShard } from './shard.js';

const array = (id: number, ids: number[], step = 1) => ({
  SLURM_ARRAY_TASK_ID: String(id),
  SLURM_ARRAY_TASK_MIN: String(ids[0]),
  SLURM_ARRAY_TASK_MAX: String(ids.at(-1)),
  SLURM_ARRAY_TASK_COUNT: String(ids.length),
  SLURM_ARRAY_TASK_STEP: String(step),
});

it("takes a task's place in a whole Slurm array, wherever that starts", () => {
  for (const env of [array(3, [1, 2, 3, 4]), array(2, [0, 1, 2, 3]), array(30, [10, 20, 30, 40], 10)])
    expect(parseShard('slurm/4', env)).toEqual({ index: 3, count: 4 });
});

it.each([
  ['one task of it', array(3, [3])],
  ['a task that could be the first or the second', array(1, [1])],
  ['its ends alone', array(4, [1, 4])],
  ['uneven ids', array(2, [1, 2, 4, 7])],
  ['more tasks than shards', array(2, [1, 2, 3, 4, 5])],
  ['two schedulers', { ...array(2, [1, 2, 3, 4]), JOB_COMPLETION_INDEX: '0' }],
])('refuses %s', (_, env) => {
  expect(() => parseShard('auto/4', env)).toThrow(UsageError);
  expect(parseShard('3/4', env)).toEqual({ index: 3, count: 4 });
});
