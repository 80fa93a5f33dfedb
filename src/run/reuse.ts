/** `--reuse`: which recordings may answer for today's cells, and what is refused (docs/models.md). */
import type { ReuseSource } from '../model/reuse.js';
import type { Usage } from '../records/episode.js';
import type { CellSpec } from '../records/manifest.js';
import type { Suite } from '../records/suite.js';
import { sameCell } from '../records/summary.js';
import type { Task } from '../records/task.js';
import { exposureHash } from '../store/exposure.js';
import { loadEpisode, type Run } from '../store/runs.js';
import { messageOf, UsageError } from '../util/errors.js';
import { describeChanges, SECOND_MODELS } from './fingerprint.js';
import { keepApis } from './model-terms.js';
import { preflight } from './preflight.js';
import type { Cell, RunContext, RunModels } from './setup.js';

/** The parts of a fingerprint that decide what a request is answered. The rest only decide what is asked. */
const ANSWERING_PARTS = ['model', 'provider', 'user', 'grader'];

const answeringParts = ({ fingerprintParts }: CellSpec): Record<string, string> =>
  Object.fromEntries(Object.entries(fingerprintParts).filter(([part]) => ANSWERING_PARTS.includes(part)));

interface Today {
  cells: readonly Cell[];
  suite: Suite;
  models: RunModels;
  settings: { seed: number };
  context: RunContext;
}

/** An earlier run, as a source of answers. Making one throws unless they could be today's answers. */
export class Reuse {
  readonly runId: string;
  private readonly taskHashes: Map<string, string>;
  private readonly checks: Usage[] = [];
  private checked: Promise<void> | undefined;

  constructor(
    private readonly recorded: Run,
    private readonly today: Today,
  ) {
    const { runId, cells, suite, seed, tasks } = recorded.manifest;
    this.runId = runId;
    this.taskHashes = new Map(tasks.map((task) => [task.id, exposureHash(task)]));
    if (suite.name !== today.suite.name) throw this.refusal(`its suite was ${suite.name}`);
    if (seed !== today.settings.seed) throw this.refusal(`its --seed was ${seed}`);
    const specs = today.cells.map(({ spec }) => spec);
    for (const spec of specs) {
      const before = cells.find(({ model }) => model === spec.model) ?? cells[0]!;
      const changes = describeChanges(answeringParts(before), answeringParts(spec));
      if (changes) throw this.refusal(changes);
      const [was, is] = [cells.find(sameCell(spec)), spec].map((one) => one?.fingerprintParts[SECOND_MODELS]);
      if (was && is && was !== is) throw this.refusal(`the second models of ${spec.harness} were ${was}`);
    }
    keepApis(today.cells, recorded.manifest);
    const unrecorded = specs.filter((spec) => !cells.some(sameCell(spec)));
    if (unrecorded.length === specs.length)
      throw this.refusal(
        `its harnesses were ${[...new Set(cells.map(({ harness }) => harness))].join(', ')}`,
      );
    for (const { harness, model } of unrecorded)
      today.context.reporter.notice(
        `Run ${runId} has no recording of ${harness} (${model}), which runs in full.`,
      );
  }

  /** Throws when it has none of `tasks`, since the whole run would then be paid for. */
  assertUseful(tasks: readonly Task[]): void {
    if (!tasks.some((task) => this.has(task)))
      throw this.refusal(
        `it has none of these tasks, and ran ${String(this.recorded.manifest.settings.tasks)}`,
      );
  }

  /** The cells of a run of `tasks`, with the recording behind them. A task that was edited has none. */
  cellsFor(cells: readonly Cell[], tasks: readonly Task[]): Cell[] {
    const { dir, manifest } = this.recorded;
    const edited = new Set(tasks.filter((task) => !this.has(task)).map(({ id }) => id));
    return cells.map((cell) => {
      const index = manifest.cells.findIndex(sameCell(cell.spec));
      const reuse: ReuseSource = {
        load: (slot) =>
          index < 0 || edited.has(slot.task) ? null : loadEpisode(dir, { ...slot, cell: index }),
        beforeLive: () => (this.checked ??= this.checkProvider()),
      };
      return { ...cell, models: { ...cell.models, reuse } };
    });
  }

  /** What the opening check has used since this was last called. */
  async takeChecks(): Promise<Usage[]> {
    await this.checked;
    return this.checks.splice(0);
  }

  /** The opening check waits for the first new request, so that a run with none asks the provider nothing. */
  private async checkProvider(): Promise<void> {
    const { context } = this.today;
    try {
      this.checks.push(...(await preflight(this.today, context)));
    } catch (error) {
      context.control.abort(messageOf(error));
    }
  }

  private has(task: Task): boolean {
    return this.taskHashes.get(task.id) === exposureHash(task);
  }

  private refusal(change: string): UsageError {
    return new UsageError(
      `Cannot reuse ${this.runId}: ${change}. Use that run's settings, or leave out --reuse.`,
    );
  }
}
