import { groupBy } from '../../util/group.js';
import { counted } from '../../util/text.js';
import type { Probe } from '../../run/history.js';
import type { Block } from '../document.js';
import { fraction, listed, mebibytes, rate, UNKNOWN } from '../../util/format.js';
import { renderTerminal } from '../render/terminal.js';

const HEAD = ['run', 'commit', 'pass^1', 'actions', 'total\nturns', 'peak RSS\nMiB', 'lost', 'marks'];

function marks({ kind, admitted, dirty, forced, replayOf, complete }: Probe): string {
  const gate = kind === 'gate' && admitted !== null && (admitted ? 'admitted' : 'refused');
  const all = [
    gate,
    dirty && 'dirty',
    forced !== null && 'forced',
    replayOf !== null && 'replay',
    !complete && 'incomplete',
  ];
  return all.filter(Boolean).join(' ');
}

function row(probe: Probe): string[] {
  const { runId, commit, pass1, actions, turns, peakRssMiB, lost } = probe;
  const figures = [rate(pass1), fraction(actions), String(turns), mebibytes(peakRssMiB), String(lost)];
  return [runId, commit?.slice(0, 7) ?? UNKNOWN, ...figures, marks(probe)];
}

/** Probes share a table only when their figures are of the same thing. */
function seriesOf(probe: Probe): string {
  const { harness, model, builtInModel, scriptedUser, suite, set, tasks, taskIds, trials } = probe;
  const players = `${model}${builtInModel ? ' (built in)' : ''}${scriptedUser ? ' and the scripted user' : ''}`;
  const size = `${counted(tasks, 'task')} × ${counted(trials, 'trial')}`;
  return `${harness} with ${players}, on ${suite} ${taskIds === null ? set : `tasks ${listed(taskIds)}`} (${size})`;
}

export function renderHistory(probes: readonly Probe[]): string {
  const byHarness = [...groupBy(probes, ({ harness }) => harness).values()].flat();
  const tables = [...groupBy(byHarness, seriesOf)].map(([title, series]): Block => ({
    title,
    grid: { head: HEAD, rows: series.map(row), textColumns: 2 },
  }));
  const reasons = new Set(
    probes.flatMap(({ runId, forced }) => (forced === null ? [] : [`${runId} was forced: ${forced}`])),
  );
  const key = [...(probes.some(({ dirty }) => dirty) ? ['dirty: run on uncommitted code.'] : []), ...reasons];
  return renderTerminal({
    title: `${counted(probes.length, 'probe')}, oldest first. A run's id starts with its date and time in UTC.`,
    blocks: key.length > 0 ? [...tables, { lines: key }] : tables,
  });
}
