/** A row per planned episode (docs/export.md). What was not measured is an empty field. */
import { stringify } from 'csv-stringify/sync';
import { printable } from '../../util/text.js';
import type { CellSummary, EpisodeSummary, Summary } from '../../records/summary.js';

type Row = Record<string, string | number | boolean | null>;

function rowOf(summary: Summary, cell: CellSummary, episode: EpisodeSummary): Row {
  const { task, trial, reward, passed, ending, lost, matched, expected } = episode;
  const { unexpectedWrites, toolCalls, repeats, turns, peakRssMiB, requests, costUsd } = episode;
  return {
    runId: summary.runId,
    suite: summary.suite,
    harness: cell.harness,
    model: cell.model,
    task,
    trial,
    reward,
    passed,
    ending,
    lost,
    matched,
    expected,
    unexpectedWrites,
    toolCalls,
    repeats,
    turns,
    peakRssMiB,
    requests,
    costUsd,
    builtInModel: cell.builtInModel,
    user: cell.file ? cell.file.userModel : summary.user.model,
    forced: summary.forced,
    dirty: summary.git?.dirty ?? null,
    replayOf: summary.replayOf,
    detail: episode.detail ?? null,
  };
}

export function summaryCsv(summary: Summary): string {
  const rows = summary.cells.flatMap((cell) => cell.episodes.map((episode) => rowOf(summary, cell, episode)));
  return stringify(rows, {
    header: true,
    escape_formulas: true,
    // Spreadsheets drop leading spaces before they look for a formula, and some split on semicolons or tabs.
    quoted_match: /[;\t]/,
    cast: { boolean: String, string: (text) => printable(text).trimStart() },
  });
}
