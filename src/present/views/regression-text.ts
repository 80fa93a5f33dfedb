import type { CellRegression, Figures, Regression, RunStamp } from '../../analysis/regress/result.js';
import { type Document, type Item, listBlock } from '../document.js';
import { dateTime, fraction, listed, mebibytes, rate } from '../../util/format.js';

const TITLES = { ok: 'No regression', regressed: 'REGRESSION', inconclusive: 'Inconclusive' };

const COLUMNS: [heading: string, value: (figures: Figures) => string][] = [
  ['pass^1', ({ pass1 }) => rate(pass1)],
  ['actions', ({ actions }) => fraction(actions)],
  ['peak RSS MiB', ({ peakRssMiB }) => mebibytes(peakRssMiB)],
  ['lost', ({ lost }) => String(lost)],
];

function stampText({ runId, createdAt, git }: RunStamp): string {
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
    ...run.marks,
    ...baseline.marks.filter((mark) => !run.marks.includes(mark)).map((mark) => `In the baseline: ${mark}`),
    ...(onlyInBaseline.length > 0 ? [`Not judged, as the run lacks them: ${listed(onlyInBaseline)}.`] : []),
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

export function regressionDocument(regression: Regression): Document {
  const { cells, verdict } = regression;
  const rows = cells.map(({ label, verdict, baseline, run }) => [
    label,
    verdict,
    ...COLUMNS.map(([, value]) => `${value(baseline)} → ${value(run)}`),
  ]);
  const head = ['harness', 'verdict', ...COLUMNS.map(([heading]) => heading)];
  return {
    title: TITLES[verdict],
    blocks: [
      { lines: regressionHeading(regression) },
      { grid: { head, rows, textColumns: 2 } },
      ...listBlock('Checks', cells.map(cellItem)),
    ],
  };
}
