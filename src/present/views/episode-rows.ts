/** A row per planned episode. What was not measured is an empty field. */
import { type CellSummary, type EpisodeSummary, type Summary, userModelOf } from '../../records/summary.js';
import { renderCsv, type Row } from '../render/csv.js';

/** Programs read these columns by position, so new ones go at the end. */
function rowOf(summary: Summary, cell: CellSummary, episode: EpisodeSummary): Row {
  const { runId, suite, forced, git, replayOf, reuseOf } = summary;
  const { harness, model, builtInModel } = cell;
  const { task, trial, reward, passed, ending, lost, matched, expected, detail = null } = episode;
  const { unexpectedWrites, toolCalls, repeats, turns, peakRssMiB, requests, costUsd, seconds, reused } =
    episode;
  const which = { runId, suite, harness, model, task, trial };
  const score = { reward, passed, ending, lost, matched, expected, unexpectedWrites };
  const effort = { toolCalls, repeats, turns, peakRssMiB, requests, costUsd };
  const marks = {
    builtInModel,
    user: userModelOf(cell, summary),
    forced,
    dirty: git?.dirty ?? null,
    replayOf,
  };
  const time = {
    seconds: seconds?.total ?? null,
    modelSeconds: seconds?.model ?? null,
    loopSeconds: seconds?.loop ?? null,
  };
  const reuse = { reuseOf, reusedRequests: reused ? reused.requests : 0 };
  return {
    ...which,
    ...score,
    ...effort,
    ...marks,
    detail,
    ...time,
    ...reuse,
    refusedRequests: episode.refusedRequests,
    violations: episode.violations?.length ?? null,
    replacedAttempts: episode.replaced?.length ?? 0,
  };
}

export const summaryCsv = (summary: Summary): string =>
  renderCsv(summary.cells.flatMap((cell) => cell.episodes.map((episode) => rowOf(summary, cell, episode))));
