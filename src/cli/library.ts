/** The package's main export. */
export { type Summary, summarySchema } from '../records/summary.js';
