import { groupBy } from '../../util/group.js';
import { counted } from '../../util/text.js';
import type { HistoryEntry } from '../../run/history.js';
import type { Block } from '../document.js';
import { fraction, listed, mebibytes, UNKNOWN, whole } from '../../util/format.js';
import { renderTerminal } from '../render/terminal.js';
import { sizeText } from '../../analysis/marks.js';
import { modelText } from './heading.js';
import { passRate } from './score-text.js';

const HEAD = ['run', 'commit', 'pass^1', 'actions', 'total\nturns', 'peak RSS\nMiB', 'lost', 'marks'];

export function entryMarks(
  { kind, admitted, dirty, forced, replayOf, reuseOf, complete, replaced }: HistoryEntry,
  dirtyWord = 'dirty',
): string[] {
  const gate = kind === 'gate' && admitted !== null && (admitted ? 'admitted' : 'refused');
  const all = [gate, dirty && dirtyWord, forced !== null && 'forced', replayOf !== null && 'replay'];
  return [
    ...all,
    reuseOf !== null && 'reuse',
    replaced !== undefined && 'resumed',
    !complete && 'incomplete',
  ].filter((mark) => mark !== false);
}

function row(entry: HistoryEntry): string[] {
  const { runId, commit, actions, turns, peakRssMiB, lost } = entry;
  const figures = [passRate(entry), fraction(actions), whole(turns), mebibytes(peakRssMiB), String(lost)];
  return [runId, commit?.slice(0, 7) ?? UNKNOWN, ...figures, entryMarks(entry).join(' ')];
}

/** Entries share a table only when their figures are of the same thing. */
function seriesOf(entry: HistoryEntry): string {
  const { harness, scriptedUser, suite, set, tasks, taskIds, trials } = entry;
  const players = `${modelText(entry)}${scriptedUser ? ' and the scripted user' : ''}`;
  const size =
    entry.kind === 'gate'
      ? `gates of ${counted(trials, 'trial')}, each with any tasks that it drew`
      : sizeText(tasks, trials);
  return `${harness} with ${players}, on ${suite} ${taskIds === null ? set : `tasks ${listed(taskIds)}`} (${size})`;
}

export function renderHistory(entries: readonly HistoryEntry[]): string {
  const byHarness = [...groupBy(entries, ({ harness }) => harness).values()].flat();
  const tables = [...groupBy(byHarness, seriesOf)].map(([title, series]): Block => ({
    title,
    grid: { head: HEAD, rows: series.map(row), textColumns: 2 },
  }));
  const reasons = new Set(
    entries.flatMap(({ runId, forced }) => (forced === null ? [] : [`${runId} was forced: ${forced}`])),
  );
  const key = [
    ...(entries.some(({ dirty }) => dirty) ? ['dirty: run on uncommitted code.'] : []),
    ...reasons,
  ];
  return renderTerminal({
    title: `${counted(entries.length, 'entry', 'entries')}, oldest first. A run's id starts with its date and time in UTC.`,
    blocks: key.length > 0 ? [...tables, { lines: key }] : tables,
  });
}
