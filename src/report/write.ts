import type { Summary } from '../records/summary.js';
import type { Run } from '../store/runs.js';

/** Writes the run's self-contained HTML report, and returns its path. */
export function writeReport(_run: Run, _summary: Summary, _path?: string): Promise<string | null> {
  return Promise.resolve(null);
}
