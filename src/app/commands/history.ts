import { type HistoryEntry, readHistory } from '../../run/history.js';
import type { Reporter } from '../../run/setup.js';
import { pickNames } from '../select-cells.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

/** The figures of `harnesses`, or else of all, in each run of the results folder. */
export async function history(
  harnesses: string[],
  options: SettingOptions,
  reporter: Reporter,
): Promise<{ out: string; entries: HistoryEntry[] }> {
  const { out } = await loadSettings(options);
  const { entries, unreadable } = readHistory(out);
  for (const reason of unreadable) reporter.notice(`A run is left out. ${reason}`);
  const known = entries.map(({ harness }) => harness);
  const names = known.length === 0 ? [] : pickNames(harnesses, known, 'harness');
  return { out, entries: entries.filter(({ harness }) => names.includes(harness)) };
}
