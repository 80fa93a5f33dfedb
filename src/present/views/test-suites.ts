/** A run's episodes, and a regression's checks, as test results. */
import { type CellSummary, type EpisodeSummary, sameCell, type Summary } from '../../records/summary.js';
import type { Regression, RegressionCheck } from '../../analysis/regress/result.js';
import { fraction } from '../../util/format.js';
import { gateItem } from './gate-text.js';
import { titleOf } from '../../analysis/marks.js';
import { textOf } from '../document.js';
import { headingOf } from './heading.js';
import { missText } from './misses.js';
import { regressionHeading } from './regression-text.js';
import { renderJunit, type TestCase, type TestSuite } from '../render/junit.js';

const notes = (lines: readonly string[]): TestSuite['properties'] =>
  lines.map((line, index) => [`note.${index + 1}`, line]);

/** A lost episode is an error and never skipped: it stays in the denominator. */
function episodeCase(episode: EpisodeSummary): TestCase {
  const { task, trial, passed, lost, ending, reward, detail, stderr, missed = [] } = episode;
  const name = `task ${task}, trial ${trial}`;
  if (passed) return { name };
  const message = `${ending}, reward ${reward ?? 'unknown'}, ${fraction(episode)} actions`;
  const text = [detail, ...missed.map(missText), stderr].filter(Boolean).join('\n');
  return { name, problem: { kind: lost ? 'error' : 'failure', message, text } };
}

function cellSuite(cell: CellSummary, summary: Summary): TestSuite {
  const gates = summary.gates.filter(sameCell(cell));
  const marks = [
    cell.builtInModel && 'built-in model',
    summary.forced !== null && 'forced',
    summary.reuseOf !== null && 'reused answers',
    cell.replaced && 'replaced attempts',
  ].filter(Boolean);
  return {
    // Most readers of JUnit hide properties, so the marks that change a score's meaning are in the name too.
    name: `${cell.harness} (${[cell.model, ...marks].join(', ')})`,
    properties: [
      ['runId', summary.runId],
      ['pass1', String(cell.pass1)],
      ['actions', fraction(cell.actions)],
      ['refusedRequests', String(cell.refusedRequests ?? 'unknown')],
      ...notes([...headingOf(summary).map(textOf), ...gates.map((gate) => gateItem(gate, summary).text)]),
    ],
    cases: cell.episodes.map(episodeCase),
  };
}

export function summaryJunit(summary: Summary): string {
  return renderJunit(
    titleOf(summary),
    summary.cells.map((cell) => cellSuite(cell, summary)),
  );
}

function checkCase({ name, ok, message }: RegressionCheck): TestCase {
  return ok
    ? { name }
    : { name, problem: { kind: ok === null ? 'error' : 'failure', message, text: message } };
}

export function regressionJunit(regression: Regression): string {
  const properties = notes(regressionHeading(regression));
  const judged = regression.cells.map(({ harness, model, checks }) => ({
    name: `${harness} (${model}${regression.run.forced === null ? '' : ', forced'})`,
    properties,
    cases: checks.map(checkCase),
  }));
  const absent = regression.onlyInBaseline.map((name): TestSuite => {
    const problem = { kind: 'error', message: 'In the baseline, but not in the run' } as const;
    return { name, properties, cases: [{ name: 'present', problem }] };
  });
  return renderJunit(`Regression check: ${regression.subject}`, [...judged, ...absent]);
}
