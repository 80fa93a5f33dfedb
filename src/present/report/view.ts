/** What the report shows of an episode and of a run, as plain data. The page and the terminal both draw from it. */
import type { Departure } from '../../analysis/departure.js';
import type { TextMessage } from '../../model/recorded-text.js';
import type { Caller, Changes, Rejection } from '../../records/episode.js';
import type { Task } from '../../records/task.js';
import type { Party } from '../../records/transcript.js';
import type { Anchor } from '../../records/anchor.js';
import type { Change, Parting } from '../diff/parting.js';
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
  /** Counts the agent's calls from 0; `null` for any other. */
  number: number | null;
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
  /** How many turns the transcript had when it was asked. */
  turn: number;
  /** From 1. */
  number: number;
  question: string;
  options: { text: string; probability: number | null }[];
  chosen: number;
  method: string;
  /** Set on the decision at which an expected action was lost. */
  fault: string | null;
  /** The fault is this decision's own. Otherwise it was right, and the loop went wrong around it. */
  wrong: boolean;
}

export type Step = SayStep | CallStep | ChoiceStep;

/** A message that the caller's previous request did not have at this index. */
export interface MessageChange extends TextMessage {
  index: number;
  /** How many characters of the message that stood there go before `text`. */
  kept: number;
  /** In a page: the payload that holds `text`, which many episodes may share. */
  payload?: string;
}

export interface RequestView {
  kind: 'request';
  /** From 1. */
  number: number;
  caller: Caller;
  /** Index of the step that followed it. */
  before: number;
  /** The number of the caller's previous request. */
  previous: number | null;
  /** How many messages it has, counting its settings as the first. */
  length: number;
  /** `null` where the recording was full. */
  changes: MessageChange[] | null;
  answer: string | null;
  error: string | null;
  facts: string[];
}

export interface RejectionView extends Rejection {
  kind: 'rejection';
  /** From 1. */
  number: number;
  before: number;
}

export interface DepartureView {
  what: Departure['kind'] | 'none' | 'unknown';
  text: string;
  /** Index of the step that departs, or their count for what was left out. */
  step: number | null;
}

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
  /** `null` when the calls that would settle it are hidden, or the episode did not run to an end. */
  matched: boolean | null;
  /** Against the nearest call; empty when no spare call went to this tool. */
  differences: DifferenceView[];
  cause: string | null;
  /** The number of the decision at which it was lost. */
  decision: number | null;
  /** That decision if it was wrong, or else the wrong one that is the best lead. */
  mistake: number | null;
  /** The call that matched it, or else the nearest. */
  call: Anchor | null;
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
  /** False when it never started, or the run was stopped during it. */
  ran: boolean;
  facts: string[];
  /** Why it ended, the checks that did not pass, and the findings on this task. */
  notes: string[];
  actions: ActionView[];
  /** `null` when it is not known. */
  stateDiff: DifferenceView[] | null;
  /** In a task that is graded on its outcome alone, in place of actions, a database and a divergence. */
  workspace: { changes: Changes | null; testLog: string | null } | null;
  steps: Step[];
  departure: DepartureView;
  requests: RequestView[];
  rejections: RejectionView[];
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
  /** Episodes whose reward is unknown. */
  ungraded?: number;
  /** `null` when it has no rewards. */
  pass1: number | null;
  interval: [number, number] | null;
  floor: number | null;
  matched: number | null;
  expected: number;
  /** Of the episode with the highest peak. */
  memory: MemoryCurve;
  /** Its runs with the same model and suite, oldest first and ending with this one. */
  history: PastRun[];
}

/**
 * What an address says beside its task, as in `#task=7&trial=2&cell=1&turn=4`. `left`, `right` and `cell` are rows of
 * the table, from 0, and `cell` is the episode that an anchor is in. People keep such links, so their names must stay.
 */
export type Target = Anchor & Partial<Record<'trial' | 'left' | 'right' | 'cell', number>>;

export interface PageTask extends Pick<Task, 'id' | 'family' | 'heldout'> {
  /** For each filter of the grid that it passes, the episode that shows why. */
  fits: Record<string, Target>;
}

/** A cost is an episode's mean. Characters of prompt stand in where dollars are not known. */
export interface CostPlot {
  unit: 'dollars' | 'characters';
  points: {
    cell: number;
    label: string;
    cost: number;
    costInterval: [number, number] | null;
    pass1: number;
    passInterval: [number, number] | null;
  }[];
  /** The labels of the loops that have no point. */
  leftOut: string[];
}

export interface PageData {
  cells: PageCell[];
  costPlot?: CostPlot | null;
  /** The cells that a task opens with, left and right. */
  pair: number[];
  /** The same for a link that names a cell, by that cell. */
  pairs: number[][];
  tasks: PageTask[];
}

/** Laying out rows is most of the work of opening a large report, so the rest wait until they are asked for. */
export const GRID_ROWS = 100;

/**
 * The id of the element that holds a packed part of an episode. `task` is an index into the page's tasks. Requests
 * stand apart, so that a search need not unpack them.
 */
export const payloadId = (
  part: 'episode' | 'requests' | 'parting',
  cell: number,
  task: number,
  trial: number,
): string => `${part}-${cell}-${task}-${trial}`;

export function taskLink(task: string, { trial, ...target }: Target = {}): string {
  const given = Object.entries({ task, trial: trial || undefined, ...target }).filter(
    ([, value]) => value !== undefined,
  );
  return `#${new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)]))}`;
}

/** `cell` is -1 for none. */
export function episodeLink({
  task,
  trial,
  cell,
  turn,
  call,
  decision,
  request,
  rejection,
  at,
}: Place): string {
  return taskLink(task, {
    trial,
    cell: cell < 0 ? undefined : cell,
    turn,
    call,
    decision,
    request,
    rejection,
    at,
  });
}

/** Where two runs' requests first differ, in the order in which it happened. */
export function changesIn({ request, answer, messages }: Parting): Change[] {
  const when = ({ a, b }: Change): number => Math.min(a ?? Infinity, b ?? Infinity);
  return [request, answer, messages].filter((change) => change !== null).sort((x, y) => when(x) - when(y));
}

export function anchorOf(step: Step | RequestView | RejectionView): Anchor {
  if (step.kind === 'choice') return { decision: step.number };
  if (step.kind === 'request' || step.kind === 'rejection') return { [step.kind]: step.number };
  return step.kind === 'call' && step.number !== null ? { call: step.number } : { turn: step.turn };
}
