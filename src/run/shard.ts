import { UsageError } from '../util/errors.js';
import type { Task } from '../records/task.js';
import { findRun, listRuns, openRun, type Run } from '../store/runs.js';

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/**
 * A task's place in its array is its shard only if the array is the whole plan. Slurm describes just this
 * submission, so `--array=3` could be the third of 1-4 or the fourth of 0-3.
 */
function slurmIndex(count: number, env: NodeJS.ProcessEnv): number {
  const [id, first, step] = [
    Number(env.SLURM_ARRAY_TASK_ID),
    Number(env.SLURM_ARRAY_TASK_MIN ?? 0),
    Number(env.SLURM_ARRAY_TASK_STEP ?? 1),
  ];
  const wholeLast = first + step * (count - 1);
  const [last, size] = [
    Number(env.SLURM_ARRAY_TASK_MAX ?? wholeLast),
    Number(env.SLURM_ARRAY_TASK_COUNT ?? count),
  ];
  if (last === wholeLast && size === count) return (id - first) / step + 1;
  throw new UsageError(
    `This Slurm array (${first} to ${last}) is not ${count} evenly spaced tasks, so task ${id} does not say which ` +
      `shard is meant. Submit --array=1-${count}, or name the shard by its number, from --shard 1/${count}.`,
  );
}

function scheduledIndex(source: string, count: number, env: NodeJS.ProcessEnv): number {
  const inK8s = source !== 'slurm' && env.JOB_COMPLETION_INDEX;
  const inSlurm = source !== 'k8s' && env.SLURM_ARRAY_TASK_ID;
  if (inK8s && inSlurm)
    throw new UsageError(
      `Both JOB_COMPLETION_INDEX and SLURM_ARRAY_TASK_ID are set. Say which counts: k8s/${count} or slurm/${count}.`,
    );
  if (inK8s) return Number(inK8s) + 1;
  if (inSlurm) return slurmIndex(count, env);
  const needed = [
    ...(source === 'slurm' ? [] : ['JOB_COMPLETION_INDEX (set in a Kubernetes Indexed Job)']),
    ...(source === 'k8s' ? [] : ['SLURM_ARRAY_TASK_ID (set by sbatch --array)']),
  ];
  throw new UsageError(
    `--shard ${source} needs ${needed.join(' or ')}. Run it there, or give the index: 1/4.`,
  );
}

export function parseShard(text: string, env: NodeJS.ProcessEnv = process.env): Shard {
  const [, source, total] = /^(\d+|k8s|slurm|auto)\/(\d+)$/.exec(text.toLowerCase().replace(/\s/g, '')) ?? [];
  if (source === undefined) {
    throw new UsageError(`--shard must be I/N (such as 1/4), k8s/N, slurm/N or auto/N, and was "${text}".`);
  }
  const count = Number(total);
  const index = /^\d+$/.test(source) ? Number(source) : scheduledIndex(source, count, env);
  if (Number.isInteger(index) && index >= 1 && index <= count) return { index, count };
  throw new UsageError(`--shard ${text} is shard ${index} of ${count}. Shards count from 1 to N.`);
}

/** Whole tasks are dealt out in turn, so every harness and trial of a task runs on one machine. */
export function tasksOfShard(tasks: readonly Task[], { index, count }: Shard): Task[] {
  if (count <= tasks.length) return tasks.filter((_, position) => position % count === index - 1);
  throw new UsageError(`${tasks.length} tasks cannot fill ${count} shards. Use at most ${tasks.length}.`);
}

/** Shards share a folder and start in any order, so with `shard`, `latest` is the latest run of that shard. */
export function findRunOfShard(out: string, name: string, shard: Shard | undefined): Run {
  if (!shard || name.toLowerCase() !== 'latest') return findRun(out, name);
  const dir = listRuns(out).findLast((one) => {
    const own = openRun(one).manifest.shard;
    return own?.index === shard.index && own.count === shard.count;
  });
  if (dir !== undefined) return openRun(dir);
  throw new UsageError(
    `${out} holds no run of shard ${shard.index}/${shard.count}. Start it as the others were, without --resume.`,
  );
}
