/** Runs one episode: one fresh environment, one server and one process tree. */
import type { HarnessSpec } from '../records/harness.js';
import { seeded } from '../util/random.js';
import { Redactor } from '../util/secrets.js';
import type { Environment, Suite, User } from '../records/suite.js';
import { clip } from '../util/text.js';
import { within } from '../util/time.js';
import { noteRejection } from './rejections.js';
import { episodeRoutes } from './routes.js';
import { type Served, serveEpisode } from './server.js';
import { type Models, ModelTraffic } from './model-traffic.js';
import { harnessEnvironment } from './harness-environment.js';
import { type Exit, startTree } from '../process/tree.js';
import { blankEpisode, type Episode, isLost, type Rejection, type Spend } from '../records/episode.js';
import type { Task } from '../records/task.js';
import type { Turn } from '../records/transcript.js';
import type { Slot } from '../store/runs.js';
import type { RunControl } from '../util/run-control.js';
import { Conversation, type EpisodeEnd, openingOf } from './conversation.js';
import { modelGrader, modelUser } from './model-parties.js';
import { endFromError, LiveEpisode } from './live-episode.js';

/** How long a harness has to exit by itself after `done`, and then to obey SIGTERM. */
const EXIT_GRACE_MS = 2000;
const TERM_GRACE_MS = 500;
/** How long a request still in flight at the end has to report its usage. */
const USAGE_GRACE_MS = 5000;

export interface EpisodeJob {
  slot: Slot;
  task: Task;
  suite: Suite;
  harness: HarnessSpec;
  models: Models;
  /** Plays the user when `models.user` is absent. */
  scriptedUser(task: Task): User;
  limits: { maxSteps: number; maxRss: number; timeout: number };
  /** The gate's memory limit, when a gate will judge the episode. */
  gateRssMiB?: number;
  seed: number;
  control: RunControl;
  /** Called whenever money may have been spent, with the episode's spend so far. */
  onSpend?(spend: Spend): void;
  /** Sees every request of the harness once it is answered. */
  onRequest?(served: Served): void;
  /** In place of the usual time that the harness has to exit by itself. */
  exitGraceMs?: number;
  /** Told whether the harness exited by itself, and how, once the episode is over. */
  onExit?(exit: Exit | null): void;
}

/** A deadline that passed mostly in waiting for a failing provider, or for one tool, is not the harness's fault. */
function timedOut({ limits }: EpisodeJob, traffic: ModelTraffic, environment: Environment): EpisodeEnd {
  const stalledS = Math.max(0, ...(environment.waitsMs?.() ?? [])) / 1000;
  if (stalledS > limits.timeout / 2) {
    const detail = `A tool of the suite took ${stalledS.toFixed(1)} of the episode's ${limits.timeout} s`;
    return { ending: 'not_run', detail };
  }
  const delayS = traffic.providerDelayMs() / 1000;
  if (delayS <= limits.timeout / 2)
    return { ending: 'timeout', detail: `Still running after ${limits.timeout} s` };
  const detail = `The provider stalled or failed for ${delayS.toFixed(1)} of the episode's ${limits.timeout} s`;
  return { ending: 'provider_error', detail };
}

/** Starts the harness, and returns once the episode has ended and the harness's whole tree is gone. */
async function supervise(
  job: EpisodeJob,
  live: LiveEpisode,
  environment: Environment,
  transcript: readonly Turn[],
): Promise<Pick<Episode, 'memory' | 'output' | 'rejections'>> {
  const { harness, limits, control } = job;
  const rejections: Rejection[] = [];
  let refusal = '';
  const observe = (served: Served): void => {
    const { path, status, error } = served;
    refusal = error
      ? `. Its last request, to ${clip(path, 60)}, got ${status}: ${clip(error.message, 500)}`
      : '';
    noteRejection(rejections, served, transcript.length);
    job.onRequest?.(served);
  };
  const server = await serveEpisode(episodeRoutes(live), observe, (bug) => {
    control.log.error({ err: bug }, 'internal error');
    live.end(endFromError(bug));
  });
  const tree = startTree({
    argv: harness.argv,
    cwd: harness.cwd,
    env: harnessEnvironment(harness.env, server, live.model),
    maxRssMiB: limits.maxRss,
    gateRssMiB: job.gateRssMiB,
    onMemoryLimit: (peakMiB) =>
      live.end({
        ending: 'memory_limit',
        detail: `Held ${Math.round(peakMiB)} MiB, over ${limits.maxRss}`,
      }),
  });
  let exit: Exit | null = null;
  void tree.exited.then((how) => {
    exit = how;
    // With no pid, the machine could not start a process: that is not the harness's doing.
    live.end({
      ending: tree.pid === undefined ? 'not_run' : 'harness_exit',
      detail: `The harness ${how.description}${refusal}`,
    });
  });
  // A harness may exit the moment it hears `done`, and its high-water mark goes with it.
  live.beforeEnd = tree.sample;
  // The time for which the queue held a call in vain is added to the deadline.
  const expireAfter = (ms: number, addedMs: number): NodeJS.Timeout =>
    setTimeout(() => {
      const { heldMs } = live.queue;
      if (heldMs > addedMs) deadline = expireAfter(heldMs - addedMs, heldMs);
      else live.end(timedOut(job, live.traffic, environment));
    }, ms);
  let deadline = expireAfter(limits.timeout * 1000, 0);

  const { ending } = await live.ended;
  clearTimeout(deadline);
  if (!isLost(ending)) await within(job.exitGraceMs ?? EXIT_GRACE_MS, tree.exited);
  job.onExit?.(exit);
  await tree.end(TERM_GRACE_MS);
  server.close();
  return {
    memory: tree.memory.result(),
    ...new Redactor([server.token, server.pathToken]).value({
      output: tree.output(),
      ...(rejections.length > 0 && { rejections }),
    }),
  };
}

async function grade(
  end: EpisodeEnd,
  environment: Environment,
  transcript: Turn[],
  traffic: ModelTraffic | null,
): Promise<EpisodeEnd & Pick<Episode, 'grade' | 'reward'>> {
  if (end.ending !== 'user_stop') {
    // The reward is settled already. The grade only shows how far the episode got.
    const partial =
      end.ending === 'not_run' ? null : await environment.grade(transcript, null).catch(() => null);
    return { ...end, grade: partial, reward: isLost(end.ending) ? null : 0 };
  }
  try {
    const result = await environment.grade(transcript, traffic && modelGrader(traffic));
    return { ...end, grade: result, reward: result.reward };
  } catch (error) {
    return { ...endFromError(error), grade: null, reward: null };
  }
}

async function play(
  job: EpisodeJob,
  environment: Environment,
): Promise<Partial<Episode> & { heldMs: number }> {
  const { slot, task, suite, models, control } = job;
  const transcript = openingOf(environment);
  // Cells share their draws, so a simulated model's luck is the same for each.
  const random = seeded(job.seed, slot.task, slot.trial);
  const traffic = new ModelTraffic(models, slot, { task, suite, transcript, random }, (spend) =>
    job.onSpend?.(spend),
  );
  const user = models.user
    ? modelUser(traffic, suite.userGuidelines, task.scenario, environment.userTools)
    : job.scriptedUser(task);
  const conversation = new Conversation(transcript, environment, user, job.limits.maxSteps);
  const repeated = models.agent.recorded?.(slot);
  const recordedOrders = repeated ? (repeated.callOrders ?? []) : undefined;
  const live = new LiveEpisode(models.agent.name, traffic, conversation, suite, recordedOrders);

  const stop = (): void => {
    live.end({ ending: 'not_run', detail: control.stopReason });
    void traffic.close(control.interrupted ? 0 : USAGE_GRACE_MS);
  };
  control.signal.addEventListener('abort', stop);
  if (control.signal.aborted) stop();
  // Only the grader is asked anything after a stop. After any other ending, retries would be money wasted.
  void live.ended.then(({ ending }) => (ending === 'user_stop' ? undefined : traffic.close(USAGE_GRACE_MS)));

  const measured = await supervise(job, live, environment, transcript).catch((error: unknown) =>
    live.end(endFromError(error)),
  );
  const graded = await grade(await live.ended, environment, transcript, models.grader ? traffic : null);
  await traffic.close(USAGE_GRACE_MS);
  control.signal.removeEventListener('abort', stop);

  const { recording, decisions, served } = traffic;
  const { callOrders, heldMs } = live.queue;
  return {
    ...measured,
    ...graded,
    transcript,
    traffic: recording.exchanges,
    decisions,
    served,
    spend: traffic.spend(),
    reused: traffic.reuse?.saved(),
    ...(callOrders.length > 0 && { callOrders }),
    heldMs,
  };
}

/** Never throws: whatever goes wrong is the episode's ending. */
export async function runEpisode(job: EpisodeJob): Promise<Episode> {
  const startedAt = new Date().toISOString();
  const startMs = performance.now();
  let result: Partial<Episode> & { heldMs?: number };
  try {
    const environment = await job.suite.open(job.task);
    const openingMs = performance.now() - startMs;
    let playedMs = 0;
    result = await play(job, environment).finally(() => {
      playedMs = performance.now();
      return environment.close().catch(() => {});
    });
    const closingMs = performance.now() - playedMs;
    result.toolsMs = environment.waitsMs?.().reduce((total, ms) => total + ms, openingMs + closingMs);
  } catch (error) {
    job.control.log.error({ err: error }, 'the environment failed');
    result = endFromError(error);
  }
  const { heldMs = 0, ...played } = result;
  return {
    ...blankEpisode(job.slot),
    ...played,
    startedAt,
    durationMs: performance.now() - startMs - heldMs,
  };
}
