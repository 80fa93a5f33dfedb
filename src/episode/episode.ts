/** Runs one episode: a driver plays the task, and the harness is supervised meanwhile. */
import type { Harness, World } from '../process/isolation/worlds.js';
import type { Exit } from '../process/tree.js';
import { blankEpisode, type Episode, isOutsideFault, type Spend } from '../records/episode.js';
import type { Labels } from '../records/reading.js';
import type { Grader, Suite, User } from '../records/suite.js';
import type { Task } from '../records/task.js';
import type { Turn } from '../records/transcript.js';
import type { Slot } from '../store/runs.js';
import { seeded } from '../util/random.js';
import type { RunControl } from '../util/run-control.js';
import type { Redactor } from '../util/secrets.js';
import type { PreparedDriver } from './driver.js';
import { prepareDriver } from './drivers.js';
import { endFromError, EpisodeState } from './ending.js';
import { modelGrader } from './model-parties.js';
import { type Models, ModelTraffic } from './model-traffic.js';
import type { Served } from './server.js';
import { supervise } from './supervise.js';

/** How long a request still in flight at the end has to report its usage. */
const USAGE_GRACE_MS = 5000;
/** Under a budget, one that does not report is charged the most that it could cost, so it is worth a longer wait. */
const BUDGET_GRACE_MS = 30_000;

export interface EpisodeJob {
  slot: Slot;
  task: Task;
  suite: Suite;
  harness: Harness;
  models: Models;
  /** Plays the user when `models.user` is absent. */
  scriptedUser(task: Task): User;
  /** Has the grader, when the run has one, read the finished episode for its conduct. */
  review?(transcript: readonly Turn[], grader: Grader, graderName: string): Promise<Labels>;
  limits: { maxSteps: number; maxRss: number; timeout: number };
  /** The gate's memory limit, when a gate will judge the episode. */
  gateRssMiB?: number;
  seed: number;
  control: RunControl;
  /** What no model may be sent. */
  secrets?: Redactor;
  /** Called whenever money may have been spent, with the episode's spend so far. */
  onSpend?(spend: Spend): void;
  /** Sees every request of the harness once it is answered. */
  onRequest?(served: Served): void;
  /** In place of the usual time that the harness has to exit by itself. */
  exitGraceMs?: number;
  /** Told whether the harness exited by itself, and how, once the episode is over. */
  onExit?(exit: Exit | null): void;
}

async function play(
  job: EpisodeJob,
  prepared: PreparedDriver,
  world?: World,
): Promise<Partial<Episode> & { heldMs: number }> {
  const { slot, task, suite, models, control } = job;
  const transcript: Turn[] = [];
  // Cells share their draws, so a simulated model's luck is the same for each.
  const random = seeded(job.seed, slot.task, slot.trial);
  const view = { task, suite, transcript, random, world, varies: job.harness.varies, ...prepared.view };
  const traffic = new ModelTraffic(models, slot, view, (spend) => job.onSpend?.(spend), job.secrets);
  const state = new EpisodeState();
  const context = { transcript, traffic, state, world };
  const driver = await prepared.start(context);

  const stop = (): void => {
    state.end({ ending: 'not_run', detail: control.stopReason });
    void traffic.close(control.interrupted ? 0 : USAGE_GRACE_MS);
  };
  control.signal.addEventListener('abort', stop);
  if (control.signal.aborted) stop();
  void state.ended.then(() => traffic.endPlay());

  const supervised = await supervise(job, driver, context).catch((error: unknown) =>
    state.end(endFromError(error)),
  );
  const { setupMs = 0, ...measured } = supervised ?? { output: null };
  let end = await state.ended;
  const endedMs = performance.now();
  if (end.ending === 'harness_exit') {
    await control.awaitInterrupt();
    if (control.interrupted) end = { ending: 'not_run', detail: control.stopReason };
  }
  const graceMs = performance.now() - endedMs;
  const graded = await driver.finish(end);
  // An episode that will be played again is not worth a reading.
  const grader = isOutsideFault(graded.ending ?? end.ending) ? undefined : models.grader;
  const review = grader && (await job.review?.(transcript, modelGrader(traffic), grader.name));
  await traffic.close(control.budgetUsd === null ? USAGE_GRACE_MS : BUDGET_GRACE_MS);
  control.signal.removeEventListener('abort', stop);

  return {
    ...measured,
    ...end,
    ...graded,
    transcript,
    review,
    traffic: traffic.recording.exchanges,
    decisions: traffic.decisions,
    served: traffic.served,
    replaced: traffic.replaced.asked,
    spend: traffic.spend(),
    reused: traffic.reuse?.saved(),
    paths: world?.paths,
    heldMs: driver.heldMs + setupMs + graceMs,
  };
}

/**
 * Whatever goes wrong once its world stands is the episode's ending. Making that world is not in its time.
 * `read` has the real paths of the project files that the harness read.
 */
export async function runEpisode(job: EpisodeJob): Promise<Episode & { read: string[] }> {
  const world = await job.harness.worlds?.open();
  const startedAt = new Date().toISOString();
  let startMs = performance.now();
  let prepared: PreparedDriver | undefined;
  const openAndPlay = async (): ReturnType<typeof play> => {
    prepared = await prepareDriver(job);
    startMs = performance.now();
    return play(job, prepared, world);
  };
  const { heldMs, ...played } = await openAndPlay().catch((error: unknown) => {
    job.control.log.error({ err: error }, 'the environment failed');
    return { ...endFromError(error), heldMs: 0 };
  });
  const durationMs = performance.now() - startMs - heldMs;
  await prepared?.close?.();
  const read = (await world?.close()) ?? [];
  return { ...blankEpisode(job.slot), ...played, startedAt, durationMs, read };
}
