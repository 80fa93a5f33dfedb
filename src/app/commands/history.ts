import { type Probe, readProbes } from '../../run/history.js';
import type { Reporter } from '../../run/setup.js';
import { pickNames } from '../select-cells.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

/** The figures of `harnesses`, or else of all, in each run of the results folder. */
export async function history(
  harnesses: string[],
  options: SettingOptions,
  reporter: Reporter,
): Promise<{ out: string; probes: Probe[] }> {
  const { out } = await loadSettings(options);
  const { probes, unreadable } = readProbes(out);
  for (const reason of unreadable) reporter.notice(`A run is left out. ${reason}`);
  const known = probes.map(({ harness }) => harness);
  const names = known.length === 0 ? [] : pickNames(harnesses, known, 'harness');
  return { out, probes: probes.filter(({ harness }) => names.includes(harness)) };
}
