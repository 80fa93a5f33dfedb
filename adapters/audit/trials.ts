/** Sorts trials into cells, one for each agent and model, and gives each its number. */
import { blankEpisode, type Episode, isPass } from '../../src/records/episode.js';
import { NO_USER } from '../../src/records/manifest.js';
import { scoringHash, type Task } from '../../src/records/task.js';
import { NOTHING_SPENT, UNKNOWN_SPEND } from '../../src/records/usage.js';
import { listed } from '../../src/util/format.js';
import { groupBy } from '../../src/util/group.js';
import { digestOf } from '../../src/util/json.js';
import { counted } from '../../src/util/text.js';
import { checkSize, type Destination, type ImportedCell, isBare, settingsHash } from './cell.js';

/** Trials whose agents have one `key` make one cell. The rest overrides what is assumed of such a cell. */
export type Agent = Pick<ImportedCell, 'agent' | 'model'> & Partial<ImportedCell> & { key: string };

/** `unread` says why its transcript could not be read. */
export type Outcome = Partial<Episode> & { unread?: string };

/** One planned attempt at a task. */
export interface Trial {
  agent: Agent;
  task: Task;
  /** How a plan refers to the task, whose own files can give it another id. */
  plannedAs?: string;
  /** The job or the file that planned it. */
  run: string;
  suite?: string;
  version?: string;
  /** The same in two copies of one trial. */
  id?: string;
  /** Orders the trials of a task. Those without it come last, in the order given. */
  startedAt?: string | null;
  /** Called once, so that only one transcript is in memory at a time. Absent when the trial left no record. */
  read?(): Outcome;
}

/** Such a trial may have run for hours before it was killed. */
const NO_RESULT: Outcome = { partlyRecorded: true, spend: UNKNOWN_SPEND };

const distinct = <T>(items: readonly (T | undefined)[]): T[] =>
  [...new Set(items)].filter((item) => item !== undefined);

/** Of a task that changed between its trials, no other cell has run the same. */
function taskOf(trials: readonly Trial[]): { task: Task; hasChanged: boolean } {
  const known = trials.map(({ task }) => task).filter((task) => !isBare(task));
  const versions = distinct(known.map(scoringHash)).sort();
  const task = known[0] ?? trials[0]!.task;
  const hasChanged = versions.length > 1;
  return { task: hasChanged ? { ...task, filesHash: digestOf(versions) } : task, hasChanged };
}

const startOf = ({ startedAt }: Trial): number => Date.parse(startedAt ?? '') || Number.MAX_SAFE_INTEGER;
const inOrder = (a: Trial, b: Trial): number => startOf(a) - startOf(b);

function importCell(path: string, all: readonly Trial[], { cell, save }: Destination): ImportedCell {
  const own = [...groupBy(all, (trial) => trial.id ?? trial).values()].map(([first]) => first!);
  const byTask = [...groupBy(own, ({ task }) => task.id).values()].map((trials) => trials.sort(inOrder));
  const trials = byTask.reduce((most, { length }) => Math.max(most, length), 0);
  checkSize(path, byTask.length, trials);

  const unread: string[] = [];
  let partlyRewarded = 0;
  for (const attempts of byTask) {
    for (let trial = 0; trial < trials; trial++) {
      const { unread: why, ...outcome } = attempts[trial]?.read?.() ?? NO_RESULT;
      const slot = { cell, task: attempts[0]!.task.id, trial };
      const spend = { ...NOTHING_SPENT, agent: UNKNOWN_SPEND.agent };
      save({ ...blankEpisode(slot), spend, ...outcome, ...slot });
      if (why) unread.push(why);
      if (outcome.reward && !isPass(outcome.reward)) partlyRewarded++;
    }
  }

  const tasks = byTask.map(taskOf);
  const changed = tasks.filter(({ hasChanged }) => hasChanged).map(({ task }) => task.id);
  const short = byTask.filter(({ length }) => length < trials).length;
  const copies = all.length - own.length;
  const [runs, versions] = [distinct(own.map(({ run }) => run)), distinct(own.map(({ version }) => version))];
  const findings = [
    changed.length > 0 && {
      code: 'tasks_differ' as const,
      message: `Its trials did not all run the same content for ${listed(changed, 80)}.`,
    },
    copies > 0 && {
      code: 'irregular_trials' as const,
      message: `${counted(copies, 'copy', 'copies')} of a trial counted only once.`,
    },
    short > 0 && {
      code: 'irregular_trials' as const,
      message:
        `${short} of ${counted(byTask.length, 'task')} had fewer than the ${trials} trials of the others. ` +
        'Those that are lacking count as not run.',
    },
    versions.length > 1 && {
      code: 'upgraded_mid_run' as const,
      message: `Its trials ran on ${versions.length} versions of the agent: ${listed(versions, 80)}.`,
    },
    unread.length > 0 && {
      code: 'transcript_unread' as const,
      message: `Calls and turns are unknown for ${counted(unread.length, 'episode')}. ${unread[0]}`,
    },
  ];
  const { key: _, ...agent } = (own.find(({ read }) => read) ?? own[0]!).agent;
  return {
    path,
    identity: `${agent.agent} ${agent.model}`,
    role: 'candidate',
    settings: settingsHash(null),
    suites: distinct(own.map(({ suite }) => suite)),
    domain: 'workspace',
    userModel: NO_USER,
    solo: true,
    policy: null,
    hasRules: false,
    writeTools: null,
    handOffTools: [],
    tasks: tasks.map(({ task }) => task),
    trials,
    seed: null,
    tau2Pass1: null,
    marks: undefined,
    findings: findings.filter((finding) => finding !== false),
    notes: (name) => [
      ...(agent.marks?.suite.notes ?? []),
      ...(runs.length > 1 ? [`The ${runs.length} runs of ${name ?? agent.agent} count as one.`] : []),
      ...(partlyRewarded > 0 ? ['Some rewards are between 0 and 1. Only a reward of 1 is a pass.'] : []),
    ],
    ...agent,
  };
}

/** Only a finished trial shows its task's id. A job that finished none of a task takes the id from one that did. */
export function shareTaskIds(trials: readonly Trial[]): void {
  for (const [plannedAs, alike] of groupBy(trials, (trial) => trial.plannedAs)) {
    const [id, ...others] = distinct(alike.map(({ read, task }) => read && task.id));
    if (plannedAs === undefined || id === undefined || others.length > 0) continue;
    for (const trial of alike) trial.task = { ...trial.task, id };
  }
}

/** `path` is what the user gave, and `trials` all that it holds. */
export function importTrials(path: string, trials: readonly Trial[], to: Destination): ImportedCell[] {
  const cells = [...groupBy(trials, ({ agent }) => agent.key).values()];
  return cells.map((own, index) => importCell(path, own, { ...to, cell: to.cell + index }));
}
