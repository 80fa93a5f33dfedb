import { UsageError } from '../util/errors.js';
import { findName } from '../util/text.js';
import type { CellSpec } from '../records/manifest.js';
import type { Summary } from '../records/summary.js';
import { listed } from '../util/format.js';

/** The task, trial or harness of a run that a flag names. */
export function chooseName(what: string, given: unknown, choices: readonly string[]): string {
  const found = findName(String(given), choices);
  if (found !== undefined) return found;
  throw new UsageError(
    `This run has no ${what} "${String(given)}". Choose from: ${listed([...new Set(choices)])}.`,
  );
}

/** The names that `wanted` means, or all `choices` when it is empty. `what` is "harness" or "model". */
export function pickNames(wanted: readonly string[], choices: readonly string[], what: string): string[] {
  const valid = [...new Set(choices)];
  if (wanted.length === 0) return valid;
  return wanted.map((name) => {
    const found = findName(name, valid);
    if (found !== undefined) return found;
    throw new UsageError(`There is no ${what} "${name}" here. Valid choices: ${valid.join(', ')}.`);
  });
}

/** The indexes of the cells with one of these harnesses and one of these models. */
export function pickCells(cells: readonly CellSpec[], harnesses: string[], models: string[]): number[] {
  const named = pickNames(
    harnesses,
    cells.map(({ harness }) => harness),
    'harness',
  );
  const withName = [...cells.entries()].filter(([, { harness }]) => named.includes(harness));
  const used = pickNames(
    models,
    withName.map(([, { model }]) => model),
    'model',
  );
  return withName.flatMap(([index, { model }]) => (used.includes(model) ? [index] : []));
}

/** The summary with only these cells, and only what is said of them or of the whole run. */
export function narrowSummary(summary: Summary, indexes: readonly number[]): Summary {
  const cells = indexes.map((index) => summary.cells[index]!);
  const isKept = ({ harness, model }: { harness: string | null; model?: string | null }): boolean =>
    cells.some((cell) => (harness ?? cell.harness) === cell.harness && (model ?? cell.model) === cell.model);
  const comparisons = summary.comparisons
    .map((pair) => ({ ...pair, aCell: indexes.indexOf(pair.aCell), bCell: indexes.indexOf(pair.bCell) }))
    .filter(({ aCell, bCell }) => aCell >= 0 && bCell >= 0);
  return {
    ...summary,
    cells,
    comparisons,
    gates: summary.gates.filter(isKept),
    findings: summary.findings.filter(isKept),
    exposure: summary.exposure.filter(isKept),
  };
}
