import type { CellRegression, Figures, Regression, RunIdentity } from '../../analysis/regress/result.js';
import { highestPass1 } from '../../analysis/tally.js';
import { type Document, type Item, listBlock } from '../document.js';
import { dateTime, fraction, listed, mebibytes } from '../../util/format.js';
import { passRate } from './score-text.js';

const TITLES = { ok: 'No regression', regressed: 'REGRESSION', inconclusive: 'Inconclusive' };
const SAME_RUN =
  'SAME RUN: the baseline is this very run, so no change can show. Make a new run with twoloop compare.';

export const COLUMNS: [heading: string, value: (figures: Figures) => string][] = [
  ['pass^1', passRate],
  ['actions', ({ actions }) => fraction(actions)],
  ['peak RSS MiB', ({ peakRssMiB }) => mebibytes(peakRssMiB)],
  ['lost', ({ lost }) => String(lost)],
];

export function stampText({ runId, createdAt, git }: RunIdentity): string {
  const commit = git?.commit ? `, commit ${git.commit.slice(0, 7)}` : '';
  return `${runId} (${dateTime(createdAt)}${commit}${git?.dirty ? ', uncommitted code' : ''})`;
}

/** What was judged against what, with the marks of both runs. */
export function regressionHeading(regression: Regression): string[] {
  const { subject, baseline, run, onlyInBaseline, onlyInRun } = regression;
  return [
    `${subject}.`,
    `Run: ${stampText(run)}`,
    `Baseline: ${stampText(baseline)}`,
    ...(run.runId === baseline.runId ? [SAME_RUN] : []),
    ...run.marks,
    ...baseline.marks.filter((mark) => !run.marks.includes(mark)).map((mark) => `In the baseline: ${mark}`),
    ...(onlyInBaseline.length > 0
      ? [
          `The run lacks ${listed(onlyInBaseline)}, so it cannot pass. Run all of the baseline, or record a new one.`,
        ]
      : []),
    ...(onlyInRun.length > 0 ? [`Not judged, as the baseline lacks them: ${listed(onlyInRun)}.`] : []),
  ];
}

function cellItem({ label, verdict, checks, flipped, changed, baseline, run }: CellRegression): Item {
  const model =
    baseline.model === run.model ? `model ${run.model}` : `model ${run.model}, was ${baseline.model}`;
  const lists: [string, string[]][] = [
    ['Tasks that flipped to worse', flipped.worse],
    ['Tasks that flipped to better', flipped.better],
    ['Changed since the baseline', changed],
  ];
  return {
    text: `${label} (${model}): ${verdict}.`,
    details: [
      ...checks.map(({ ok, message }) => ({ ok, text: message })),
      ...lists.flatMap(([subject, names]) =>
        names.length > 0 ? { subject, text: `${listed(names, 2000)}.` } : [],
      ),
    ],
  };
}

/** A fall that chance can explain fails no check, but is still worth showing. */
function titleOf({ verdict, cells }: Regression): string {
  const falls = cells.flatMap(({ label, checks, baseline, run }) => {
    const isJudged = checks.some(({ name }) => name === 'pass1');
    const share = ({ actions }: Figures): number => (actions?.matched ?? NaN) / (actions?.expected ?? NaN);
    if (isJudged && highestPass1(run) < baseline.pass1)
      return `${label}'s pass^1 fell from ${passRate(baseline)} to ${passRate(run)}`;
    return isJudged && share(run) < share(baseline)
      ? `${label}'s matched actions fell from ${fraction(baseline.actions)} to ${fraction(run.actions)}`
      : [];
  });
  if (verdict !== 'ok' || falls.length === 0) return TITLES[verdict];
  return `Lower, but not proven worse: ${falls.join('; ')}. These tasks and trials cannot tell that from chance.`;
}

export function regressionDocument(regression: Regression): Document {
  const { cells, diffCommand } = regression;
  const hasActions = cells.some(({ run }) => run.actions !== null);
  const columns = COLUMNS.filter(([heading]) => hasActions || heading !== 'actions');
  const rows = cells.map(({ label, verdict, baseline, run }) => [
    label,
    verdict,
    ...columns.map(([, value]) => `${value(baseline)} → ${value(run)}`),
  ]);
  const head = ['harness', 'verdict', ...columns.map(([heading]) => heading)];
  return {
    title: titleOf(regression),
    blocks: [
      { lines: regressionHeading(regression) },
      { grid: { head, rows, textColumns: 2 } },
      ...listBlock('Checks', cells.map(cellItem)),
      ...(diffCommand ? [{ title: 'To see what changed:', code: [diffCommand] }] : []),
    ],
  };
}
