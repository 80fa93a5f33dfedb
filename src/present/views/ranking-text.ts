/** A ranking in words. */
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import { hasNoRewards } from '../../analysis/tally.js';
import type { Summary } from '../../records/summary.js';
import { joined, rate, UNKNOWN } from '../../util/format.js';
import { counted } from '../../util/text.js';
import type { Block } from '../document.js';
import { passRate, passShare } from './score-text.js';
import type { Sentence } from './verdict.js';

type Ranking = NonNullable<Summary['ranking']>;

/** The rest are counted, so that a large grid still has a headline. */
const NAMES_SHOWN = 6;

function named(loops: Ranking, text: (loop: Ranking[number]) => string = ({ label }) => label): string {
  if (loops.length <= NAMES_SHOWN + 1) return joined(loops.map(text));
  return joined([...loops.slice(0, NAMES_SHOWN).map(text), `${loops.length - NAMES_SHOWN} more`]);
}

/** It names every loop. At least two of them have a rank. */
export function rankingSentence(ranking: Ranking, { tasks, cells }: Summary): Sentence {
  const scoreOf = ({ cell }: Ranking[number]): string => passShare(cells[cell]!);
  const withScore = (loop: Ranking[number]): string => `${loop.label} (${scoreOf(loop)})`;
  const first = ranking.filter(({ rank }) => rank === 1);
  const lower = ranking.filter(({ rank }) => rank !== null && rank > 1);
  const unranked = ranking.filter(({ rank }) => rank === null);
  const rest = unranked.length > 0 ? ` No rank for ${named(unranked)}, as some episodes have no grade.` : '';
  const isLevel = first.length > 1 && new Set(first.map(scoreOf)).size === 1;
  const leaders = isLevel ? named(first) : named(first, withScore);
  const each = isLevel ? `: each passes ${scoreOf(first[0]!)}` : '';
  if (lower.length === 0) {
    const what = tasks.length < MIN_TASKS ? counted(tasks.length, 'task') : 'This run';
    return [what, ` cannot tell ${leaders} apart on pass^1${each}.${rest}`];
  }
  const top = `${leaders} ${first.length > 1 ? 'share first place' : 'ranks first'} on pass^1${each}`;
  return ['', `${top}. ${named(lower, withScore)} ${lower.length > 1 ? 'rank' : 'ranks'} lower.${rest}`];
}

export function rankingBlocks({ ranking, cells }: Summary): Block[] {
  if (!ranking) return [];
  const rows = ranking.map(({ cell, label, rank }) => [
    label,
    String(rank ?? UNKNOWN),
    ...(hasNoRewards(cells[cell]!)
      ? [UNKNOWN, UNKNOWN]
      : [passRate(cells[cell]!), cells[cell]!.pass1Interval?.map(rate).join(' to ') ?? UNKNOWN]),
  ]);
  const title = 'Ranking (1 plus the loops proven better, with one 5% over all pairs)';
  return [{ title, grid: { head: ['harness', 'rank', 'pass^1', '95% interval'], rows, textColumns: 1 } }];
}
