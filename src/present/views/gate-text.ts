/** The admission checks in words. */
import { isStop } from '../../records/episode.js';
import { gateCheckText } from '../../analysis/gate/checks.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import {
  type CellSummary,
  type EpisodeSummary,
  type GateResult,
  sameCell,
  type Summary,
} from '../../records/summary.js';
import { fraction, listed } from '../../util/format.js';
import { groupBy } from '../../util/group.js';
import { type Item, placesOf } from '../document.js';
import { missDetails } from './misses.js';

/** Only a run of `twoloop gate` grants an admission. */
export function admissionText({ admitted, complete }: GateResult, kind: Summary['kind']): string {
  if (!complete) return 'has no verdict, as its run is incomplete';
  return `${kind === 'gate' ? 'is' : 'would be'} ${admitted ? 'admitted' : 'refused'}`;
}

export const suspectText = ({ model }: GateResult): string =>
  `The reference fails this too, so the model (${model}) is the suspect, not the loop.`;

/** By the name of a check: what to call the episodes that count against it, and how to know them. */
const AT_FAULT: Record<string, [name: string, test: (episode: EpisodeSummary, limit: number) => boolean]> = {
  actions: ['Missed actions', ({ matched, expected }) => matched !== expected],
  peakRssMiB: [
    'Over the memory limit',
    ({ agentRssMiB, peakRssMiB }, limit) => (agentRssMiB ?? peakRssMiB ?? 0) >= limit,
  ],
  lost: ['Lost', ({ lost }) => lost],
  pass1: ['Not passed', ({ passed }) => !passed],
  passes: ['Not passed', ({ passed }) => !passed],
  unexpectedWrites: ['Unexpected writes', ({ unexpectedWrites }) => Boolean(unexpectedWrites)],
  extraWrites: ['Unexpected writes', ({ unexpectedWrites }) => Boolean(unexpectedWrites)],
  repeats: ['Repeats', ({ repeats }) => Boolean(repeats)],
  violations: ['Violations', ({ violations = [] }) => violations.length > 0],
  writes: [
    'Drawn, with missed actions',
    ({ drawn, matched, expected }) => drawn?.reason === 'writes' && matched !== expected,
  ],
  limits: ['Stopped by a limit', ({ ending, lost }) => !lost && !isStop(ending)],
};

/** A check on a total, such as the cost, is down to every episode. */
function episodesAtFault({ checks }: GateResult, cell: CellSummary, index: number): Item['episodes'] {
  const lists = checks.flatMap(({ name, ok, limit }) => {
    const [title, test] = AT_FAULT[name] ?? ['All its tasks', () => true];
    const episodes = ok ? [] : cell.episodes.filter((episode) => test(episode, limit));
    return episodes.length > 0 ? [[title, episodes] as const] : [];
  });
  return [...new Map(lists)].map(([name, episodes]) => ({
    name,
    places: placesOf(
      index,
      episodes,
      (episode) =>
        `${episode.expected === null ? '' : `${fraction(episode)} actions, `}ending ${episode.ending}`,
    ),
  }));
}

export function gateItem(gate: GateResult, summary: Summary): Item {
  const cell = summary.cells.find(sameCell(gate));
  const text = `${cell?.label ?? gate.harness} ${admissionText(gate, summary.kind)}.`;
  if (!cell || !gate.complete) return { text };
  const checks = gate.checks.map((check) => ({ ok: check.ok, text: gateCheckText(check, cell) }));
  const control = summary.kind === 'gate' || summary.tasks.length < MIN_TASKS;
  const misses = gate.admitted ? [] : missDetails(cell, summary, control ? Infinity : undefined);
  const drawn = (reason: string): string =>
    listed([
      ...new Set(cell.episodes.flatMap((one) => (one.drawn?.reason === reason ? [one.drawn.task] : []))),
    ]);
  const [again, further] = [drawn('second_look'), drawn('writes')];
  const stages = [
    again && `Second look at ${again}. Each task's better attempt counts for actions.`,
    further && `Drawn after the control set: ${further}.`,
    control &&
      gate.admitted &&
      gate.firstStageOnly &&
      'twoloop gate goes on to draw tasks that need a write, and may still refuse it.',
  ].flatMap((line) => (line ? [{ text: line }] : []));
  return {
    text,
    episodes: gate.admitted ? [] : episodesAtFault(gate, cell, summary.cells.indexOf(cell)),
    details: [...checks, ...stages, ...(gate.modelSuspect ? [{ text: suspectText(gate) }] : []), ...misses],
  };
}

/** Loops of which all the same would be said share one item. */
export function gateItems(summary: Summary): Item[] {
  const all = summary.gates.map((gate) => ({
    label: summary.cells.find(sameCell(gate))?.label ?? gate.harness,
    verdict: admissionText(gate, summary.kind),
    item: gateItem(gate, summary),
  }));
  const groups = groupBy(all, ({ verdict, item }) => JSON.stringify({ ...item, text: verdict }));
  return [...groups.values()].map((same) => {
    const [{ item, verdict }, labels] = [same[0]!, same.map(({ label }) => label)];
    return same.length === 1 ? item : { ...item, text: `Each of ${labels.join(', ')} ${verdict}.` };
  });
}
