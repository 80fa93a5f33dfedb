/** The wiring: opens the suite, the harnesses and the models that the settings name. */
import { scriptedUser } from '../../adapters/builtin/scripted-user.js';
import { UsageError } from '../util/errors.js';
import type { HarnessSpec } from '../records/harness.js';
import { digestOf } from '../util/json.js';
import { Redactor, secretsIn } from '../util/secrets.js';
import type { Suite } from '../records/suite.js';
import type { CellSpec } from '../records/manifest.js';
import type { RunControl } from '../util/run-control.js';
import { fingerprintParts } from '../run/fingerprint.js';
import type { Cell, Reporter, Rig } from '../run/rig.js';
import type { Settings } from './settings/schema.js';
import { referenceName, resolveHarnesses } from './harnesses.js';
import { castModels } from './models.js';
import { openSuite } from './suites.js';

function assertDomain({ name, domains }: HarnessSpec, suite: Suite): void {
  if (!domains || domains.includes(suite.domain)) return;
  throw new UsageError(
    `${name} has no pack for the ${suite.domain} domain, only for ${domains.join(', ')}. ` +
      'Name the harnesses to run, such as --harness reference --harness noop.',
  );
}

/** Checks everything that can be checked for free, lends the rig to `use`, and closes it. */
export async function withRig<T>(
  settings: Settings,
  { control, reporter, offline = false }: { control: RunControl; reporter: Reporter; offline?: boolean },
  use: (rig: Rig) => Promise<T>,
): Promise<T> {
  const cast = castModels(settings, control, offline);
  const harnesses = await resolveHarnesses(settings);
  const reference = referenceName(settings, harnesses);
  const { apiKeyEnv, modelArgs, userModelArgs } = settings;
  const started = [...harnesses, ...Object.values(settings.harnesses)].map(({ command, env }) => [
    command,
    env,
  ]);
  const secrets = secretsIn([modelArgs, userModelArgs, cast.baseUrl, started]);
  const redactor = new Redactor([process.env[apiKeyEnv]?.trim(), ...secrets]);

  const suite = await openSuite(settings);
  try {
    for (const harness of harnesses) assertDomain(harness, suite);
    const cells = cast.agents.flatMap((model) =>
      harnesses.map((harness): Cell => {
        const parts = fingerprintParts(harness, model, { settings, suite, cast, redactor });
        const spec: CellSpec = {
          harness: harness.name,
          model: model.name,
          role: harness.name === 'noop' ? 'baseline' : harness.name === reference ? 'reference' : 'candidate',
          builtInModel: model.builtIn,
          fingerprint: digestOf(parts),
          fingerprintParts: parts,
        };
        return { spec, harness, model };
      }),
    );
    return await use({
      settings,
      suite,
      cast,
      cells,
      scriptedUser: (task) => suite.scriptedUser?.(task) ?? scriptedUser(task.scenario, suite.handOffTools),
      control,
      redactor,
      reporter: { ...reporter, notice: (text) => reporter.notice(redactor.text(text)) },
    });
  } finally {
    await Promise.all([suite.close(), cast.close()]);
  }
}
