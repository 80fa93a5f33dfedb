/** What the report shows of an episode and of a run, as plain data. The page and the terminal both draw from it. */
import type { Party } from '../../records/transcript.js';
import type { Place } from '../document.js';

/** A violation, or a claim of `twoloop review`, at the step that it is about. */
export interface Remark {
  /** A violation's code, or the kind of claim with the model that made it. */
  label: string;
  text: string;
  turn: number;
}

interface TurnStep {
  /** Index into the transcript. */
  turn: number;
  remarks: Remark[];
}

export interface SayStep extends TurnStep {
  kind: 'say';
  by: Party;
  text: string;
  /** `aside`: sent along with calls, so the other party never saw it. */
  note: 'given' | 'aside' | null;
  repeat: boolean;
}

export interface CallStep extends TurnStep {
  kind: 'call';
  by: Party;
  name: string;
  /** JSON text. */
  arguments: string;
  /** Equal exactly for equal calls by the same party. */
  key: string;
  result: string | null;
  error: boolean;
  mark: 'matched' | 'unexpected' | 'given' | null;
  repeat: boolean;
  /** What our environment answered, where that differs from the recorded result. */
  replayed: string | null;
}

export interface ChoiceStep {
  kind: 'choice';
  /** From 1. */
  number: number;
  question: string;
  options: { text: string; probability: number | null }[];
  chosen: number;
  method: string;
  /** Set on the decision at which an expected action was lost. */
  fault: string | null;
}

export type Step = SayStep | CallStep | ChoiceStep;

/** Values are JSON text; `null` stands for an absent one. */
export interface DifferenceView {
  path: string;
  expected: string | null;
  actual: string | null;
}

export interface ActionView {
  name: string;
  arguments: string;
  by: Party;
  /** `null` when the calls that would settle it are hidden. */
  matched: boolean | null;
  /** Against the nearest call; empty when no spare call went to this tool. */
  differences: DifferenceView[];
  cause: string | null;
  /** The number of the decision at which it went wrong. */
  decision: number | null;
}

export type EpisodeStatus = 'passed' | 'failed' | 'lost' | 'ungraded';

/** `[seconds since the start, MiB]`. */
export type MemoryCurve = [number, number][];

export interface PageEpisode {
  label: string;
  model: string;
  trial: number;
  scenario: string;
  outcome: EpisodeStatus;
  facts: string[];
  /** Why it ended, the checks that did not pass, and the findings on this task. */
  notes: string[];
  actions: ActionView[];
  /** `null` when it is not known. */
  stateDiff: DifferenceView[] | null;
  steps: Step[];
  memory: MemoryCurve;
  output: { stream: string; text: string }[];
}

export interface PastRun {
  when: string;
  tasks: string;
  matched: number | null;
  expected: number;
  peakRssMiB: number | null;
  dirty: boolean;
  marks: string;
}

export interface PageCell {
  label: string;
  trials: number;
  complete: boolean;
  pass1: number;
  interval: [number, number] | null;
  floor: number | null;
  matched: number | null;
  expected: number;
  /** Of the episode with the highest peak. */
  memory: MemoryCurve;
  /** Its runs with the same model and suite, oldest first and ending with this one. */
  history: PastRun[];
}

export interface PageData {
  cells: PageCell[];
  /** The cells that a task opens with, left and right. */
  pair: number[];
  tasks: { id: string; family: string | null; heldout: boolean }[];
}

/** Laying out rows is most of the work of opening a large report, so the rest wait until they are asked for. */
export const GRID_ROWS = 100;

/** The id of the element that holds an episode's packed view. `task` is an index into the run's tasks. */
export const payloadId = (cell: number, task: number, trial: number): string => `e-${cell}-${task}-${trial}`;

/** A link to a task, with the trial and the two cells where they are not the usual ones. */
export function taskLink(
  task: string,
  more: Partial<Record<'trial' | 'left' | 'right' | 'cell' | 'turn', number>> = {},
): string {
  const extra = Object.entries(more).map(([key, value]): [string, string] => [key, String(value)]);
  return `#${new URLSearchParams([['task', task], ...extra])}`;
}

/** A link that shows one cell's episode: in its usual place, or else on the right. `cell` is -1 for none. */
export function episodeLink({ cell, task, trial, turn }: Place, pair: readonly number[]): string {
  return taskLink(task, {
    ...(trial > 0 && { trial }),
    ...(cell >= 0 && !pair.includes(cell) && { right: cell }),
    ...(turn !== undefined && { cell, turn }),
  });
}
