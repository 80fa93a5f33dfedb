/** Findings in words, one item per cell and code, and what the judge had to do with the misses. */
import { percent } from '../../util/format.js';
import { groupBy } from '../../util/group.js';
import { clip, counted } from '../../util/text.js';
import type { StoredFinding } from '../../records/manifest.js';
import { type Cause, type CellSummary, sameCell, type Summary } from '../../records/summary.js';
import { sum } from '../../analysis/stats/basics.js';
import { type Ending, isHarnessFault, isOutsideFault } from '../../records/episode.js';
import { type Item, placesOf } from '../document.js';
import { CAUSE_WORDS, missDetails } from './misses.js';

const TRACEBACKS_SHOWN = 3;

/** These findings list every episode, even one that never started and so has nothing to tell. */
const LOSSES: Record<string, (ending: Ending) => boolean> = {
  lost_episodes: isHarnessFault,
  incomplete: isOutsideFault,
};

const METHOD_WORDS: Record<string, string> = {
  logprobs: 'by logprobs',
  label: 'by a parsed label',
  unparsed: 'by a draw, as the answer named no option',
  'built-in': 'by the built-in model',
};

/** The end of stderr for each different way in which the cell lost episodes. Numbers vary, so they do not count. */
function tracebacks({ label, episodes }: CellSummary, cell: number): Item[] {
  const printed = episodes.filter(({ stderr }) => stderr !== undefined);
  const kinds = [
    ...groupBy(printed, ({ ending, stderr }) => `${ending} ${stderr?.replace(/\d+/g, '')}`).values(),
  ];
  return kinds.slice(0, TRACEBACKS_SHOWN).map((alike) => {
    const { task, trial, ending, detail, stderr } = alike[0]!;
    const more = alike.length > 1 ? ` and ${alike.length - 1} more like it` : '';
    const why = detail === undefined ? ending : `${ending} (${detail.replace(/\.$/, '')})`;
    const subject = `${label}, task ${clip(task, 200)}${more}`;
    return { subject, episode: { cell, task, trial }, text: `${why}. Its stderr ends:`, quote: stderr };
  });
}

/** One cell's findings of one code: each total, or else the first task's, and then where it was seen. */
function groupItems(group: readonly StoredFinding[], cells: readonly CellSummary[]): Item[] {
  const { code, harness } = group[0]!;
  const index = cells.findIndex(sameCell(group[0]!));
  const cell = cells[index];
  const totals = group.filter(({ task }) => task === null);
  const isLoss = LOSSES[code];
  const occurrences =
    cell && isLoss
      ? placesOf(
          index,
          cell.episodes.filter(({ ending }) => isLoss(ending)),
          ({ ending }) => ending,
        )
      : group.flatMap(({ task, trial = 0, step, message }) =>
          task === null ? [] : { cell: index, task, trial, ...step, text: message },
        );
  const items = (totals.length > 0 ? totals : group.slice(0, 1)).map(({ message }, at, all) => ({
    subject: cell?.label ?? harness ?? undefined,
    code,
    text: message,
    occurrences: at === all.length - 1 ? occurrences : [],
  }));
  return [...items, ...(cell && code === 'lost_episodes' ? tracebacks(cell, index) : [])];
}

export function findingItems({ findings, cells }: Summary): Item[] {
  const groups = groupBy(findings, ({ code, harness, model }) => JSON.stringify([code, harness, model]));
  return [...groups.values()].flatMap((group) => groupItems(group, cells));
}

function calibrationItems({ label, choices }: CellSummary): Item[] {
  if (!choices?.calibration) return [];
  const details = choices.calibration.map(({ from, to, decisions, right, meanProbability }) => ({
    text: `${percent(from)} to ${percent(to)} sure (${percent(meanProbability)} on average): right in ${right} of ${decisions} (${percent(right / decisions)})`,
  }));
  return [
    { subject: label, text: "The judge's accuracy, where an option led to an expected write:", details },
  ];
}

/** For each harness that uses `/choose`. A refused cell's misses already stand under its gate checks. */
export function choiceItems(summary: Summary): Item[] {
  const refused = summary.gates.filter(({ admitted, complete }) => complete && !admitted);
  return summary.cells.flatMap((cell) => {
    if (cell.choices === null) return [];
    const methods = Object.entries(cell.choices.methods).filter(([, count]) => count > 0);
    const causes = Object.entries(cell.choices.causes) as [Cause, number][];
    const how = methods.map(([method, count]) => `${counted(count, 'decision')} ${METHOD_WORDS[method]}`);
    const missed = sum(causes.map(([, count]) => count));
    const why = causes.map(([cause, count]) => `${count} ${CAUSE_WORDS[cause]}`).join(', ');
    const misses = missed === 0 ? '' : ` ${counted(missed, 'missed action')}: ${why}.`;
    const details = missed === 0 || refused.some(sameCell(cell)) ? [] : missDetails(cell, summary);
    const item = { subject: cell.label, text: `${how.join(', ')}.${misses}`, details };
    return [item, ...calibrationItems(cell)];
  });
}
