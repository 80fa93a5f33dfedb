/** What changed between two runs, in words. */
import type { CellDiff, RunDiff, TaskChange, TaskFigures } from '../../analysis/run-diff.js';
import { fraction, listed } from '../../util/format.js';
import { clip, counted } from '../../util/text.js';
import { type Block, type Detail, type Document, type Item, listBlock } from '../document.js';
import { changesIn } from '../report/view.js';
import { hasPrompt, PROMPT_COLUMNS, PROMPT_TITLE } from '../views/prompt-text.js';
import { COLUMNS, stampText } from '../views/regression-text.js';
import type { Parting } from './parting.js';

/** Of each kind of change, in each cell. */
const TASKS_SHOWN = 30;

const CHANGES = {
  worse: 'Flipped to worse',
  better: 'Flipped to better',
  actions: 'Same outcome, other actions',
};
const NOT_COMPARED = {
  onlyInA: 'Only in A',
  onlyInB: 'Only in B',
  otherContent: 'Not compared, as their content differs',
  notJudged: 'Not compared, as a trial did not finish or was not graded',
};

/** In a page, B's cells come after A's. */
export type PageCellOf = (cell: CellDiff) => number;

function fingerprintItem({ label, fingerprint }: CellDiff): Item {
  if (fingerprint === null)
    return { subject: label, text: 'not known, since an audited file has no fingerprint.' };
  const details = fingerprint.map(({ part, a, b }) => ({
    subject: part,
    text: a === null ? `added (${b})` : b === null ? `removed (was ${a})` : `${a} → ${b}`,
  }));
  return {
    subject: label,
    text: details.length === 0 ? 'the same.' : `${counted(details.length, 'change')}.`,
    details,
  };
}

const outcomeText = ({ passed, trials }: TaskFigures): string =>
  trials > 1 ? `${passed}/${trials} passed` : passed > 0 ? 'passed' : 'not passed';

function taskDetail({ task, a, b, trial }: TaskChange, cell: number): Detail {
  const where = Math.max(a.trials, b.trials) > 1 ? ` See trial ${trial}.` : '';
  const actions = (a.expected ?? b.expected) === null ? '' : `, actions ${fraction(a)} → ${fraction(b)}`;
  return {
    subject: `Task ${clip(task, 200)}`,
    text: `${outcomeText(a)} → ${outcomeText(b)}${actions}.${where}`,
    episode: { cell, task, trial },
  };
}

function taskItems(cell: CellDiff, pageCellOf: PageCellOf): Item[] {
  const changed = Object.entries(CHANGES).flatMap(([kind, title]) => {
    const tasks = cell.tasks.filter(({ change }) => change === kind);
    const rest = tasks.slice(TASKS_SHOWN).map(({ task }) => task);
    const details = [
      ...tasks.slice(0, TASKS_SHOWN).map((task) => taskDetail(task, pageCellOf(cell))),
      ...(rest.length > 0 ? [{ text: `And ${listed(rest, 1000)}.` }] : []),
    ];
    return tasks.length === 0
      ? []
      : [{ subject: cell.label, text: `${title}: ${counted(tasks.length, 'task')}.`, details }];
  });
  const left = Object.entries(cell.notCompared).flatMap(([reason, tasks]) =>
    tasks.length === 0
      ? []
      : [
          {
            subject: cell.label,
            text: `${NOT_COMPARED[reason as keyof typeof NOT_COMPARED]}: ${listed(tasks)}.`,
          },
        ],
  );
  return [...changed, ...left];
}

/** A row for each run, since seven pairs of figures do not fit side by side. */
function promptBlocks({ cells }: RunDiff): Block[] {
  const rows = cells.flatMap(({ label, prompt: { a, b } }) => {
    const [before, after] = [a, b].map((side) => PROMPT_COLUMNS.map(([, text]) => text(side)));
    if (!hasPrompt(a) && !hasPrompt(b)) return [];
    if (String(before) === String(after)) return [[`${label}, in both`, ...after!]];
    return [
      [`${label} in A`, ...before!],
      [`${label} in B`, ...after!],
    ];
  });
  const head = ['harness', ...PROMPT_COLUMNS.map(([heading]) => heading)];
  return rows.length === 0 ? [] : [{ title: PROMPT_TITLE, grid: { head, rows, textColumns: 1 } }];
}

function verdictOf({ cells }: RunDiff): string {
  const flips = cells.flatMap(({ label, tasks }) => {
    const [worse, better] = ['worse', 'better'].map(
      (kind) => tasks.filter(({ change }) => change === kind).length,
    );
    return worse! + better! > 0
      ? `${label} is worse on ${counted(worse!, 'task')} and better on ${better}`
      : [];
  });
  const isPartial = cells.some(({ notCompared }) => Object.values(notCompared).flat().length > 0);
  return flips.length > 0
    ? `In B, ${flips.join('; ')}.`
    : `No task flipped${isPartial ? ', among those that can be compared' : ''}.`;
}

/** Its marks are not in it, since a page shows them in its header. */
export function diffDocument(diff: RunDiff, pageCellOf: PageCellOf = ({ bCell }) => bCell): Document {
  const { a, b, plan, cells, onlyInA, onlyInB } = diff;
  const rows = cells.map((cell) => [
    cell.label,
    ...COLUMNS.map(([, value]) => `${value(cell.a)} → ${value(cell.b)}`),
  ]);
  const tasksDiffer = cells.some(
    ({ notCompared: left }) => [left.onlyInA, left.onlyInB, left.otherContent].flat().length > 0,
  );
  const lines = [
    `A: ${stampText(a)}`,
    `B: ${stampText(b)}`,
    ...(plan.length > 0
      ? [`The plans differ: ${plan.map((one) => `${one.part} ${one.a} → ${one.b}`).join(', ')}.`]
      : []),
    ...(tasksDiffer ? ['The runs have different tasks, so their totals are not comparable.'] : []),
    ...(onlyInA.length > 0 ? [`Only in A: ${listed(onlyInA)}.`] : []),
    ...(onlyInB.length > 0 ? [`Only in B: ${listed(onlyInB)}.`] : []),
  ];
  return {
    title: 'Diff of two runs',
    verdict: verdictOf(diff),
    blocks: [
      { lines },
      { grid: { head: ['harness', ...COLUMNS.map(([heading]) => heading)], rows, textColumns: 1 } },
      ...promptBlocks(diff),
      ...listBlock('Fingerprints', cells.map(fingerprintItem)),
      ...listBlock(
        'Tasks that changed',
        cells.flatMap((cell) => taskItems(cell, pageCellOf)),
      ),
    ],
  };
}

export function partingDocument(title: string, parting: Parting): Document {
  const changes = changesIn(parting).map(({ text, lines }): Block => ({
    title: `${text} (- is A, + is B)`,
    code: lines,
  }));
  return { title, blocks: [...changes, ...(parting.note === null ? [] : [{ lines: [parting.note] }])] };
}
