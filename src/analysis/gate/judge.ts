/** Admits or refuses each candidate, or says what the gate must still see of it (docs/gates.md). */
import type { GateRules, Manifest } from '../../records/manifest.js';
import type { CellSummary, EpisodeSummary, GateCheck, GateResult } from '../../records/summary.js';
import { groupBy } from '../../util/group.js';
import { referenceFor } from '../cell.js';
import type { Digest } from '../digest.js';
import { actionsOf } from '../tally.js';
import { checksOf, MODEL_CHECKS } from './checks.js';
import { evidenceOf, isEarned, passesCheck } from './evidence.js';

/** What a sequential gate may cost a candidate beyond its control set, however large that is. */
const MAX_FURTHER_EPISODES = 12;

export interface CellResults {
  /** The figures of all its episodes, and of those on the control set. */
  cell: CellSummary;
  control: CellSummary;
  digests: readonly Digest[];
}

type GateStatus = Pick<GateResult, 'checks' | 'pending'>;

/** The episodes of the control set, and of a second look. One that earned its pass has missed no action. */
function attemptsOf(digests: readonly Digest[]): EpisodeSummary[] {
  return digests
    .filter(({ summary }) => summary.drawn?.reason !== 'writes')
    .map((one) => (isEarned(one) ? { ...one.summary, matched: one.summary.expected } : one.summary));
}

/** The checks on the control set. Where no action is expected, its passes stand in, unless more can be drawn. */
function firstChecks(
  { cell, control, digests }: CellResults,
  reference: CellSummary | undefined,
  rules: GateRules,
  canDraw: boolean,
): GateCheck[] {
  const looked = digests.some(({ summary }) => summary.drawn?.reason === 'second_look');
  const actions = control.actions && actionsOf(looked ? bestAttempts(digests) : attemptsOf(digests));
  const checks = checksOf(cell, { ...control, actions }, reference, rules);
  return actions || canDraw ? checks : [passesCheck(digests), ...checks];
}

/** Each control task's better attempt: a miss that a second look does not repeat was bad luck. */
function bestAttempts(digests: readonly Digest[]): { task: string; matched: number; expected: number }[] {
  return [...groupBy(attemptsOf(digests), ({ task, drawn }) => drawn?.task ?? task)].map(([task, all]) => ({
    task,
    matched: Math.max(...all.flatMap(({ matched }) => matched ?? [])),
    expected: all[0]!.expected ?? 0,
  }));
}

/** `pool` is how many tasks there are to draw from; `null` for a run that can add no episode. */
function sequentially(
  results: CellResults,
  reference: CellSummary | undefined,
  rules: GateRules,
  pool: number | null,
): GateStatus {
  const { control, digests } = results;
  const best = bestAttempts(digests);
  const looked = digests.some(({ summary }) => summary.drawn?.reason === 'second_look');
  const first = firstChecks(results, reference, rules, Boolean(pool));
  const evidence = evidenceOf(digests);
  const settled = evidence.flatMap(({ check, needs }) => (check && needs === 0 ? [check] : []));
  const checks = [...first, ...settled.filter(({ name }) => first.every((one) => one.name !== name))];
  const failed = checks.filter(({ ok }) => !ok);
  const room = MAX_FURTHER_EPISODES - digests.filter(({ summary }) => summary.drawn).length;

  const isNearMiss = ({ name, value, limit }: GateCheck): boolean =>
    name === 'actions' && value !== null && value >= limit / 2;
  if (pool !== null && !looked && room > 0 && failed.length > 0 && failed.every(isNearMiss)) {
    const again = best.filter(({ matched, expected }) => matched < expected).map(({ task }) => task);
    return { checks, pending: { again: again.slice(0, room), draws: 0 } };
  }
  if (!pool || failed.length > 0) return { checks };
  const open = evidence.filter(({ needs }) => needs > 0);
  if (open.length > 0 && room > 0)
    return { checks, pending: { again: [], draws: Math.min(room, ...open.map(({ needs }) => needs)) } };
  const last = evidence.flatMap(({ check }) => (check && check.name !== 'passes' ? check : []));
  return { checks: [...first, ...(control.actions ? [] : [passesCheck(digests)]), ...last] };
}

const failedModelChecks = (checks: readonly GateCheck[]): string[] =>
  checks.flatMap(({ name, value, ok }) =>
    !ok && value !== null && MODEL_CHECKS.includes(name) ? [name] : [],
  );

/** One result per candidate. */
export function judgeGates(
  results: readonly CellResults[],
  { gate: rules, drawOrder }: Pick<Manifest, 'gate' | 'drawOrder'>,
): GateResult[] {
  if (rules === null) return [];
  const cells = results.map(({ cell }) => cell);
  const judge = (one: CellResults, reference?: CellSummary): GateStatus =>
    rules.policy === 'sequential'
      ? sequentially(one, reference, rules, drawOrder?.length ?? null)
      : { checks: firstChecks(one, reference, rules, false) };

  return results
    .filter(({ cell }) => cell.role === 'candidate')
    .map((candidate) => {
      const { harness, model } = candidate.cell;
      const reference = results.find(({ cell }) => cell === referenceFor(candidate.cell, cells));
      const { checks, pending } = judge(candidate, reference?.control);
      const complete = candidate.cell.complete && !pending;
      // The reference stops when the candidate does, so its sequential checks count even when they are undecided.
      const theirs = reference?.cell.complete
        ? [...judge(reference).checks, ...evidenceOf(reference.digests).flatMap(({ check }) => check ?? [])]
        : [];
      const shared = failedModelChecks(theirs);
      const modelSuspect = complete && failedModelChecks(checks).some((name) => shared.includes(name));
      const admitted = complete && checks.every(({ ok }) => ok);
      return {
        harness,
        model,
        admitted,
        complete,
        modelSuspect,
        checks,
        ...(candidate.cell.complete && pending && { pending }),
        ...(rules.policy === 'sequential' && !drawOrder && { firstStageOnly: true }),
      };
    });
}
