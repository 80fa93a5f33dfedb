/** The findings about a run as a whole (docs/results.md). */
import { clip } from '../util/text.js';
import { kindOf, weightOrder } from '../records/findings.js';
import { type Finding, type Manifest, runFinding, type StoredFinding } from '../records/manifest.js';
import type { CellSummary } from '../records/summary.js';
import { MIN_TASKS } from './stats/paired.js';
import { expectedWrites } from './score.js';
import type { Digest } from './digest.js';
import { groupBy } from '../util/group.js';

/** A run that is too narrow for a verdict serves as a control set, whatever its command. */
function controlSetWithoutWrite({ kind, gate, tasks, shard, suite: { writeTools } }: Manifest): Finding[] {
  const control = kind === 'gate' || (gate !== null && shard === null && tasks.length < MIN_TASKS);
  if (tasks.some(({ outcomeOnly }) => outcomeOnly)) return [];
  if (!control || writeTools === null || expectedWrites(tasks, writeTools) > 0) return [];
  const message =
    'No task of this control set needs a write, so a loop that cannot write would pass it. ' +
    'Gate on a set with writes too.';
  return [runFinding('control_set_without_write', message)];
}

function uncommittedCode({ git }: Manifest): Finding[] {
  if (!git?.dirty) return [];
  const base = git.commit === null ? '' : ` on top of ${git.commit.slice(0, 7)}`;
  const message = `Run on uncommitted code${base}, so no commit reproduces it. Commit before a run that counts.`;
  return [runFinding('uncommitted_code', message)];
}

function unusedGrader(
  { settings: { graderModel }, replayOf }: Manifest,
  cells: readonly CellSummary[],
): Finding[] {
  const wasAsked = cells.some(({ requests, reused }) => requests.grader !== 0 || reused?.requests.grader);
  const wasGraded = cells.some(({ episodes }) => episodes.some(({ ending }) => ending === 'user_stop'));
  if (typeof graderModel !== 'string' || replayOf !== null || wasAsked || !wasGraded) return [];
  const message =
    `--grader-model ${graderModel} graded nothing: no reward in this run rests on a natural-language assertion ` +
    `that it could check. To have it read the episodes, run twoloop review --grader-model ${graderModel}.`;
  return [runFinding('grader_unused', message)];
}

function modelChanged(cells: readonly CellSummary[], digests: readonly Digest[][]): Finding[] {
  const distinct = (values: (string | null)[]): string[] =>
    [...new Set(values.flatMap((v) => v ?? []))].sort();
  return [...groupBy([...cells.keys()], (index) => cells[index]!.model)].flatMap(([model, indexes]) => {
    const served = indexes.flatMap((index) => digests[index]!.flatMap((digest) => digest.served ?? []));
    const names = distinct(served.map((answer) => answer.model));
    const builds = distinct(served.map((answer) => answer.systemFingerprint));
    if (names.length < 2 && builds.length < 2) return [];
    const [what, values] = names.length > 1 ? ['models', names] : ['system fingerprints', builds];
    const message =
      `The provider's model changed mid-run: answers for ${model} came from ${values.length} ${what} ` +
      `(${clip(values.join(', '), 160)}). Differences between cells may come from that.`;
    return [runFinding('model_changed', message, model)];
  });
}

/** `digests` is by cell. What the manifest already notes is not said twice. */
export function runFindings(
  manifest: Manifest,
  cells: readonly CellSummary[],
  digests: readonly Digest[][],
): StoredFinding[] {
  const noted = new Set(manifest.findings.map(({ code }) => code));
  const found = [
    controlSetWithoutWrite(manifest),
    modelChanged(cells, digests),
    unusedGrader(manifest, cells),
    uncommittedCode(manifest),
  ].flat();
  return [...manifest.findings, ...found.filter(({ code }) => !noted.has(code))];
}

/** Those that put the table itself in doubt come first, and the rest stay cell by cell. */
export function mostSeriousFirst(findings: readonly StoredFinding[]): StoredFinding[] {
  const doubts = findings.filter(({ code }) => kindOf(code) === 'doubt');
  return [
    ...doubts.sort((a, b) => weightOrder(a.code) - weightOrder(b.code)),
    ...findings.filter(({ code }) => kindOf(code) !== 'doubt'),
  ];
}
