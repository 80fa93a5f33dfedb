/** Writes the page of a diff: the report's own, with run A's cells on the left and run B's on the right. */
import type { CellDiff, RunDiff, TaskChange } from '../../analysis/run-diff.js';
import { html } from '../render/markup.js';
import { type Filter, firstFailing, firstWhere } from '../report/filters.js';
import { blocksHtml, header } from '../report/overview.js';
import { pageCell, writePage } from '../report/page-file.js';
import { taskGrid } from '../report/task-grid.js';
import { diffDocument } from './diff-text.js';
import { pairReader, type Side, SIDES } from './pairs.js';

/** A page has each pair of cells side by side: A's at an even index, and B's after it. */
const rightOf = ({ cells }: RunDiff, cell: CellDiff): number => 2 * cells.indexOf(cell) + 1;

function changeFilter(name: string, diff: RunDiff, kind?: TaskChange['change']): Filter {
  const targets = new Map(
    diff.cells
      .toReversed()
      .flatMap((cell) =>
        cell.tasks
          .filter(({ change }) => change === (kind ?? change))
          .map(({ task, trial }) => [task, { trial, cell: rightOf(diff, cell) }] as const),
      ),
  );
  return { name, find: (groups) => targets.get(groups.flat()[0]?.task ?? '') };
}

export function writeDiffPage(path: string, diff: RunDiff, sides: Record<'a' | 'b', Side>): void {
  const columns = diff.cells.flatMap((cell) =>
    SIDES.map((name) => {
      const summary = sides[name].summary.cells[cell[`${name}Cell`]]!;
      return { ...summary, label: `${name.toUpperCase()}: ${summary.label}` };
    }),
  );
  const planned = new Map(
    SIDES.flatMap((name) => sides[name].run.manifest.tasks).map((task) => [task.id, task]),
  );
  const changed = changeFilter('Changed', diff).find;
  const loops = [...columns.keys()].filter((index) => columns[index]!.role !== 'baseline');
  const { grid, tasks } = taskGrid(columns, [...planned.values()], {
    '': { name: 'All', find: (groups) => changed(groups) ?? firstFailing(loops)(groups) },
    worse: changeFilter('Worse', diff, 'worse'),
    better: changeFilter('Better', diff, 'better'),
    actions: changeFilter('Other actions', diff, 'actions'),
    lost: { name: 'Lost', find: firstWhere([...columns.keys()], ({ lost }) => lost) },
  });
  const pairs = columns.map((_, index) => [index - (index % 2), index - (index % 2) + 1]);
  const candidates = diff.cells.filter(({ bCell }) => sides.b.summary.cells[bCell]!.role === 'candidate');
  const ranked = [...candidates, ...diff.cells];
  const main = ranked.find((cell) => cell.tasks.length > 0) ?? ranked[0]!;
  const { title, verdict, blocks } = diffDocument(diff, (cell) => rightOf(diff, cell));
  const reader = pairReader(sides);
  writePage(path, {
    title,
    overview: html`${header(title, diff.b.createdAt, diff.marks)}
      <main id="overview">
        <h1 tabindex="-1">${verdict}</h1>
        ${blocksHtml(blocks.slice(0, 1))}
        <section class="card" aria-label="Scores">${blocksHtml(blocks.slice(1, 2))}</section>
        ${blocksHtml(blocks.slice(2))} ${grid}
      </main>`,
    data: { cells: columns.map(pageCell), pair: pairs[rightOf(diff, main)]!, pairs, tasks },
    slots: columns.flatMap(({ episodes }, cell) =>
      episodes.map(({ task, trial }) => ({ cell, task, trial })),
    ),
    episodeAt({ cell: column, ...episode }) {
      const [cell, name] = [diff.cells[column >> 1]!, SIDES[column % 2]!];
      return {
        view: reader.view(name, cell, episode)!,
        parting: name === 'b' ? reader.parting(cell, episode) : null,
      };
    },
  });
}
