/** What `twoloop tasks --json` prints. */

export interface TaskProblem {
  task: string;
  code:
    | 'action_fails'
    | 'cannot_be_said'
    | 'unknown_tool'
    | 'bad_arguments'
    | 'unstable_state'
    | 'unmarked_write'
    | 'unseen_write'
    | 'tools_break'
    | 'unsupported'
    | 'passes_idle'
    | 'solution_fails'
    | 'no_reward';
  /** It quotes the task. */
  message: string;
  /** In a user's own suite: the file, and the line or the keys. */
  place?: string;
}

export interface SetSurvey {
  name: string;
  tasks: number;
  ids: string[];
  /** Both are `null` where only the outcome is graded. */
  expectedActions: number | null;
  writes: number | null;
  /** Expected actions that fail when played in order; `null` when the tasks were too many to play. */
  failingActions: number | null;
  /** How many tasks doing nothing passes, and for how many that cannot be worked out. */
  floor: { passed: number; unknown: number };
  heldout: number;
  /** Per harness, how many of the held-out tasks it has been run on. */
  exposure: Record<string, number>;
  families: Record<string, number>;
  notes: string[];
}

export interface SuiteSurvey {
  suite: string;
  dataHash: string;
  pinned: boolean | null;
  sets: SetSurvey[];
  problems: TaskProblem[];
  /** The tasks that doing nothing passes. */
  passIdle: string[];
  /** The files that `--export` wrote. */
  exported: string[] | null;
}
