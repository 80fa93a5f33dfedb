/** Where an episode's time went. */
import type { Episode, Exchange } from '../records/episode.js';
import type { Seconds } from '../records/summary.js';
import { coveredMs } from '../util/periods.js';
import { sum } from './stats/basics.js';

/** The time in which any of these was open. Older recordings have no starts, and count as one after another. */
function busyMs(exchanges: readonly Exchange[]): number {
  let lastMs = 0;
  return coveredMs(
    exchanges.map(({ startMs = lastMs, durationMs }) => ({
      fromMs: startMs,
      untilMs: (lastMs = startMs + durationMs),
    })),
  );
}

/** Where the traffic is unknown, only the total is known. */
export function secondsOf({ durationMs, toolsMs }: Episode, traffic: readonly Exchange[] | null): Seconds {
  if (durationMs === null || traffic === null)
    return { total: durationMs && durationMs / 1000, model: null, loop: null, user: null };
  const waited = (exchanges: readonly Exchange[]): number => Math.min(durationMs, busyMs(exchanges)) / 1000;
  const [total, anyModel] = [durationMs / 1000, waited(traffic)];
  const model = waited(traffic.filter(({ caller }) => caller === 'agent'));
  const seconds = { total, model, loop: total - anyModel, user: Math.max(0, anyModel - model) };
  if (toolsMs === undefined) return seconds;
  const tools = Math.min(seconds.loop, toolsMs / 1000);
  return { ...seconds, loop: seconds.loop - tools, tools };
}

/** Each part is unknown when any episode's is. */
export function meanSeconds(episodes: readonly Seconds[]): Seconds {
  const meanOf = (part: keyof Seconds): number | null => {
    const known = episodes.flatMap((seconds) => seconds[part] ?? []);
    return known.length === episodes.length && known.length > 0 ? sum(known) / known.length : null;
  };
  const means = {
    total: meanOf('total'),
    model: meanOf('model'),
    loop: meanOf('loop'),
    user: meanOf('user'),
  };
  return episodes.some(({ tools }) => tools !== undefined) ? { ...means, tools: meanOf('tools') } : means;
}
