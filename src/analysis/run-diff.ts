/** What changed between two runs, from their summaries. It gives no verdict: `regress` does. */
import type { CellSummary, EpisodeSummary, Summary } from '../records/summary.js';
import { groupBy } from '../util/group.js';
import { type Mark, marksOf } from './marks.js';
import { type Sender, senderOf } from './prompt.js';
import { counterpartOf, figuresOf, identityOf } from './regress/judge.js';
import type { Figures, RunIdentity } from './regress/result.js';
import { actionsOf, isJudged, NO_ACTIONS, totalOf } from './tally.js';

export interface TaskFigures {
  passed: number;
  trials: number;
  matched: number | null;
  expected: number | null;
}

export interface TaskChange {
  task: string;
  /** By the share of trials passed. `actions` is the same share, with another share of actions matched. */
  change: 'worse' | 'better' | 'actions';
  a: TaskFigures;
  b: TaskFigures;
  /** A trial that shows it in both runs, or else one in which the worse run fell short. */
  trial: number;
}

export interface CellDiff {
  label: string;
  /** Indexes into each run's cells. */
  aCell: number;
  bCell: number;
  a: Figures;
  b: Figures;
  /** The parts of the fingerprint that differ; `null` when a side has none, as an audited file does not. */
  fingerprint: { part: string; a: string | null; b: string | null }[] | null;
  /** What each run sent its model, and over how many episodes. */
  prompt: Record<'a' | 'b', Sender>;
  tasks: TaskChange[];
  notCompared: Record<'onlyInA' | 'onlyInB' | 'otherContent' | 'notJudged', string[]>;
}

export interface RunDiff {
  a: RunIdentity;
  b: RunIdentity;
  /** Those of both runs, and then each run's own. */
  marks: Mark[];
  /** What differs between the plans, and is in no fingerprint. */
  plan: { part: string; a: string; b: string }[];
  cells: CellDiff[];
  /** Labels of the cells that have no counterpart. */
  onlyInA: string[];
  onlyInB: string[];
}

/** As `regress` pairs them. One candidate left over on each side is taken for a loop that was renamed. */
function cellPairs(a: Summary, b: Summary): [CellSummary, CellSummary][] {
  const pairs = b.cells.flatMap((cell): [CellSummary, CellSummary][] => {
    const before = counterpartOf(cell, { baseline: a, run: b });
    return before ? [[before, cell]] : [];
  });
  const [inA = [], inB = []] = [a, b].map(({ cells }) =>
    cells.filter((cell) => cell.role === 'candidate' && !pairs.flat().includes(cell)),
  );
  return inA.length === 1 && inB.length === 1 ? [...pairs, [inA[0]!, inB[0]!]] : pairs;
}

function taskFigures(episodes: readonly EpisodeSummary[]): TaskFigures {
  return {
    passed: totalOf(episodes, ({ passed }) => passed),
    trials: episodes.length,
    ...(actionsOf(episodes) ?? NO_ACTIONS),
  };
}

function taskChange(task: string, before: EpisodeSummary[], after: EpisodeSummary[]): TaskChange[] {
  const [a, b] = [taskFigures(before), taskFigures(after)];
  const rise = b.passed * a.trials - a.passed * b.trials;
  const actionsMoved =
    a.matched !== null && b.matched !== null && a.matched * b.trials !== b.matched * a.trials;
  if (rise === 0 && !actionsMoved) return [];
  const shows = (was: EpisodeSummary, is: EpisodeSummary): boolean =>
    rise === 0 ? was.matched !== is.matched : (Number(is.passed) - Number(was.passed)) * rise > 0;
  const shown = after.find((is) => before.some((was) => was.trial === is.trial && shows(was, is)));
  const shortfall = [...(rise > 0 ? before : after), ...before].find((one) =>
    rise === 0 ? one.matched !== one.expected : !one.passed,
  );
  return [
    {
      task,
      change: rise < 0 ? 'worse' : rise > 0 ? 'better' : 'actions',
      a,
      b,
      trial: (shown ?? shortfall)?.trial ?? 0,
    },
  ];
}

function taskChanges(before: CellSummary, after: CellSummary): Pick<CellDiff, 'tasks' | 'notCompared'> {
  const byTask = ({ episodes }: CellSummary): Map<string, EpisodeSummary[]> =>
    groupBy(episodes, ({ task }) => task);
  const [inA, inB] = [byTask(before), byTask(after)];
  const onlyInA = [...inA.keys()].filter((task) => !inB.has(task));
  const notCompared: CellDiff['notCompared'] = { onlyInA, onlyInB: [], otherContent: [], notJudged: [] };
  const tasks: TaskChange[] = [];
  for (const [task, is] of inB) {
    const was = inA.get(task);
    if (!was) notCompared.onlyInB.push(task);
    else if (was[0]!.taskHash !== is[0]!.taskHash) notCompared.otherContent.push(task);
    else if (![...was, ...is].every(isJudged)) notCompared.notJudged.push(task);
    else tasks.push(...taskChange(task, was, is));
  }
  return { tasks, notCompared };
}

function fingerprintChanges(before: CellSummary, after: CellSummary): CellDiff['fingerprint'] {
  if (before.fingerprint === null || after.fingerprint === null) return null;
  const [a, b] = [before.fingerprintParts, after.fingerprintParts];
  return Object.keys({ ...a, ...b })
    .filter((part) => a[part] !== b[part])
    .map((part) => ({ part, a: a[part] ?? null, b: b[part] ?? null }));
}

function marksOfBoth(a: Mark[], b: Mark[]): Mark[] {
  const isIn = (marks: Mark[], { text }: Mark): boolean => marks.some((mark) => mark.text === text);
  const only = (ours: Mark[], theirs: Mark[], name: string): Mark[] =>
    ours.filter((mark) => !isIn(theirs, mark)).map((mark) => ({ ...mark, text: `In ${name}: ${mark.text}` }));
  return [...a.filter((mark) => isIn(b, mark)), ...only(a, b, 'A'), ...only(b, a, 'B')];
}

export function diffRuns(a: Summary, b: Summary): RunDiff {
  const pairs = cellPairs(a, b);
  const unpaired = ({ cells }: Summary, side: 0 | 1): string[] =>
    cells.filter((cell) => !pairs.some((pair) => pair[side] === cell)).map(({ label }) => label);
  const parts = { seed: 'seed', trials: 'trials', twoloopVersion: 'twoloop' } as const;
  return {
    a: identityOf(a),
    b: identityOf(b),
    marks: marksOfBoth(marksOf(a), marksOf(b)),
    plan: (Object.keys(parts) as (keyof typeof parts)[])
      .filter((key) => a[key] !== b[key])
      .map((key) => ({ part: parts[key], a: String(a[key]), b: String(b[key]) })),
    cells: pairs.map(([before, after]) => ({
      label: before.label === after.label ? after.label : `${before.label} → ${after.label}`,
      aCell: a.cells.indexOf(before),
      bCell: b.cells.indexOf(after),
      a: figuresOf(before),
      b: figuresOf(after),
      fingerprint: fingerprintChanges(before, after),
      prompt: { a: senderOf(before), b: senderOf(after) },
      ...taskChanges(before, after),
    })),
    onlyInA: unpaired(a, 0),
    onlyInB: unpaired(b, 1),
  };
}
