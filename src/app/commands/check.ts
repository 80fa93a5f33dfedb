import type { CheckReport } from '../../records/check.js';
import { checkHarness } from '../check/check.js';
import { resolveHarnesses } from '../harnesses.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';
import { openSuite } from '../suites.js';
import type { Reporter } from '../../run/setup.js';

/** A probe takes a few requests, so the settings' limit for a whole episode would only hide a hang. */
const PROBE_TIMEOUT_S = 45;

export async function check(name: string, options: SettingOptions, reporter: Reporter): Promise<CheckReport> {
  const settings = await loadSettings(options);
  const [harness] = await resolveHarnesses({ ...settings, harness: [name.trim()] });
  const timeout = options.timeout === undefined ? PROBE_TIMEOUT_S : settings.timeout;
  const suite = await openSuite(settings, reporter);
  return checkHarness(harness!, suite, { timeout, maxRss: settings.maxRss }).finally(() => suite.close());
}
