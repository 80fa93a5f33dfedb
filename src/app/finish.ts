/** The last steps of every command that makes a run. */
import { join } from 'node:path';
import { summarize } from '../analysis/summarize.js';
import { InconclusiveError } from '../util/errors.js';
import type { Summary } from '../records/summary.js';
import { writeReport } from '../present/report/write.js';
import { writeAtomic } from '../store/files.js';
import { episodesOf, type Run } from '../store/runs.js';

export interface Finished {
  summary: Summary;
  /** The report's path; `null` when it could not be written. */
  report: string | null;
  /** Why the summary or the report is not on disk. */
  unsaved: string | null;
}

/** Computes the summary and stores it beside the report. On a full disk the summary still comes back. */
export async function finishRun(run: Run): Promise<Finished> {
  const summary = summarize(run, episodesOf(run));
  try {
    writeAtomic(join(run.dir, 'summary.json'), `${JSON.stringify(summary, null, 2)}\n`);
    return { summary, report: await writeReport(run, summary), unsaved: null };
  } catch (error) {
    if (!(error instanceof InconclusiveError)) throw error;
    return { summary, report: null, unsaved: error.message };
  }
}
