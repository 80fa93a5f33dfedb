/** Gives each simulation of a file its trial, whatever the file's numbering, and keeps tau2's own tally. */
import { counted } from '../../../src/util/text.js';
import type { Simulation } from './format.js';

interface Entry {
  /** tau2 leaves it out of its figures. */
  dropped: boolean;
  passed: boolean;
}

export class TrialBook {
  private readonly byTask = new Map<string, Map<number, Entry>>();
  private readonly seen = new Set<string>();
  private copies = 0;
  private reruns = 0;
  private renumbered = 0;
  /** The file's `num_trials`, or the most simulations that a task has, if that is more. */
  trials: number;

  constructor(private readonly declared: number | null) {
    this.trials = Math.max(declared ?? 1, 1);
  }

  get isEmpty(): boolean {
    return this.byTask.size === 0;
  }

  /** `null` for a simulation that is not an episode of its own. A trial that is given again replaces the earlier. */
  place(simulation: Simulation): number | null {
    const { id, task_id: task, trial, start_time: start, termination_reason: reason } = simulation;
    const reward = simulation.reward_info?.reward ?? 0;
    const entry = { dropped: reason === 'infrastructure_error', passed: Math.abs(reward - 1) <= 1e-6 };
    const identity = JSON.stringify([id, task, trial, start, reason, reward]);
    if (id != null && this.seen.has(identity)) {
      this.copies++;
      return null;
    }
    this.seen.add(identity);

    const entries = this.byTask.get(task) ?? new Map<number, Entry>();
    this.byTask.set(task, entries);
    let slot = trial != null && trial >= 0 && trial < this.trials ? trial : null;
    const holder = slot === null ? undefined : entries.get(slot);
    if (holder && (holder.dropped || entry.dropped)) {
      this.reruns++;
      if (entry.dropped) return null;
    } else if (slot === null || holder) {
      for (slot = 0; entries.has(slot);) slot++;
      if (trial != null && trial !== slot && this.declared !== null) this.renumbered++;
    }
    entries.set(slot!, entry);
    this.trials = Math.max(this.trials, slot! + 1);
    return slot;
  }

  /** The mean, over the tasks that have any left, of the share passed among the episodes that tau2 keeps. */
  tau2Pass1(): number | null {
    const rates = [...this.byTask.values()].flatMap((entries) => {
      const kept = [...entries.values()].filter(({ dropped }) => !dropped);
      return kept.length > 0 ? [kept.filter(({ passed }) => passed).length / kept.length] : [];
    });
    return rates.length > 0 ? rates.reduce((sum, rate) => sum + rate) / rates.length : null;
  }

  /** What had to be decided, as sentences. */
  oddities(): string[] {
    const { copies, reruns, renumbered, trials } = this;
    return [
      copies > 0 &&
        `${counted(copies, 'copy', 'copies')} of a simulation in the same file counted only once.`,
      reruns > 0 &&
        `${counted(reruns, 'infrastructure error')} gave way to another attempt at the same trial.`,
      renumbered > 0 &&
        `${counted(renumbered, 'simulation')} with a repeated or out-of-range trial number took the next free one; ` +
          `the plan is ${counted(trials, 'trial')} a task.`,
    ].filter((sentence) => sentence !== false);
  }
}
