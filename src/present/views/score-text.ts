/** A score that has unknown rewards in it is written as a bound, so that no one takes them for failures. */
import { highestPass1 } from '../../analysis/tally.js';
import type { CellSummary } from '../../records/summary.js';
import { percent, rate } from '../../util/format.js';

export const atLeast = ({ ungraded }: Pick<CellSummary, 'ungraded'>, figure: string): string =>
  ungraded ? `≥${figure}` : figure;

export const passRate = (cell: Pick<CellSummary, 'pass1' | 'ungraded'>): string =>
  atLeast(cell, rate(cell.pass1));

/** `50%`, or `50% to 91.7%`. */
export const passShare = (cell: CellSummary): string =>
  cell.ungraded ? `${percent(cell.pass1)} to ${percent(highestPass1(cell))}` : percent(cell.pass1);

/** `6`, or `6 to 11`. */
export const passCount = ({ passed, ungraded }: CellSummary): string =>
  ungraded ? `${passed} to ${passed + ungraded}` : String(passed);
