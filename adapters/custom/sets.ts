/** The named sets of a user's suite, from each task's `split`. */
import { listed } from '../../src/util/format.js';
import { CONTROL_TASKS, setsBySplit } from '../common/sets.js';
import type { TaskEntry } from './task-files.js';

/** Tasks that need a write go first, then those that need no grader, then those of a family not yet in it. */
function controlSet(candidates: readonly TaskEntry[], writeTools: readonly string[]): TaskEntry[] {
  const chosen: TaskEntry[] = [];
  const merit = ({ task, assertions }: TaskEntry): number =>
    4 * Number(task.expected.some(({ name }) => writeTools.includes(name))) +
    2 * Number(assertions.length === 0) +
    Number(task.family === null || chosen.every((one) => one.task.family !== task.family));
  while (chosen.length < Math.min(CONTROL_TASKS, candidates.length)) {
    const left = candidates.filter((entry) => !chosen.includes(entry));
    chosen.push(left.reduce((best, entry) => (merit(entry) > merit(best) ? entry : best)));
  }
  return candidates.filter((entry) => chosen.includes(entry));
}

export function setsOf(entries: readonly TaskEntry[], writeTools: readonly string[]): Map<string, string[]> {
  const open = entries.filter(({ task }) => !task.heldout);
  const others = open.length > 0 ? open : entries;
  return setsBySplit(entries, (dev) => controlSet(dev.length > 0 ? dev : others, writeTools));
}

/** A mistyped `heldout` would otherwise pass for a set of the user's own. */
export function splitNotes(entries: readonly TaskEntry[]): string[] {
  const own = new Set(
    entries.map(({ split }) => split).filter((split) => !['dev3', 'dev', 'heldout'].includes(split)),
  );
  return own.size > 0
    ? [`These splits are sets of their own, neither in dev nor held out: ${listed([...own])}.`]
    : [];
}
