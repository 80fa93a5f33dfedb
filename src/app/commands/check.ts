import type { Harness } from '../../process/isolation/worlds.js';
import { chooseIsolation, isolate } from '../../run/isolate.js';
import type { CheckReport } from '../../records/check.js';
import { UsageError } from '../../util/errors.js';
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
  const [spec] = await resolveHarnesses({ ...settings, harness: [name.trim()] });
  if (spec!.program)
    throw new UsageError(
      `${spec!.name} is an agent program, which does not speak the protocol itself. ` +
        `Try it on the oracle, for nothing: twoloop compare --harness ${spec!.name}`,
    );
  const timeout = (options.timeout !== undefined && settings.timeout) || PROBE_TIMEOUT_S;
  const isolation = await chooseIsolation(settings.isolation);
  const suite = await openSuite(settings, reporter);
  let harness: Harness | undefined;
  try {
    harness = await isolate(spec!, { isolation, out: settings.out, suite });
    return await checkHarness(harness, suite, { timeout, maxRss: settings.maxRss });
  } finally {
    await Promise.all([suite.close(), harness?.worlds?.close()]);
  }
}
