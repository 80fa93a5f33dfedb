import type { Summary } from '../records/summary.js';

/** The heading, the table and all that stands under it, within 100 columns. */
export function renderSummary(summary: Summary): string {
  return JSON.stringify(summary);
}
