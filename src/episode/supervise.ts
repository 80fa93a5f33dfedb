/** Starts a harness beside its server, holds it to its limits, and ends its whole process tree. */
import { type Exit, startTree } from '../process/tree.js';
import { type Episode, isLost, type Rejection } from '../records/episode.js';
import { Redactor } from '../util/secrets.js';
import { clip } from '../util/text.js';
import { within } from '../util/time.js';
import type { Driver, DriverContext } from './driver.js';
import { endFromError, type EpisodeEnd } from './ending.js';
import type { EpisodeJob } from './episode.js';
import { gatewayRoutes } from './gateway.js';
import { harnessEnvironment } from './harness-environment.js';
import type { ModelTraffic } from './model-traffic.js';
import { noteRejection } from './rejections.js';
import { type Served, serveEpisode } from './server.js';

/** How long a harness has to exit by itself after `done`, and then to obey SIGTERM. */
const EXIT_GRACE_MS = 2000;
const TERM_GRACE_MS = 500;

/** A deadline that passed mostly in waiting for a failing provider is not the harness's fault. */
function timedOut(timeoutS: number, traffic: ModelTraffic): EpisodeEnd {
  const delayS = traffic.waits.providerDelayMs / 1000;
  if (delayS <= timeoutS / 2) return { ending: 'timeout', detail: `Still running after ${timeoutS} s` };
  const detail = `The provider stalled or failed for ${delayS.toFixed(1)} of the episode's ${timeoutS} s`;
  return { ending: 'provider_error', detail };
}

/** Returns once the episode has ended and the harness's whole tree is gone. */
export async function supervise(
  job: EpisodeJob,
  driver: Driver,
  context: DriverContext,
): Promise<Pick<Episode, 'memory' | 'output' | 'rejections'> & { setupMs: number }> {
  const { harness, limits, control } = job;
  const { state, traffic, transcript, world } = context;
  const model = job.models.agent.name;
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
  const routes = new Map([...driver.routes, ...gatewayRoutes(model, driver, context)]);
  const onBug = (bug: unknown): void => {
    control.log.error({ err: bug }, 'internal error');
    state.end(endFromError(bug));
  };
  const launchMs = performance.now();
  const place = (await driver.placeHarness?.()) ?? {};
  const server = await serveEpisode(routes, observe, onBug, place.socket);
  const env = harnessEnvironment({ ...world?.env, ...harness.env }, server, job.models.agent);
  const tree = startTree({
    ...(world?.launch(env, place.site) ?? {
      argv: harness.argv,
      cwd: harness.cwd,
      env: { ...env, ...place.env },
    }),
    beside: place.beside,
    maxRssMiB: limits.maxRss,
    gateRssMiB: job.gateRssMiB,
    onMemoryLimit: (peakMiB) =>
      state.end({
        ending: 'memory_limit',
        detail: `Held ${Math.round(peakMiB)} MiB, over ${limits.maxRss}`,
      }),
  });
  const hasStarted = await tree.started;
  const setupMs = world ? performance.now() - launchMs : 0;
  let exit: Exit | null = null;
  void tree.exited.then((how) => {
    exit = how;
    const detail = `The harness ${how.description}${refusal}`;
    if (hasStarted) return state.end(driver.endOnExit(how.status) ?? { ending: 'harness_exit', detail });
    // The machine could not start a process, or set up its sandbox: that is not the harness's doing.
    const fault = tree.output().stderr.trim();
    state.end({ ending: 'not_run', detail: fault ? `The sandbox failed (${clip(fault, 300)})` : detail });
  });
  // A harness may exit the moment it hears `done`, and its high-water mark goes with it.
  state.beforeEnd = tree.sample;
  state.markAgent = tree.markAgent;
  const expireAfter = (ms: number, addedMs: number): NodeJS.Timeout =>
    setTimeout(() => {
      const heldMs = driver.heldMs + traffic.waits.heldMs;
      if (heldMs > addedMs) deadline = expireAfter(heldMs - addedMs, heldMs);
      else state.end(driver.endOnTimeout() ?? timedOut(limits.timeout, traffic));
    }, ms);
  let deadline = expireAfter(limits.timeout * 1000, 0);

  const end = await state.ended;
  clearTimeout(deadline);
  if (!isLost(end.ending)) await within(job.exitGraceMs ?? EXIT_GRACE_MS, tree.exited);
  job.onExit?.(exit);
  const memoryAtExit = exit && driver.beforeCleanup && structuredClone(tree.memory.result());
  if (exit) await driver.beforeCleanup?.(end);
  await tree.end(TERM_GRACE_MS);
  server.close();
  return {
    setupMs,
    memory: memoryAtExit ?? tree.memory.result(),
    ...new Redactor([server.token, server.pathToken]).value({
      output: tree.output(),
      ...(rejections.length > 0 && { rejections }),
    }),
  };
}
