/** What was run, and all that a reader must know before trusting its figures. */
import { NO_USER } from '../records/manifest.js';
import type { CellSummary, Summary } from '../records/summary.js';
import { listed } from '../util/format.js';
import { counted } from '../util/text.js';
import { totalOf } from './tally.js';

/** A `grave` mark means that the figures cannot be taken at face value at all. */
export interface Mark {
  text: string;
  severity: 'caution' | 'grave';
}

export const sizeText = (tasks: number, trials: number): string =>
  `${counted(tasks, 'task')} × ${counted(trials, 'trial')}`;

/** Without those that a gate drew later. */
export const plannedTasks = ({ episodes, trials }: CellSummary): number =>
  totalOf(episodes, ({ drawn }) => !drawn) / trials;

export function titleOf({ kind, suite, set, tasks, trials, cells }: Summary): string {
  const size = sizeText(tasks.length, trials);
  if (kind === 'audit') {
    const isShared = cells.every(({ planned }) => planned === tasks.length * trials);
    return `Audit of ${counted(cells.length, 'agent')}: ${suite}${isShared ? ` (${size})` : ''}`;
  }
  if (cells.some(({ episodes }) => episodes.some(({ drawn }) => drawn)))
    return `Gate on suite ${suite}, ${set ?? 'its control set'} and what it drew (${counted(tasks.length, 'task')})`;
  return `${kind === 'gate' ? 'Gate on suite' : 'Suite'} ${suite}, ${set === null ? size : `${set} (${size})`}`;
}

const caution = (text: string): Mark => ({ text, severity: 'caution' });
const grave = (text: string): Mark => ({ text, severity: 'grave' });

const STOPS = {
  decided: 'as soon as it was decided',
  budget: 'undecided, when the budget was spent',
  exhausted: 'when no task was left',
};

function stopMark({ untilDecided, stopped, tasks }: Summary): Mark | false {
  if (untilDecided === null) return false;
  const how = stopped
    ? `Stopped ${STOPS[stopped.reason]}, after ${stopped.afterTasks}`
    : `Cut short at task ${tasks.length}`;
  const rest = tasks.length < untilDecided.plannedTasks ? 'Later tasks count nowhere, and the' : 'The';
  return caution(
    `${how} of ${counted(untilDecided.plannedTasks, 'task')} (--until-decided). ${rest} intervals allow for stopping early.`,
  );
}

function reuseMark({ reuseOf, cells }: Summary): Mark | false {
  if (reuseOf === null) return false;
  const whole = totalOf(cells, ({ reused }) => reused?.episodes ?? 0);
  const asking = cells.filter(
    ({ reused, requests }) => reused ?? Object.values(requests).some((n) => n !== 0),
  );
  const planned = totalOf(asking, (cell) => cell.planned);
  return caution(
    `Reuses run ${reuseOf}: ${whole} of ${counted(planned, 'episode')} that use a model came wholly from its recording. ` +
      'Requests and cost are only what was new. Reused answers cannot show that the provider has drifted.',
  );
}

/** A resume gives an episode a second try, which can flatter a loop that had a part in the first one's loss. */
function replacedMark({ cells }: Summary): Mark | false {
  const counts = cells.flatMap(({ label, replaced }) => (replaced ? `${label} ${replaced}` : []));
  const endings = new Set(cells.flatMap(({ episodes }) => episodes.flatMap(({ replaced = [] }) => replaced)));
  return (
    counts.length > 0 &&
    caution(
      `A resume replaced earlier attempts (${[...endings].join(', ')}), which no score counts: ${listed(counts)}.`,
    )
  );
}

function ungradedMark({ cells }: Summary): Mark | false {
  const counts = cells.flatMap(({ label, ungraded, planned }) =>
    ungraded ? `${label} ${ungraded} of ${planned}` : [],
  );
  return counts.length > 0 && caution(`Unknown rewards, which may be passes or failures: ${listed(counts)}.`);
}

function secondLookMark({ cells }: Summary): Mark | false {
  const counts = cells.flatMap(({ label, secondLook }) =>
    secondLook ? `${label} ${secondLook.length}` : [],
  );
  return (
    counts.length > 0 &&
    caution(`Episodes of a second look count in requests and cost, but in no score: ${listed(counts)}.`)
  );
}

/** Each reason why these figures are not a plain, whole run of a real model. */
export function marksOf(summary: Summary): Mark[] {
  const { cells, user, forced, replayOf, shard, pinned, exposure } = summary;
  const held = exposure.filter(({ seenBefore }) => seenBefore > 0);
  const seen = held.map(({ harness, heldout, seenBefore }) => `${harness} ${seenBefore} of ${heldout}`);
  return [
    cells.some(({ builtInModel }) => builtInModel) &&
      caution(
        'A built-in model is simulated: its figures measure the loop, and are not those of a real model.',
      ),
    user.builtIn &&
      user.model !== NO_USER &&
      caution("Scores with the scripted user are not comparable with a leaderboard's."),
    forced !== null && grave(`FORCED past the admission gate: ${forced}`),
    cells.some(({ complete }) => !complete) &&
      grave(
        'INCOMPLETE: some episodes did not finish. They count as failures, and their cells get no verdict.',
      ),
    ungradedMark(summary),
    replayOf !== null && caution(`Replay of run ${replayOf}: the model's answers come from its recording.`),
    ...cells.map(
      ({ label, share }) =>
        share !== undefined &&
        caution(`Episodes of ${label} can affect each other through ${listed(share)} (share).`),
    ),
    ...cells.map(
      ({ label, models }) =>
        models !== undefined &&
        caution(
          `${label} uses more than the run's model: also ${listed([...new Set(Object.values(models))])}.`,
        ),
    ),
    replacedMark(summary),
    secondLookMark(summary),
    reuseMark(summary),
    stopMark(summary),
    shard !== null &&
      caution(`Shard ${shard.index} of ${shard.count}: part of a plan. Join the parts with twoloop merge.`),
    pinned === false &&
      caution('The task data is not the pinned version, so scores may differ from published ones.'),
    exposure.length > 0 && caution(`Held-out tasks seen before this run: ${seen.join(', ') || 'none'}.`),
  ].filter((mark) => mark !== false);
}
