/** A run's tables: a row per cell, and passes by family. */
import { groupBy } from '../../util/group.js';
import { callerSchema } from '../../records/episode.js';
import { addKnown } from '../../records/usage.js';
import { counted } from '../../util/text.js';
import type { CellSummary, Summary } from '../../records/summary.js';
import { plannedTasks } from '../../analysis/marks.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import { hasNoRewards } from '../../analysis/tally.js';
import type { Block, Grid, Score } from '../document.js';
import {
  compact,
  dollars,
  fraction,
  mebibytes,
  percent,
  rate,
  UNKNOWN,
  whole,
  listed,
} from '../../util/format.js';
import { modelText } from './heading.js';
import { promptLines } from './prompt-text.js';
import { atLeast, passRate } from './score-text.js';

type Cells = readonly CellSummary[];
const hasActions = (cells: Cells): boolean => cells.some(({ actions }) => actions !== null);
const hasAgentMemory = (cells: Cells): boolean => cells.some(({ agentRssMiB }) => agentRssMiB != null);
/** A built-in model uses no tokens. */
const hasTokens = (cells: Cells): boolean => cells.some(({ builtInModel }) => !builtInModel);
/** There is room for it where no actions are counted. */
const hasPromptColumn = (cells: Cells): boolean =>
  !hasActions(cells) && cells.some(({ prompt }) => prompt?.firstChars);

const COLUMNS: [
  heading: string,
  value: (cell: CellSummary) => string,
  applies?: (cells: Cells) => boolean,
][] = [
  ['pass^1', (cell) => (hasNoRewards(cell) ? UNKNOWN : passRate(cell))],
  [
    'clean',
    (cell) => (cell.clean === null || hasNoRewards(cell) ? UNKNOWN : atLeast(cell, rate(cell.clean))),
    hasActions,
  ],
  ['actions', ({ actions }) => fraction(actions), hasActions],
  ['writes', ({ writes }) => fraction(writes), hasActions],
  ['unexp.\nwrites', ({ writes }) => whole(writes?.unexpected ?? null), hasActions],
  ['repeats', ({ repeats }) => whole(repeats)],
  ['total\nturns', ({ turns }) => whole(turns)],
  ['peak\nRSS MiB', ({ peakRssMiB }) => mebibytes(peakRssMiB)],
  ['agent\nRSS MiB', ({ agentRssMiB }) => mebibytes(agentRssMiB ?? null), hasAgentMemory],
  ['agent\nrequests', ({ requests }) => whole(requests.agent)],
  ['first\nprompt', ({ prompt }) => whole(prompt?.firstChars ?? null), hasPromptColumn],
  ['agent\ntokens', ({ tokens: { agent } }) => compact(agent && agent.input + agent.output), hasTokens],
  ['agent\ncost', ({ costUsd }) => dollars(costUsd.agent)],
  ['lost', ({ lost, complete }) => `${lost}${complete ? '' : '*'}`],
];

/** With several models, the rows stand under each model's name. */
export function cellGrid({ cells }: Summary): Grid {
  const columns = COLUMNS.filter(([, , applies]) => applies?.(cells) ?? true);
  const byModel = groupBy(cells, ({ model }) => model);
  const row = (name: string, cell: CellSummary): string[] => [
    name,
    ...columns.map(([, value]) => value(cell)),
  ];
  const rows =
    byModel.size === 1
      ? cells.map((cell) => row(cell.label, cell))
      : [...byModel.values()].flatMap((members) => [
          [`model ${modelText(members[0]!)}:`],
          ...members.map((cell) => row(cell.harness, cell)),
        ]);
  return { head: ['harness', ...columns.map(([heading]) => heading)], rows, textColumns: 1 };
}

function floorLines({ doNothingFloor, cells }: Summary): string[] {
  const share = (floor: number, tasks: number): string =>
    `${Number((floor * tasks).toFixed(1))} of ${counted(tasks, 'task')} (${percent(floor)})`;
  const [size, ...otherSizes] = new Set(cells.map(plannedTasks));
  if (doNothingFloor !== null && size !== undefined && otherSizes.length === 0) {
    const subject = cells.some(({ episodes }) => episodes.some(({ drawn }) => drawn))
      ? 'On the control set, doing nothing'
      : 'Doing nothing';
    return [`${subject} passes ${share(doNothingFloor, size)}.`];
  }
  if (cells.every((cell) => cell.doNothingFloor === null))
    return ['How many of these tasks doing nothing passes is not known.'];
  return cells.map(({ label, doNothingFloor: floor, planned, trials }) => {
    const passes = floor === null ? 'an unknown share' : share(floor, planned / trials);
    return `In ${label}, doing nothing passes ${passes}.`;
  });
}

function otherSpendLines({ cells }: Summary): string[] {
  return (['user', 'grader'] as const).flatMap((caller) => {
    const requests = cells.map((cell) => cell.requests[caller]).reduce(addKnown, 0);
    const cost = cells.map((cell) => cell.costUsd[caller]).reduce(addKnown, 0);
    if (!requests && !cost) return [];
    const made = requests === null ? '' : ` made ${counted(requests, 'request')} and`;
    return [
      `Beside these, the ${caller}${made} cost ${cost === null ? 'an unknown amount' : dollars(cost)}.`,
    ];
  });
}

function programLines({ cells }: Summary): string[] {
  const programs = new Set(cells.flatMap(({ harness, version }) => (version ? `${harness} ${version}` : [])));
  const pinned = "The run's model settings replace a program's own, such as its reasoning effort.";
  return programs.size === 0 ? [] : [`Versions: ${listed([...programs])}. ${pinned}`];
}

function byModelLines({ cells }: Summary): string[] {
  return cells.flatMap(({ label, byModel }) => {
    const parts = Object.entries(byModel ?? {}).map(
      ([name, { requests, costUsd }]) =>
        `${name} ${requests === null ? UNKNOWN : counted(requests, 'request')} for ${costUsd === null ? 'an unknown cost' : dollars(costUsd)}`,
    );
    return parts.length === 0 ? [] : [`${label} by model: ${parts.join(', ')}.`];
  });
}

/** A given price needs no remark. */
function costSourceLines({ cells }: Summary): string[] {
  const sources = {
    billed: 'what the provider billed',
    listed: 'from a price list (@pydantic/genai-prices)',
  };
  return Object.entries(sources).flatMap(([source, text]) => {
    const whose = callerSchema.options.flatMap((caller) =>
      cells.flatMap(({ costSource, model }) =>
        costSource[caller] !== source ? [] : caller === 'agent' ? model : `the ${caller}`,
      ),
    );
    return whose.length === 0 ? [] : `The cost of ${[...new Set(whose)].join(' and ')} is ${text}.`;
  });
}

function surplusLines({ surplus }: Summary): string[] {
  if (surplus === null) return [];
  const cost = surplus.costUsd === null ? 'an unknown amount' : dollars(surplus.costUsd);
  return [
    `Beside these, ${counted(surplus.episodes, 'episode')} had started on later tasks, and cost ${cost}.`,
  ];
}

function reusedLines({ cells }: Summary): string[] {
  const saved = cells.flatMap(({ reused }) => reused ?? []);
  if (saved.length === 0) return [];
  const total = (key: 'requests' | 'costUsd'): number | null =>
    saved.flatMap((part) => Object.values(part[key])).reduce(addKnown, 0);
  const cost = total('costUsd');
  return [
    `Requests answered from the recording: ${whole(total('requests'))}${cost ? `, worth ${dollars(cost)}` : ''}.`,
  ];
}

/** A recording answers at once, so a run that used one says little about time. */
function timeLines({ cells, replayOf, reuseOf }: Summary): string[] {
  const seconds = (value: number): string => value.toFixed(value < 10 ? 2 : 1);
  const parts = cells.flatMap(({ label, role, secondsPerEpisode }) => {
    const { total = null, ...shares } = secondsPerEpisode ?? {};
    if (total === null || role === 'baseline') return [];
    const split = Object.entries<number | null>(shares).flatMap(([part, value]) =>
      value === null || (part === 'user' && value === 0) ? [] : `${part} ${seconds(value)}`,
    );
    return `${label} ${seconds(total)}${split.length > 0 ? ` (${split.join(', ')})` : ''}`;
  });
  return parts.length === 0 || (replayOf ?? reuseOf) !== null
    ? []
    : [`Seconds an episode: ${parts.join(', ')}.`];
}

const ONLY_IN_WHOLE = [timeLines, programLines, costSourceLines];

/** The table's key, the do-nothing floor, and the time and spend that the table leaves out. */
export function tableNotes(summary: Summary, { rows }: Grid, length: 'short' | 'whole' = 'whole'): string[] {
  const key = [
    rows.some((row) => row.slice(1).includes(UNKNOWN)) && `${UNKNOWN} means not measured.`,
    summary.cells.some(({ complete }) => !complete) && '* marks an incomplete cell.',
  ].filter((part) => part !== false);
  const regraded = summary.cells.flatMap(({ label, regradedPassed, passed, planned }) =>
    regradedPassed == null
      ? []
      : [`Regraded, ${label} passes ${regradedPassed}/${planned} (recorded: ${passed}).`],
  );
  const [floor, ...otherFloors] = floorLines(summary);
  return [
    key.length > 0 ? `${floor} Key: ${key.join(' ')}` : floor!,
    ...otherFloors,
    ...[
      promptLines,
      timeLines,
      programLines,
      byModelLines,
      otherSpendLines,
      costSourceLines,
      reusedLines,
      surplusLines,
    ].flatMap((lines) => (length === 'short' && ONLY_IN_WHOLE.includes(lines) ? [] : lines(summary))),
    ...regraded,
  ];
}

/** Left out of a narrow run, where each family is a single task. */
export function familyBlocks({ cells, tasks }: Summary): Block[] {
  const families = [...new Set(cells.flatMap((cell) => cell.families.map(({ family }) => family)))].sort();
  if (families.length < 2 || tasks.length < MIN_TASKS) return [];
  const passes = (cell: CellSummary, name: string): Score | string => {
    const found = cell.families.find(({ family }) => family === name);
    if (!found || hasNoRewards(cell)) return UNKNOWN;
    const status =
      found.passed === found.planned ? 'passed' : found.passed > 0 || found.ungraded ? 'mixed' : 'failed';
    return {
      text: atLeast(found, `${found.passed}/${found.planned}`),
      status,
      beside: found.actions ? `${fraction(found.actions)} actions` : '',
    };
  };
  const rows = families.map((family) => [family, ...cells.map((cell) => passes(cell, family))]);
  const head = ['family', ...cells.map(({ label }) => label.replace(' (', '\n('))];
  return [{ title: 'Passes by family', grid: { head, rows, textColumns: 1 } }];
}
