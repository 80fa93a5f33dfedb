/** Answers model requests from an earlier run's recording. */
import type { Episode } from '../records/episode.js';
import type { Slot } from '../store/runs.js';
import { CODECS } from './codecs/table.js';
import { FREE } from './meter.js';
import type { Model } from './model.js';
import { Playback } from './playback.js';
import { relocated } from './relocate.js';

/** A model with its answers taken from the episodes that `load` finds. */
export function replayed(
  { name, api, builtIn, args, origin }: Model,
  load: (slot: Slot) => Episode | null,
): Model {
  const codec = CODECS[api];
  return {
    name,
    api,
    provenApi: api,
    builtIn,
    args,
    origin,
    price: FREE,
    recorded: load,
    open({ slot, caller, secondModel, over, view }) {
      let playback: Playback | undefined;
      return (pinned) => {
        playback ??= new Playback(relocated(load(slot), view), { caller, secondModel }, codec, view.varies);
        const exchange = playback.take(pinned);
        return exchange ? playback.answer(exchange, over) : Promise.resolve(playback.miss(pinned.body));
      };
    },
  };
}
