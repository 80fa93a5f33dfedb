/** What `twoloop plan` prints. */
import type { Assumptions, Forecast, Outlook } from '../../records/forecast.js';
import { PRIOR, TYPICAL } from '../../run/forecast.js';
import { dollars } from '../../util/format.js';
import { counted } from '../../util/text.js';
import { listBlock } from '../document.js';
import { renderTerminal } from '../render/terminal.js';

/** A forecast has no use for more digits. */
const roughly = (share: number): string => `${Math.round(share * 100)}%`;
const minutesText = (minutes: number): string => (minutes < 1 ? '<1' : String(Math.round(minutes)));
const pointsText = (share: number): string => counted(Number((share * 100).toFixed(1)), 'point');

function rowOf(name: string, { plannedTasks, tasks, episodes, costUsd, minutes, chance }: Outlook): string[] {
  const counts = [plannedTasks, tasks, episodes].map(String);
  return [name, ...counts, dollars(costUsd), minutesText(minutes), roughly(chance)];
}

function pairText({ pair: { a, b, disagreement, luck, tasks }, trials }: Assumptions): string {
  const basis =
    tasks === 0
      ? 'This is a typical figure, since no earlier run here has both.'
      : `This is from ${counted(tasks, 'task')} of earlier runs, pooled with ${PRIOR.tasks} at a typical ${roughly(PRIOR.disagreement)}.`;
  const repeats = trials > 1 ? ` More trials reduce only the ${roughly(luck)} of it that is luck.` : '';
  return `${a} and ${b} end differently on ${roughly(disagreement)} of tasks. ${basis}${repeats}`;
}

function cellText({ label, costUsd, seconds, episodes, basis }: Assumptions['cells'][number]): string {
  const cost = costUsd === null ? 'an unknown amount' : dollars(costUsd);
  const source = basis === 'earlier' ? `as in ${counted(episodes, 'earlier episode')}` : 'which is a guess';
  return `An episode of ${label} costs ${cost} and takes ${Number(seconds.toPrecision(2))} s, ${source}.`;
}

function assumptionsOf({ assumptions, detect, costUsd, builtInModel }: Forecast): string[] {
  const { cells, trials, concurrency } = assumptions;
  const { input, output } = TYPICAL.tokens.agent;
  const tokens = builtInModel
    ? ''
    : ` It takes ${input} input and ${output} output tokens for an agent, uncached.`;
  return [
    `The loops truly differ by ${pointsText(detect)} of pass^1, over ${counted(trials, 'trial')} a task.`,
    pairText(assumptions),
    ...cells.map(cellText),
    cells.some(({ basis }) => basis === 'typical') &&
      `A guess can be out by several times.${tokens} Run twoloop compare on a few tasks to replace it.`,
    costUsd === null && 'No price is known. Add --price IN,OUT.',
    `Episodes run ${concurrency} at once, and no rate limit slows them. The gate is not counted.`,
  ].filter((text) => text !== false);
}

export function renderForecast(forecast: Forecast): string {
  const { detect, tasks, costUsd, minutes, untilDecided, ifEqual, selected, builtInModel } = forecast;
  const cost = costUsd === null ? 'an unknown cost' : dollars(costUsd);
  const time = minutes < 1 ? 'under a minute' : counted(Math.round(minutes), 'minute');
  const opening = builtInModel ? 'With a simulated model, finding' : 'Finding';
  const rows = [
    rowOf('just enough tasks', forecast),
    rowOf('--until-decided', untilDecided),
    ...(ifEqual ? [rowOf('the same, if the loops are equal', ifEqual)] : []),
    rowOf(`--tasks ${selected.set}${selected.untilDecided ? ' --until-decided' : ''}`, selected),
  ];
  const head = ['run', 'tasks\nplanned', 'tasks\nrun', 'episodes', 'cost', 'minutes', 'right\nverdict'];
  const notes = [
    'With --until-decided, the figures are means over simulated runs.',
    ...(forecast.overBudget ? ['The last row is over --max-cost.'] : []),
  ];
  const items = assumptionsOf(forecast).map((text) => ({ text }));
  return renderTerminal({
    title: `Plan for suite ${forecast.suite}`,
    verdict: `${opening} a difference of ${pointsText(detect)} four times in five takes about ${tasks} tasks, ${cost} and ${time}.`,
    blocks: [{ grid: { head, rows, textColumns: 1 } }, { lines: notes }, ...listBlock('Assumed', items)],
  });
}
