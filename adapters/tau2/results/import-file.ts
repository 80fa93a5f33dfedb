/** Streams one tau2 result file into the episodes of one cell. */
import { UsageError } from '../../../src/util/errors.js';
import { digestOf, isObject } from '../../../src/util/json.js';
import { clip } from '../../../src/util/text.js';
import type { Episode } from '../../../src/records/episode.js';
import { redactEpisode } from '../../../src/store/redact-episode.js';
import { validateStored } from '../../../src/store/files.js';
import { openAirline } from '../../airline/environment.js';
import type { Regrading } from './domains.js';
import { toEpisode } from './episode.js';
import { type FilePlan, planFile, type PlannedTask } from './file-plan.js';
import { makeFitTest } from './fit.js';
import { episodeExtrasSchema, type Simulation } from './format.js';
import { LIMITS } from './limits.js';
import { withResults } from './read.js';
import { regrade } from './regrade.js';
import { redactorFor } from './secrets.js';
import { TrialBook } from './trials.js';

/** All that is kept of a file besides its episodes. It holds nothing from `llm_args`. */
export interface ImportedFile extends FilePlan {
  path: string;
  implementation: string;
  model: string;
  userModel: string | null;
  /** A hash of the agent's sampling settings, to tell whether two files share them. */
  sampling: string;
  policy: string | null;
  seed: number | null;
  trials: number;
  tau2Pass1: number | null;
  /** The task id of each conversation that does not fit it. */
  misfits: string[];
  oddities: string[];
}

export interface Destination {
  cell: number;
  save(episode: Episode): void;
  database(): Regrading;
}

const SAMPLING = [
  'temperature',
  'top_p',
  'reasoning_effort',
  'thinking',
  'max_tokens',
  'max_completion_tokens',
];

function checkSize(path: string, tasks: number, trials: number): void {
  if (tasks * trials <= LIMITS.episodes) return;
  throw new UsageError(
    `${path} plans ${tasks} tasks × ${trials} trials, over the size limit of ${LIMITS.episodes} episodes. ` +
      'Check its num_trials, or split it by task.',
  );
}

function taskOf({ task_id: id }: Simulation, { tasks }: FilePlan, path: string): PlannedTask {
  const planned = tasks.get(id.trim());
  if (planned) return planned;
  throw new UsageError(
    `${path} has a simulation that does not fit its task ids: task "${clip(id, 80)}" is not among its "tasks". ` +
      'Give the file as tau2 wrote it.',
  );
}

async function episodeOf(
  simulation: Simulation,
  { raw, task }: PlannedTask,
  plan: FilePlan,
  cell: number,
  trial: number,
): Promise<Episode> {
  const added = simulation.info?.twoloop;
  const history = raw.initial_state?.message_history ?? [];
  const episode = toEpisode(simulation, {
    slot: { cell, task: task.id, trial },
    solo: plan.solo,
    isForeign: plan.isForeign,
    givenTurns: history.filter(({ role }) => role === 'assistant' || role === 'user').length,
    extras:
      added == null
        ? undefined
        : validateStored(episodeExtrasSchema, added, `The "info.twoloop" of task ${task.id}`),
  });
  const { db } = plan;
  return db && episode.reward !== null ? regrade(episode, () => openAirline(db, task)) : episode;
}

export function importFile(path: string, { cell, save, database }: Destination): Promise<ImportedFile> {
  return withResults(path, async (results) => {
    const redactor = redactorFor(results.info);
    const { info } = results;
    const plan = planFile(path, results, database);
    const book = new TrialBook(info.num_trials ?? null);
    const fits = makeFitTest([...plan.tasks.values()].map(({ task }) => task));
    const misfits: string[] = [];
    checkSize(path, plan.tasks.size, book.trials);
    for await (const simulation of results.simulations) {
      const planned = taskOf(simulation, plan, path);
      const trial = book.place({ ...simulation, task_id: planned.task.id });
      if (trial === null) continue;
      checkSize(path, plan.tasks.size, book.trials);
      if (!fits(simulation, planned.task)) misfits.push(planned.task.id);
      const episode = await episodeOf(simulation, planned, plan, cell, trial);
      save(redactEpisode(episode, [info.environment_info.policy, planned.task], redactor));
    }
    if (book.isEmpty) {
      throw new UsageError(
        `${path} has no simulations: its run ended before the first was saved. Run it again in tau2.`,
      );
    }
    const { implementation, llm, llm_args: args } = info.agent_info;
    return {
      ...plan,
      path,
      implementation: implementation?.trim() || 'agent',
      model: llm?.trim() || 'unknown',
      userModel: plan.solo ? null : (info.user_info?.llm?.trim() ?? null),
      sampling: digestOf(SAMPLING.map((key) => (isObject(args) ? args[key] : null))),
      policy: info.environment_info.policy ?? null,
      seed: info.seed ?? null,
      trials: book.trials,
      tau2Pass1: book.tau2Pass1(),
      misfits,
      oddities: book.oddities(),
    };
  });
}
