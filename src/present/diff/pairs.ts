/** The same episode in two runs, read one pair at a time. */
import type { CellDiff } from '../../analysis/run-diff.js';
import { blankEpisode } from '../../records/episode.js';
import type { Summary } from '../../records/summary.js';
import { loadEpisode, type Run, type Slot, slotsOf } from '../../store/runs.js';
import { episodeViewer } from '../report/episode-view.js';
import type { PageEpisode } from '../report/view.js';
import { type Parting, partingOf } from './parting.js';

export interface Side {
  run: Run;
  summary: Summary;
}

export interface EpisodePair {
  label: string;
  trial: number;
  /** `null` in a run that did not plan it. */
  a: PageEpisode | null;
  b: PageEpisode | null;
  parting: Parting | null;
}

type Episode = Pick<Slot, 'task' | 'trial'>;
export const SIDES = ['a', 'b'] as const;

interface PairReader {
  view(side: 'a' | 'b', cell: CellDiff, episode: Episode): PageEpisode | null;
  parting(cell: CellDiff, episode: Episode): Parting | null;
}

export function pairReader(sides: Record<'a' | 'b', Side>): PairReader {
  const keyOf = ({ cell, task, trial }: Slot): string => `${cell} ${trial} ${task}`;
  const [a, b] = SIDES.map((name) => {
    const { run, summary } = sides[name];
    const [viewer, planned] = [episodeViewer(run, summary), new Set([...slotsOf(run.manifest)].map(keyOf))];
    const slotOf = (cell: CellDiff, episode: Episode): Slot | null => {
      const slot = { ...episode, cell: cell[`${name}Cell`] };
      return planned.has(keyOf(slot)) ? slot : null;
    };
    return { dir: run.dir, viewer, slotOf };
  });
  const readers = { a: a!, b: b! };
  return {
    view(name, cell, episode) {
      const slot = readers[name].slotOf(cell, episode);
      const view = slot && readers[name].viewer(slot);
      return view && { ...view, label: `${name.toUpperCase()}: ${view.label}` };
    },
    parting(cell, episode) {
      const [before, after] = Object.values(readers).map(({ dir, slotOf }) => {
        const slot = slotOf(cell, episode);
        return slot && (loadEpisode(dir, slot) ?? blankEpisode(slot));
      });
      return before && after
        ? partingOf(before.traffic, after.traffic, [before.decisions, after.decisions])
        : null;
    },
  };
}
