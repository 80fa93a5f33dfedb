/** What was run, and all that a reader must know before trusting its figures. */
import type { Summary } from '../records/summary.js';
import { counted } from '../util/text.js';

/** A `grave` mark means that the figures cannot be taken at face value at all. */
export interface Mark {
  text: string;
  severity: 'caution' | 'grave';
}

export function titleOf({ kind, suite, set, tasks, trials, cells }: Summary): string {
  if (kind === 'audit') return `Audit of ${counted(cells.length, 'result file')}: ${suite}`;
  const size = `${counted(tasks.length, 'task')} × ${counted(trials, 'trial')}`;
  return `${kind === 'gate' ? 'Gate on suite' : 'Suite'} ${suite}, ${set === null ? size : `${set} (${size})`}`;
}

const caution = (text: string): Mark => ({ text, severity: 'caution' });
const grave = (text: string): Mark => ({ text, severity: 'grave' });

/** Each reason why these figures are not a plain, whole run of a real model. */
export function marksOf({
  cells,
  user,
  forced,
  replayOf,
  shard,
  pinned,
  complete,
  exposure,
}: Summary): Mark[] {
  const held = exposure.filter(({ heldout }) => heldout > 0);
  const seen = held.map(({ harness, heldout, seenBefore }) => `${harness} ${seenBefore} of ${heldout}`);
  return [
    cells.some(({ builtInModel }) => builtInModel) &&
      caution(
        'A built-in model is simulated: its figures measure the loop, and are not those of a real model.',
      ),
    user.builtIn && caution("Scores with the scripted user are not comparable with a leaderboard's."),
    forced !== null && grave(`FORCED past the admission gate: ${forced}`),
    !complete &&
      grave(
        'INCOMPLETE: some episodes did not finish. They count as failures, and their cells get no verdict.',
      ),
    replayOf !== null && caution(`Replay of run ${replayOf}: the model's answers come from its recording.`),
    shard !== null &&
      caution(`Shard ${shard.index} of ${shard.count}: part of a plan. Join the parts with twoloop merge.`),
    pinned === false &&
      caution('The task data is not the pinned version, so scores may differ from published ones.'),
    seen.length > 0 && caution(`Held-out tasks seen before this run: ${seen.join(', ')}.`),
  ].filter((mark) => mark !== false);
}
