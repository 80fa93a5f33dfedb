/** A cell and its counterpart in the baseline, task by task. */
import type { CellSummary, EpisodeSummary } from '../../records/summary.js';

export interface TaskEpisodes {
  task: string;
  before: EpisodeSummary[];
  after: EpisodeSummary[];
  /** Those of the run's second look. */
  again: EpisodeSummary[];
}

export interface MatchedCell {
  before: CellSummary;
  after: CellSummary;
  tasks: TaskEpisodes[];
  /** Nothing was left to chance, so any drop counts. */
  deterministic: boolean;
}
