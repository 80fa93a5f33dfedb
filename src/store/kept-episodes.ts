import { type Episode, isOutsideFault } from '../records/episode.js';

const MAX_CHARACTERS = 8 * 1024 * 1024;

type Slot = Pick<Episode, 'cell' | 'task' | 'trial'>;
const keyOf = ({ cell, task, trial }: Slot): string => `${cell} ${trial} ${task}`;

/** The first episodes that a command saves, so that a small run is summarised and reported without reading it back. */
export class KeptEpisodes {
  private readonly episodes = new Map<string, Episode>();
  private characters = 0;

  /** `text` is what was saved. An episode that may be run again is not kept, since its file can change. */
  add({ ending, ...slot }: Episode, text: string): void {
    this.characters += text.length;
    if (this.characters > MAX_CHARACTERS || isOutsideFault(ending)) return;
    this.episodes.set(keyOf(slot), JSON.parse(text) as Episode);
  }

  get(slot: Slot): Episode | undefined {
    return this.episodes.get(keyOf(slot));
  }
}
