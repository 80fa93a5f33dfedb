/** The admission checks (docs/gates.md). A check that could not be measured does not pass. */
import type { GateRules } from '../records/manifest.js';
import type { CellSummary, GateCheck, GateResult } from '../records/summary.js';
import { referenceFor } from './cell.js';

/** Absorbs rounding, so that a figure exactly at its limit is at its limit. */
const SLACK = 1e-9;
/** The checks that a weak model fails in any loop. */
const OF_THE_MODEL = ['actions', 'pass1', 'unexpectedWrites', 'repeats'];

type Test = (value: number, limit: number) => boolean;
const atLeast: Test = (value, limit) => value >= limit - SLACK;
const atMost: Test = (value, limit) => value <= limit + SLACK;
const under: Test = (value, limit) => value < limit;

const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

function checksOf(cell: CellSummary, reference: CellSummary | undefined, rules: GateRules): GateCheck[] {
  // A reference that lost an episode has too few turns to measure against.
  const turnsRatio = reference?.lost === 0 ? ratio(cell.turns, reference.turns) : null;
  const checks: [name: string, value: number | null, test: Test, limit: number | undefined][] = [
    ['actions', ratio(cell.actions.matched, cell.actions.expected), atLeast, rules.minActions],
    ['peakRssMiB', cell.peakRssMiB, under, rules.maxRssMiB],
    ['lost', cell.lost, atMost, rules.maxLost],
    ['pass1', cell.pass1, atLeast, rules.minPass1],
    ['unexpectedWrites', cell.writes.unexpected, atMost, rules.maxUnexpectedWrites],
    ['repeats', cell.repeats, atMost, rules.maxRepeats],
    ['costUsd', cell.costUsd.agent, atMost, rules.maxCostUsd],
    ['turnsRatio', turnsRatio, atMost, rules.maxTurnsRatio],
  ];
  return checks.flatMap(([name, value, test, limit]) =>
    limit === undefined ? [] : [{ name, value, limit, ok: value !== null && test(value, limit) }],
  );
}

const failuresOfTheModel = (checks: readonly GateCheck[]): string[] =>
  checks.flatMap(({ name, value, ok }) =>
    !ok && value !== null && OF_THE_MODEL.includes(name) ? [name] : [],
  );

/** One result per candidate. */
export function judgeGates(cells: readonly CellSummary[], rules: GateRules): GateResult[] {
  return cells
    .filter(({ role }) => role === 'candidate')
    .map((cell) => {
      const { harness, model, complete } = cell;
      const reference = referenceFor(cell, cells);
      const checks = checksOf(cell, reference, rules);
      const shared = reference?.complete ? failuresOfTheModel(checksOf(reference, undefined, rules)) : [];
      const modelSuspect = complete && failuresOfTheModel(checks).some((name) => shared.includes(name));
      return {
        harness,
        model,
        admitted: complete && checks.every(({ ok }) => ok),
        complete,
        modelSuspect,
        checks,
      };
    });
}
