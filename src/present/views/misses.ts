/** Missed actions in words: each beside the nearest call, with its cause where that is known. */
import { clip } from '../../util/text.js';
import type { Cause, CellSummary, Miss, Summary } from '../../records/summary.js';
import type { Detail } from '../document.js';

/** Under a wide run's table. A control set lists them all. */
const MISSES_SHOWN = 5;

export const CAUSE_WORDS: Record<Cause, string> = {
  never_offered: 'never offered',
  not_chosen: 'offered but not chosen',
  not_executed: 'chosen but not executed',
};

function causeText({ cause, decision, detour }: Miss): string {
  if (cause === null) return '';
  if (decision === null) return ` Cause: ${CAUSE_WORDS[cause]}.`;
  const over = decision.passedOver === null ? '' : ` over "${decision.passedOver}"`;
  const where = `decision ${decision.index + 1}, "${decision.question}"`;
  const waited = detour
    ? ` The call may have waited for decision ${detour.index + 1}, where it took the unexpected "${detour.chosen}".`
    : '';
  return ` Cause: ${CAUSE_WORDS[cause]}; at ${where}, the judge took "${decision.chosen}"${over}.${waited}`;
}

export function missText(miss: Miss): string {
  const how = miss.differences.length > 0 ? ` (${miss.differences.join('; ')})` : '';
  const nearest = miss.nearest === null ? 'none to that tool' : `${miss.nearest}${how}`;
  return `missed ${miss.action}. Nearest call: ${nearest}.${causeText(miss)}`;
}

/** The first `limit` of a cell's missed actions. */
export function missDetails(cell: CellSummary, { cells }: Summary, limit: number = MISSES_SHOWN): Detail[] {
  const all = cell.episodes.flatMap(({ task, trial, missed = [] }) =>
    missed.map((miss) => ({ task, trial, miss })),
  );
  const shown = all.slice(0, limit).map(({ task, trial, miss }) => ({
    subject: `Task ${clip(task, 200)}${cell.trials > 1 ? `, trial ${trial}` : ''}`,
    text: missText(miss),
    episode: {
      cell: cells.indexOf(cell),
      task,
      trial,
      ...(miss.decision ? { decision: miss.decision.index + 1 } : miss.nearestStep),
    },
  }));
  const more = { text: `And ${all.length - limit} more, in the report's tasks and in --json.` };
  return all.length > limit ? [...shown, more] : shown;
}
