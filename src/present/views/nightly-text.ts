/** How a nightly job went, as documents and as test results. */
import type { Regression } from '../../analysis/regress/result.js';
import type { Summary } from '../../records/summary.js';
import { EXIT } from '../../util/errors.js';
import type { Document } from '../document.js';
import { renderJunit, type TestCase } from '../render/junit.js';
import { renderTerminal } from '../render/terminal.js';
import { regressionDocument } from './regression-text.js';
import { summaryDocument } from './summary-text.js';
import { regressionJunit } from './test-suites.js';

/** It has one of `regression`, `recorded` and `problem`. */
export interface Night {
  status: number;
  /** Of tonight's run, or of the gate that stopped it. */
  summary?: Summary;
  regression?: Regression;
  /** Where the run was stored as the new baseline. */
  recorded?: string;
  /** Why the run was not judged. */
  problem?: string;
}

/** The verdict comes first. */
export function nightDocuments({ status, summary, regression, recorded, problem }: Night): Document[] {
  const title = recorded ? 'Baseline recorded' : status === EXIT.refused ? 'REFUSED' : 'No verdict';
  const verdict = regression
    ? regressionDocument(regression)
    : { title, blocks: [{ lines: [problem ?? `Commit ${recorded}.`] }] };
  return summary ? [verdict, summaryDocument(summary)] : [verdict];
}

export function nightJunit({ status, summary, regression, problem: message }: Night): string {
  if (regression) return regressionJunit(regression);
  const kind = status === EXIT.refused ? 'failure' : 'error';
  const text = summary && renderTerminal(summaryDocument(summary));
  const only: TestCase =
    message === undefined ? { name: 'baseline recorded' } : { name: 'run', problem: { kind, message, text } };
  return renderJunit('Nightly', [{ name: 'nightly', properties: [], cases: [only] }]);
}
