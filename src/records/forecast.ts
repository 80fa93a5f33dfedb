/** What `twoloop plan --json` prints. */

/** One way to run the comparison. */
export interface Outlook {
  plannedTasks: number;
  /** How many of them are run: with a stopping rule, on average. */
  tasks: number;
  episodes: number;
  /** Of the agents, the user and the grader. `null` without a price. */
  costUsd: number | null;
  minutes: number;
  /** Of the right verdict. */
  chance: number;
}

/** `earlier`: from runs in the results folder. `typical`: a stand-in, for want of them. */
type Basis = 'earlier' | 'typical';

export interface Assumptions {
  /** Of the pair that needs most tasks. `tasks` is how many of earlier runs these two shares rest on. */
  pair: { a: string; b: string; disagreement: number; luck: number; tasks: number };
  /** One episode of each cell. `episodes` is how many earlier ones it is the mean of. */
  cells: { label: string; costUsd: number | null; seconds: number; episodes: number; basis: Basis }[];
  trials: number;
  concurrency: number;
}

/** Its own figures are those of a run of fixed size that is just large enough. */
export interface Forecast extends Outlook {
  formatVersion: number;
  suite: string;
  builtInModel: boolean;
  detect: number;
  margin: number | null;
  /** The same with `--until-decided`. */
  untilDecided: Outlook;
  /** With `--margin`: that plan again, if the loops are equal. */
  ifEqual: Outlook | null;
  /** The run that the flags describe. */
  selected: Outlook & { set: string; untilDecided: boolean };
  /** Whether `--max-cost` is less than `selected` should cost; `null` when either is unknown. */
  overBudget: boolean | null;
  assumptions: Assumptions;
}
