/** The one command to run after a run. */
import { relative } from 'node:path';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import type { Summary } from '../../records/summary.js';
import type { Place } from '../document.js';
import { shellWord } from './advice.js';
import type { KeyPoint } from './key-points.js';

export interface Invocation {
  /** What followed the command's name. Absent when its settings came from an earlier run. */
  flags?: readonly string[];
  /** Advice follows the answer, with the cause of an incomplete run and the way to finish it. */
  isAdvised?: boolean;
  /** Its tasks are its baseline's, and another command would neither judge nor record them. */
  isNightly?: boolean;
}

/** The run is named by its folder, which means the same whatever is run next and whatever `--out` is. */
export function reportCommand({ runDir }: Summary, ...flags: string[]): string {
  const path = relative('.', runDir);
  return ['twoloop report', ...[path.startsWith('..') ? runDir : path, ...flags].map(shellWord)].join(' ');
}

function transcriptCommand(summary: Summary, { cell, task, trial }: Place): string {
  const { harness, trials } = summary.cells[cell]!;
  const only = trials > 1 ? ['--trial', String(trial)] : [];
  return reportCommand(summary, '--task', task, ...only, '--harness', harness);
}

/** A harness's command, an address or JSON may hold a secret, so flags are repeated only when all are plain words. */
function again(command: string, { flags }: Invocation, tasks?: string): string {
  const added = tasks === undefined ? [] : ['--tasks', tasks];
  if (!flags?.every((flag) => /^(--[\w-]+=)?[\w.:,/-]+$/.test(flag) && !flag.includes('://')))
    return `${['twoloop', command, ...added].join(' ')}, with this run's other flags`;
  const isTasks = (at: number): boolean => /^--tasks(=|$)/.test(flags[at]!) || flags[at - 1] === '--tasks';
  return ['twoloop', command, ...flags.filter((_, at) => !tasks || !isTasks(at)), ...added].join(' ');
}

function firstFailure({ cells }: Summary): Place | undefined {
  return cells.flatMap(({ role, episodes }, cell) => {
    const failed = episodes.find(({ passed, ending }) => !passed && ending !== 'not_run');
    return failed && role !== 'baseline' ? { cell, task: failed.task, trial: failed.trial } : [];
  })[0];
}

/** `first` is the weightiest point shown. `null` when there is nothing to add. */
export function nextCommand(summary: Summary, first: KeyPoint | undefined, how: Invocation): string | null {
  const { kind, set, tasks, cells, comparisons, gates, complete, shard } = summary;
  if (!complete && how.isAdvised) return null;
  const place = first?.place ?? firstFailure(summary);
  const look = place ? transcriptCommand(summary, place) : null;
  const isInTrouble = first?.isFault || gates.some(({ admitted }) => !admitted);
  if (how.isNightly || kind === 'audit' || shard !== null || (isInTrouble && look)) return look;
  if (kind === 'gate') return isInTrouble ? null : again('compare', how, 'dev');
  if (tasks.length < MIN_TASKS && set !== 'dev' && set !== 'full') return again('compare', how, 'dev');
  const pairs = comparisons.filter(({ bCell }) => cells[bCell]!.role !== 'baseline');
  const isOpen = pairs.length > 0 && pairs.every(({ verdict }) => verdict === 'undecided');
  return isOpen && !first?.place ? again('plan', how) : look;
}
