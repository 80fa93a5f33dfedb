/** A run's findings, refusals and violations for the short answer: each cause once, the weightiest first. */
import { gateCheckText } from '../../analysis/gate/checks.js';
import { isHarnessFault, isOutsideFault } from '../../records/episode.js';
import { kindOf, weightOrder } from '../../records/findings.js';
import type { StoredFinding } from '../../records/manifest.js';
import { type CellSummary, type EpisodeSummary, sameCell, type Summary } from '../../records/summary.js';
import { listed } from '../../util/format.js';
import { groupBy } from '../../util/group.js';
import type { Item, Place } from '../document.js';
import { wrap, WIDTH } from '../render/wrap.js';
import { isBuiltInsConduct } from '../../analysis/conduct/totals.js';
import { conductItems } from './conduct-text.js';
import { admissionText, suspectText } from './gate-text.js';
import { missDetails } from './misses.js';

const QUOTE_LINES = 12;
const QUOTE_WIDTH = WIDTH - '    | '.length;

export interface KeyPoint {
  item: Item;
  /** It puts the table in doubt, or says why a loop fell short. */
  isFault: boolean;
  /** An episode that shows it. */
  place?: Place;
}

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '');

/** A line that was printed again, as by a retry, stands once. A stack keeps both ends: languages differ in which matters. */
function shortStderr(stderr: string): string {
  const all = stderr.replaceAll('\t', '  ').split('\n');
  const distinct = [...groupBy(all, withoutNumbers).values()].map(([line]) => line!).filter((l) => l.trim());
  const isFrame = (at: number): boolean => /^\s/.test(distinct[at] ?? '');
  const isInner = (at: number): boolean => [-2, -1, 0, 1, 2].every((step) => isFrame(at + step));
  const lines = distinct.flatMap((line, at) => (!isInner(at) ? line : isInner(at - 1) ? [] : '    …'));
  const rows = (kept: string[]): number => wrap(kept.join('\n'), QUOTE_WIDTH, 'margin').length;
  while (lines.length > 1 && rows(lines) > QUOTE_LINES) {
    const frame = lines.findLastIndex((line, at) => /^\s/.test(line) && /^\s/.test(lines[at - 1] ?? ''));
    lines.splice(Math.max(frame, 0), 1);
  }
  return lines.join('\n');
}

interface Found {
  finding: StoredFinding;
  cell: CellSummary | undefined;
}

/** The loss that the finding's message quotes. */
const firstLoss = ({ finding, cell }: Found): EpisodeSummary | undefined =>
  finding.code === 'lost_episodes' ? cell?.episodes.find(({ ending }) => isHarnessFault(ending)) : undefined;

/** Whether another finding about the same cell, or the advice under the answer, already says why. */
function isExplained({ finding: { code }, cell }: Found, all: readonly Found[], isAdvised: boolean): boolean {
  const others = all.filter((other) => other.finding.code !== code && other.cell === cell);
  const has = (wanted: string): boolean => others.some(({ finding }) => finding.code === wanted);
  const allRefused = (isLoss: typeof isHarnessFault): boolean =>
    cell?.episodes.every(({ ending, refusedRequests }) => !isLoss(ending) || refusedRequests) ?? false;
  if (code === 'lost_episodes') return has('refused_requests') && allRefused(isHarnessFault);
  if (code === 'incomplete')
    return isAdvised || has('replay_diverged') || (has('refused_requests') && allRefused(isOutsideFault));
  if (cell === undefined || kindOf(code) !== 'symptom') return false;
  return others.some(({ finding }) => kindOf(finding.code) === 'cause');
}

/** One point for all the cells that share a finding, unless they lost their episodes in different ways. */
function findingPoint(alike: readonly Found[], { findings, cells }: Summary): KeyPoint {
  const [{ finding, cell }] = alike as [Found];
  const { code, message } = finding;
  const names = (found: readonly Found[]): string =>
    listed([...new Set(found.flatMap((one) => one.cell?.label ?? one.finding.harness ?? []))], 90);
  const same = alike.filter((one) => one.finding.message === message);
  const rest = alike.filter((one) => !same.some((shown) => shown.cell === one.cell));
  const stderr = firstLoss(alike[0]!)?.stderr;
  const seen = cell && findings.find((one) => one.code === code && one.task && sameCell(one)(cell));
  return {
    item: {
      subject: names(same) || undefined,
      code,
      text: `${message}${names(rest) && ` Likewise ${names(rest)}.`}${stderr ? ' Its stderr ends:' : ''}`,
      quote: stderr && shortStderr(stderr),
    },
    isFault: kindOf(code) === 'doubt' || kindOf(code) === 'cause',
    place: seen && { cell: cells.indexOf(cell), task: seen.task!, trial: seen.trial ?? 0 },
  };
}

function findingPoints(summary: Summary, isAdvised: boolean): KeyPoint[] {
  const all = summary.findings
    .filter(({ task, code }) => task === null && kindOf(code) !== 'note')
    .sort((a, b) => weightOrder(a.code) - weightOrder(b.code))
    .map((finding) => ({ finding, cell: summary.cells.find(sameCell(finding)) }));
  const causeOf = (found: Found): string => {
    const loss = firstLoss(found);
    return `${found.finding.code} ${loss?.ending} ${withoutNumbers(loss?.stderr ?? '')}`;
  };
  const unexplained = all.filter((found) => !isExplained(found, all, isAdvised));
  return [...groupBy(unexplained, causeOf).values()].map((alike) => findingPoint(alike, summary));
}

/** Loops that failed the same checks stand together. A refusal with a known cause is no news, but a gate lists its checks unless nothing ran to its end. */
function refusalPoints(summary: Summary): KeyPoint[] {
  const { gates, cells, findings, kind } = summary;
  const refused = gates.flatMap((gate) => {
    const cell = cells.find(sameCell(gate));
    if (!cell || gate.admitted || !gate.complete) return [];
    const hasCause = findings.some((one) => sameCell(one)(cell) && kindOf(one.code) === 'cause');
    const failed = gate.checks.filter(({ ok }) => !ok).map((check) => gateCheckText(check, cell));
    const isNoNews = kind === 'gate' ? cell.lost === cell.planned : hasCause;
    return isNoNews ? [] : [{ gate, cell, failed, hasCause }];
  });
  return [...groupBy(refused, ({ failed }) => failed.join()).values()].map((alike) => {
    const { gate, cell, failed, hasCause } = alike[0]!;
    const [miss] = hasCause ? [] : missDetails(cell, summary, 1);
    const also = listed(alike.slice(1).map((one) => one.cell.label));
    const details = [
      ...failed.map((text) => ({ ok: false, text })),
      ...(gate.modelSuspect ? [{ text: suspectText(gate) }] : []),
      ...(miss && kind === 'gate' ? [miss] : []),
    ];
    const text = `${cell.label} ${admissionText(gate, kind)} by the gate.${also && ` Likewise ${also}.`}`;
    return { item: { text, details }, isFault: kind === 'gate', place: miss?.episode };
  });
}

/** Each loop's first violation. */
function violationPoints(summary: Summary): KeyPoint[] {
  const points = conductItems(summary).flatMap(({ occurrences: [place] = [], ...item }) =>
    place && !isBuiltInsConduct(summary.cells[place.cell]!) ? [{ item, isFault: false, place }] : [],
  );
  return [...groupBy(points, ({ place }) => place.cell).values()].map(([first]) => first!);
}

export function keyPoints(summary: Summary, isAdvised: boolean): KeyPoint[] {
  const found = findingPoints(summary, isAdvised);
  return [
    ...found.filter(({ isFault }) => isFault),
    ...refusalPoints(summary),
    ...found.filter(({ isFault }) => !isFault),
    ...violationPoints(summary),
  ];
}
