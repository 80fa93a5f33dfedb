/** Streams one tau2 result file into the episodes of one cell. */
import { UsageError } from '../../../src/util/errors.js';
import { listed } from '../../../src/util/format.js';
import { clip, counted } from '../../../src/util/text.js';
import type { Episode } from '../../../src/records/episode.js';
import { redactEpisode } from '../../../src/store/redact-episode.js';
import { validateStored } from '../../../src/store/files.js';
import { openAirline } from '../../airline/environment.js';
import { HAND_OFF_TOOLS } from '../../airline/tools.js';
import {
  checkSize,
  type Destination,
  type ImportedCell,
  settingsHash,
  UNKNOWN_MODEL,
} from '../../audit/cell.js';
import type { Regrading } from './domains.js';
import { toEpisode } from './episode.js';
import { type FilePlan, planFile, type PlannedTask } from './file-plan.js';
import { makeFitTest } from './fit.js';
import { episodeExtrasSchema, type Simulation } from './format.js';
import { withResults } from './read.js';
import { regrade } from './regrade.js';
import { redactorFor } from './secrets.js';
import { TrialBook } from './trials.js';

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

/** `misfits` has the task id of each conversation that does not fit it. */
function findingsOf({ tauBench }: FilePlan, misfits: string[], oddities: string[]): ImportedCell['findings'] {
  const absent = tauBench?.absentTasks ?? [];
  const unknown =
    `Every run of ${absent.length === 1 ? 'task' : 'tasks'} ${listed(absent, 40)} raised an error, so the file ` +
    'lacks what was expected there. The count of expected actions is too low.';
  const misfit =
    `${counted(misfits.length, 'conversation does', 'conversations do')} not fit the task id given ` +
    `(${listed([...new Set(misfits)], 40)}): the user or tau2's checks belong to another task. ` +
    'Figures for these are unreliable; check how the file was made.';
  return [
    ...(absent.length > 0 ? [{ code: 'tasks_absent' as const, message: unknown }] : []),
    ...(misfits.length > 0 ? [{ code: 'task_id_mismatch' as const, message: misfit }] : []),
    ...oddities.map((message) => ({ code: 'irregular_trials' as const, message })),
  ];
}

function notesOf({ notRegraded, extras, db, tasks }: FilePlan, name: string | null): string[] {
  return [
    // An earlier audit's reason for not regrading need not hold now. Exports of format 1 hold it only as this note.
    ...(extras?.suite.notes.filter((note) => !/\bnot regraded: /i.test(note)) ?? []),
    ...(notRegraded ? [`${name === null ? 'Not' : `${name} is not`} regraded: ${notRegraded}`] : []),
    ...(!db && !extras && [...tasks.values()].every(({ task }) => task.passesIdle !== null)
      ? ['The do-nothing floor is read from the tasks, taking each expected write to change the database.']
      : []),
  ];
}

function suiteName({ extras, domain, tauBench }: FilePlan): string {
  if (extras) return extras.suite.name;
  return tauBench ? `tau-bench-${domain}` : domain === 'airline' ? 'tau2-airline' : `tau2:${domain}`;
}

export function importFile(
  path: string,
  { cell, save }: Destination,
  database: () => Regrading,
): Promise<ImportedCell> {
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
    const { domain, solo, writeTools, extras } = plan;
    const agent = implementation?.trim() || 'agent';
    return {
      path,
      agent,
      model: llm?.trim() || UNKNOWN_MODEL,
      identity: agent,
      role: extras?.cell.role ?? (agent === 'llm_agent' ? 'reference' : 'candidate'),
      settings: settingsHash(args),
      suites: [suiteName(plan)],
      domain,
      userModel: solo ? null : (info.user_info?.llm?.trim() ?? null),
      solo,
      policy: info.environment_info.policy ?? null,
      hasRules: extras?.suite.hasRules ?? domain.toLowerCase() === 'airline',
      writeTools,
      handOffTools: extras?.suite.handOffTools ?? HAND_OFF_TOOLS,
      tasks: [...plan.tasks.values()].map(({ task }) => task),
      trials: book.trials,
      seed: info.seed ?? null,
      tau2Pass1: book.tau2Pass1(),
      marks: extras,
      findings: findingsOf(plan, misfits, book.oddities()),
      notes: (name) => notesOf(plan, name),
    };
  });
}
