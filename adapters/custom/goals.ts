/** The state that a task's expected actions lead to. It is found by playing them, twice. */
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { MAX_TOOL_RESULT_BYTES } from '../../src/records/suite.js';
import type { ExpectedAction } from '../../src/records/task.js';
import { canonical, isObject, sameJson } from '../../src/util/json.js';
import { type Difference, differences } from '../common/state-diff.js';
import type { Toolset } from './backend.js';

/** Past this much JSON, a goal is played again when it is needed, so that memory does not grow with a run. */
const KEPT_CHARACTERS = 64 * 1024 * 1024;
const MAX_PLAYS_AT_ONCE = 8;

export interface GoalState {
  state: unknown;
  /** The result of each action that failed, by the action's index. */
  failures: Map<number, string>;
  /** Where the two plays ended differently. `keys` when an object's keys did, as with random ids. */
  unstable: { path: Difference['path']; keys: boolean }[];
}

function unstableIn(first: unknown, second: unknown): GoalState['unstable'] {
  const places = [...differences(first, second)].map(({ path, expected, actual }) => {
    const keys = expected === undefined || actual === undefined;
    return { path: keys ? path.slice(0, -1) : path, keys };
  });
  return [...new Map(places.map((place) => [canonical(place), place])).values()];
}

/** Whether a difference from the goal lies where the goal differs from itself, and so shows nothing. */
export function isChance({ path }: Difference, { unstable }: GoalState): boolean {
  return unstable.some((place) => sameJson(place.path, path.slice(0, place.path.length)));
}

const MINUTE_MS = 60_000;

/** The places that read as the present time: as hours and minutes, or as a count since 1970. */
function placesOfNow(value: unknown, now: Date, path: Difference['path'] = []): Difference['path'][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => placesOfNow(item, now, [...path, index]));
  if (isObject(value))
    return Object.entries(value).flatMap(([key, item]) => placesOfNow(item, now, [...path, key]));
  const isCount = [1, 1000, MINUTE_MS].some(
    (unit) => Math.abs(Number(value) * unit - now.getTime()) < 2 * MINUTE_MS,
  );
  const hours = [now.getUTCHours(), now.getHours(), now.getHours() % 12 || 12].join('|');
  const minutes = String(now.getMinutes()).padStart(2, '0');
  const isTime = typeof value === 'string' && new RegExp(`(?<!\\d)0?(?:${hours}):${minutes}`).test(value);
  return isCount || isTime ? [path] : [];
}

export class Goals {
  /** As JSON, a state takes a fraction of the room. */
  private readonly known = new Map<string, Promise<GoalState & { state: string }>>();
  private readonly limit = pLimit(Math.min(availableParallelism(), MAX_PLAYS_AT_ONCE));
  private characters = 0;
  /** A wait for the next minute has shown that the tools write the time. */
  private stampsTime = false;

  constructor(private readonly start: () => Promise<Toolset>) {}

  /**
   * The goal to hold an episode's `end` state to. Tools that write the time give another state each minute or day,
   * however alike two plays in a row are. So before an episode fails on figures alone, the actions are played once
   * more, and whatever has changed since `earlier` is unstable.
   */
  async toJudge(end: unknown, actions: readonly ExpectedAction[], earlier: GoalState): Promise<GoalState> {
    const real = [...differences(earlier.state, end)].filter((difference) => !isChance(difference, earlier));
    const hasDigit = ({ path, expected, actual }: Difference): boolean =>
      /\d/.test(JSON.stringify([path.at(-1), expected, actual]));
    if (real.length === 0 || !real.every(hasDigit)) return earlier;
    const { state } = await this.limit(() => this.play(actions));
    return { ...earlier, state, unstable: [...earlier.unstable, ...unstableIn(earlier.state, state)] };
  }

  /** `gapMs` between the plays lets a clock show. A play that broke is not remembered. */
  async of(actions: readonly ExpectedAction[], gapMs: number = 0, signal?: AbortSignal): Promise<GoalState> {
    const key = canonical(actions.map(({ name, arguments: args }) => [name, args]));
    let pending = this.known.get(key);
    if (!pending) {
      this.known.set(key, (pending = this.playTwice(actions, gapMs, signal)));
      pending.then(
        ({ state }) => (this.characters += state.length) > KEPT_CHARACTERS && this.known.delete(key),
        () => this.known.delete(key),
      );
    }
    const goal = await pending;
    return { ...goal, state: JSON.parse(goal.state) as unknown };
  }

  private async playTwice(
    actions: readonly ExpectedAction[],
    gapMs: number,
    signal?: AbortSignal,
  ): Promise<GoalState & { state: string }> {
    const first = await this.limit(() => this.play(actions, signal));
    const now = new Date();
    const times = gapMs > 0 ? placesOfNow(first.state, now) : [];
    // It may be a time that the task gave, so only the next minute can tell. One such wait is enough.
    const waits = times.length > 0 && !this.stampsTime;
    await sleep(gapMs + (waits ? MINUTE_MS - (now.getTime() % MINUTE_MS) : 0), undefined, { signal });
    const second = await this.limit(() => this.play(actions, signal));
    const unstable = unstableIn(first.state, second.state);
    if (waits) this.stampsTime ||= unstable.some(({ path }) => times.some((time) => sameJson(time, path)));
    else unstable.push(...times.map((path) => ({ path, keys: false })));
    return {
      state: JSON.stringify(first.state),
      failures: new Map([...second.failures, ...first.failures]),
      unstable,
    };
  }

  private async play(
    actions: readonly ExpectedAction[],
    signal?: AbortSignal,
  ): Promise<Omit<GoalState, 'unstable'>> {
    signal?.throwIfAborted();
    const toolset = await this.start();
    try {
      const failures = new Map<number, string>();
      for (const [index, { name, arguments: args }] of actions.entries()) {
        const { content, error } = await toolset.call(name, args);
        if (Buffer.byteLength(content) > MAX_TOOL_RESULT_BYTES)
          failures.set(index, 'its result passes 1 MiB');
        else if (error) failures.set(index, content);
      }
      return { state: await toolset.endState(), failures };
    } finally {
      await toolset.close();
    }
  }
}
