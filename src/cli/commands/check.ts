import { checkHarness, checkText } from '../../app/check/check.js';
import { EXIT } from '../../util/errors.js';
import type { CommandHandler } from '../command.js';
import { resolveHarnesses } from '../../app/harnesses.js';
import { print, printJson } from '../output.js';
import { openSuite } from '../../app/suites.js';

/** A probe takes a few requests, so the settings' limit for a whole episode would only hide a hang. */
const PROBE_TIMEOUT_S = 45;

export const run: CommandHandler = async ({ args, flags, settings, json }) => {
  const [harness] = await resolveHarnesses({ ...settings, harness: args.map((given) => given.trim()) });
  const timeout = flags.timeout === undefined ? PROBE_TIMEOUT_S : settings.timeout;
  const suite = await openSuite(settings);
  const report = await checkHarness(harness!, suite, { timeout, maxRss: settings.maxRss }).finally(() =>
    suite.close(),
  );
  if (json) printJson(report);
  else print(checkText(report));
  return report.ok ? EXIT.done : EXIT.refused;
};
