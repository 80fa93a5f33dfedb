import { UsageError } from '../util/errors.js';
import type { Task } from '../records/task.js';

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

function scheduledIndex(source: string, env: NodeJS.ProcessEnv): number {
  const { JOB_COMPLETION_INDEX: job, SLURM_ARRAY_TASK_ID: id, SLURM_ARRAY_TASK_MIN: first } = env;
  if (source !== 'slurm' && job) return Number(job) + 1;
  if (source !== 'k8s' && id)
    return (Number(id) - Number(first ?? 0)) / Number(env.SLURM_ARRAY_TASK_STEP ?? 1) + 1;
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
  const index = /^\d+$/.test(source) ? Number(source) : scheduledIndex(source, env);
  if (Number.isInteger(index) && index >= 1 && index <= count) return { index, count };
  throw new UsageError(`--shard ${text} is shard ${index} of ${count}. Shards count from 1 to N.`);
}

/** Whole tasks are dealt out in turn, so every harness and trial of a task runs on one machine. */
export function tasksOfShard(tasks: readonly Task[], { index, count }: Shard): Task[] {
  if (count <= tasks.length) return tasks.filter((_, position) => position % count === index - 1);
  throw new UsageError(`${tasks.length} tasks cannot fill ${count} shards. Use at most ${tasks.length}.`);
}
