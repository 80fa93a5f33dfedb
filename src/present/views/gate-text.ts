/** The admission checks in words. */
import { gateCheckText } from '../../analysis/gate/checks.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import { type GateResult, sameCell, type Summary } from '../../records/summary.js';
import { listed } from '../../util/format.js';
import type { Item } from '../document.js';
import { missDetails } from './misses.js';

/** Only a run of `twoloop gate` grants an admission. */
export function admissionText({ admitted, complete }: GateResult, kind: Summary['kind']): string {
  if (!complete) return 'has no verdict, as its run is incomplete';
  return `${kind === 'gate' ? 'is' : 'would be'} ${admitted ? 'admitted' : 'refused'}`;
}

export function gateItem(gate: GateResult, summary: Summary): Item {
  const cell = summary.cells.find(sameCell(gate));
  const text = `${cell?.label ?? gate.harness} ${admissionText(gate, summary.kind)}.`;
  if (!cell || !gate.complete) return { text };
  const checks = gate.checks.map((check) => ({ ok: check.ok, text: gateCheckText(check, cell) }));
  const suspect = `The reference fails this too, so the model (${gate.model}) is the suspect, not the loop.`;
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
  ].flatMap((line) => (line ? [{ text: line }] : []));
  return {
    text,
    details: [...checks, ...stages, ...(gate.modelSuspect ? [{ text: suspect }] : []), ...misses],
  };
}
