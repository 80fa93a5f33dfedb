import type { Episode } from '../records/episode.js';
import type { Summary } from '../records/summary.js';
import type { Run } from '../store/runs.js';

/**
 * Every figure of a run, from its plan and its episodes alone. `episodes` is read once, in any order, and
 * none is kept. A planned episode that is absent counts as `not_run`.
 */
export function summarize(_run: Run, _episodes: Iterable<Episode>): Summary {
  throw new Error('not built yet');
}
