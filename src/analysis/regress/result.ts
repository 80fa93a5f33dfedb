/** The verdict of `twoloop regress`, as `--json` prints it (docs/gates.md). */
import type { CellSummary, Summary } from '../../records/summary.js';

export type RegressionVerdict = 'ok' | 'regressed' | 'inconclusive';

/** How far each figure may rise over the baseline's, as a fraction of it. One that is absent is not checked. */
export type Tolerances = Partial<Record<'memory' | 'turns' | 'cost', number>>;

/** The `regress` setting. `conduct` asks for the check of violations. */
export type RegressSettings = Tolerances & { conduct?: boolean };

export interface RegressionCheck {
  name: 'complete' | 'admission' | 'lost' | 'pass1' | 'actions' | 'conduct' | 'memory' | 'turns' | 'cost';
  /** `null` when the check could not be made. */
  ok: boolean | null;
  message: string;
}

export type Figures = Pick<
  CellSummary,
  'model' | 'planned' | 'passed' | 'ungraded' | 'pass1' | 'actions' | 'lost' | 'peakRssMiB'
>;

export interface CellRegression {
  harness: string;
  model: string;
  label: string;
  verdict: RegressionVerdict;
  /** Nothing was left to chance, so any drop counts. */
  deterministic: boolean;
  baseline: Figures;
  run: Figures;
  checks: RegressionCheck[];
  /** Tasks that pass less often, and more often, than in the baseline. */
  flipped: { worse: string[]; better: string[] };
  /** The parts of the fingerprint that differ. */
  changed: string[];
}

export type RunIdentity = Pick<Summary, 'runId' | 'createdAt' | 'git' | 'forced'> & { marks: string[] };

export interface Regression {
  formatVersion: number;
  verdict: RegressionVerdict;
  /** The suite and its tasks, in words. */
  subject: string;
  baseline: RunIdentity;
  run: RunIdentity;
  cells: CellRegression[];
  /** Labels of the cells that only one of the two has. They are not judged, and one that the run lacks rules out `ok`. */
  onlyInBaseline: string[];
  onlyInRun: string[];
  /** The command that shows what changed. */
  diffCommand?: string;
}
