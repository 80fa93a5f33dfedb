/** Answers model requests from an earlier run's recording. */
import { canonical, isObject, type JsonObject } from '../util/json.js';
import type { Episode, Exchange } from '../records/episode.js';
import type { Slot } from '../store/runs.js';
import type { Codec } from './codecs/codec.js';
import { CODECS } from './codecs/table.js';
import { FREE } from './meter.js';
import type { Answer, Model } from './model.js';
import { requestsOf } from './recording.js';

const CONTEXT_CHARS = 40;

/** Where two JSON values first differ, with the text around that place. */
export function firstDifference(recorded: unknown, now: unknown, path: string = ''): string | null {
  if (canonical(recorded) === canonical(now)) return null;
  if (Array.isArray(recorded) ? Array.isArray(now) : isObject(recorded) && isObject(now)) {
    const [left, right] = [recorded as JsonObject, now as JsonObject];
    for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
      const inner = Array.isArray(now) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
      const difference = firstDifference(left[key], right[key], inner);
      if (difference) return difference;
    }
  }
  const [was = '', is = ''] = [recorded, now].map((value) => JSON.stringify(value) ?? 'absent');
  let at = 0;
  while (at < was.length && was[at] === is[at]) at++;
  const [from, to] = [Math.max(0, at - CONTEXT_CHARS), at + 2 * CONTEXT_CHARS];
  const around = (text: string): string =>
    `${from > 0 ? '…' : ''}${text.slice(from, to)}${text.length > to ? '…' : ''}`;
  return `${path} was ${around(was)} and is now ${around(is)}`;
}

function recordedAnswer({ response, error }: Exchange, codec: Codec, asked: string): Answer {
  const reply = response && codec.decodeReply(response);
  if (reply) return { reply };
  if (error?.fault === 'request') {
    return { failure: { fault: 'request', status: error.status, code: error.code, message: error.message } };
  }
  const message = `The recording has no answer to ${asked}${error ? ` (${error.message})` : ''}`;
  return { failure: { fault: 'provider', status: null, code: 'not_recorded', message } };
}

/** A model with its answers taken from the episodes that `load` finds. */
export function replayed({ name, api, builtIn, args }: Model, load: (slot: Slot) => Episode | null): Model {
  const codec = CODECS[api];
  return {
    name,
    api,
    builtIn,
    args,
    price: FREE,
    open({ slot, caller }) {
      let unused: ReturnType<typeof requestsOf> | undefined;
      let count = 0;
      return ({ body, key }) => {
        unused ??= requestsOf(load(slot)?.traffic ?? [], caller, codec);
        const asked = `the ${caller}'s request ${++count}`;
        const index = unused.findIndex(([exchange]) => exchange.key === key);
        const [match] = index < 0 ? [] : unused.splice(index, 1);
        if (match) return Promise.resolve(recordedAnswer(match[0], codec, asked));

        const next = unused[0]?.[1];
        const difference = next
          ? (firstDifference(next, body) ?? 'the order of its keys changed')
          : 'the recording ends before it';
        const message = `Replay differs at ${asked}: ${difference}`;
        return Promise.resolve({
          failure: { fault: 'diverged', status: null, code: 'replay_diverged', message },
        });
      };
    },
  };
}
