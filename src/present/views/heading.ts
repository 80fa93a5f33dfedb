/** What was run, and all that a reader must know before trusting its figures. Every view shows it. */
import { counted } from '../../util/text.js';
import type { Summary } from '../../records/summary.js';

export function titleOf({ kind, suite, set, tasks, trials, cells }: Summary): string {
  if (kind === 'audit') return `Audit of ${counted(cells.length, 'result file')}: ${suite}`;
  const size = `${counted(tasks.length, 'task')} × ${counted(trials, 'trial')}`;
  return `${kind === 'gate' ? 'Gate on suite' : 'Suite'} ${suite}, ${set === null ? size : `${set} (${size})`}`;
}

function partiesOf({ kind, cells, user }: Summary): string[] {
  if (kind === 'audit') {
    return cells.map(({ label, model, file, planned, trials }) => {
      const size = `${counted(planned / trials, 'task')} × ${counted(trials, 'trial')}`;
      const builtIn = cells.some((cell) => cell.label === label && cell.builtInModel) ? ' (built in)' : '';
      return `${label}: model ${model}${builtIn}, user ${file?.userModel ?? 'unknown'}, ${size}.`;
    });
  }
  const models = [...new Set(cells.map((cell) => `${cell.model}${cell.builtInModel ? ' (built in)' : ''}`))];
  const player = `${user.model ?? 'unknown'}${user.builtIn ? ' (built in)' : ''}`;
  return [`${models.length > 1 ? 'Models' : 'Model'}: ${models.join(', ')}. User: ${player}.`];
}

function exposureOf({ exposure }: Summary): string[] {
  const held = exposure.filter(({ heldout }) => heldout > 0);
  const seen = held.map(({ harness, heldout, seenBefore }) => `${harness} ${seenBefore} of ${heldout}`);
  return held.length === 0 ? [] : [`Held-out tasks seen before this run: ${seen.join(', ')}.`];
}

/** Each reason why these figures are not a plain, whole run of a real model. */
export function marksOf(summary: Summary): string[] {
  const { cells, user, forced, replayOf, shard, pinned, complete } = summary;
  const marks = [
    cells.some(({ builtInModel }) => builtInModel) &&
      'A built-in model is simulated: its figures measure the loop, and are not those of a real model.',
    user.builtIn && "Scores with the scripted user are not comparable with a leaderboard's.",
    forced !== null && `FORCED past the admission gate: ${forced}`,
    !complete &&
      'INCOMPLETE: some episodes did not finish. They count as failures, and their cells get no verdict.',
    replayOf !== null && `Replay of run ${replayOf}: the model's answers come from its recording.`,
    shard !== null &&
      `Shard ${shard.index} of ${shard.count}: part of a plan. Join the parts with twoloop merge.`,
    pinned === false && 'The task data is not the pinned version, so scores may differ from published ones.',
  ];
  return [...marks.filter((mark) => mark !== false), ...exposureOf(summary)];
}

export function headingOf(summary: Summary): string[] {
  return [...partiesOf(summary), ...marksOf(summary), ...summary.notes];
}
