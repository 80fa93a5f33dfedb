import { type Episode, isOutsideFault } from '../records/episode.js';

const MAX_CHARACTERS = 4 * 1024 * 1024;

type Slot = Pick<Episode, 'cell' | 'task' | 'trial'>;
const keyOf = ({ cell, task, trial }: Slot): string => `${cell} ${trial} ${task}`;

/** The episodes that a command saves, so that it need not read them back. A large run keeps none. */
export class KeptEpisodes {
  private readonly episodes = new Map<string, Episode>();
  private characters = 0;

  /** `text` is what was saved. An episode that may be run again is not kept, since its file can change. */
  add({ ending, ...slot }: Episode, text: string): void {
    this.characters += text.length;
    if (this.characters > MAX_CHARACTERS) this.episodes.clear();
    else if (!isOutsideFault(ending)) this.episodes.set(keyOf(slot), JSON.parse(text) as Episode);
  }

  get(slot: Slot): Episode | undefined {
    return this.episodes.get(keyOf(slot));
  }
}
