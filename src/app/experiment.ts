/** Opens the suite, the harnesses and the models that the settings name. */
import type { Model, Parties } from '../model/model.js';
import type { Harness } from '../process/isolation/worlds.js';
import type { Isolation } from '../records/harness.js';
import type { CellSpec } from '../records/manifest.js';
import type { Suite } from '../records/suite.js';
import { FINGERPRINT_VERSION, fingerprintParts, type Parts } from '../run/fingerprint.js';
import { assertConfined, chooseIsolation, isolate } from '../run/isolate.js';
import type { Reuse } from '../run/reuse.js';
import {
  type Cell,
  DEFAULT_CONCURRENCY,
  type Reporter,
  type RunContext,
  type RunModels,
} from '../run/setup.js';
import { TwoloopError } from '../util/errors.js';
import { digestOf } from '../util/json.js';
import { RunControl } from '../util/run-control.js';
import { harnessesFor, referenceName, resolveHarnesses } from './harnesses.js';
import { openModels } from './models.js';
import { envWithoutCredentials, redactorFor, withoutKeysInTools } from './secrets.js';
import type { Settings } from './settings/schema.js';
import { openSuite, workspaceFolderOf } from './suites.js';

/** Whoever called a command: the CLI, or a program that uses the library. */
export interface Host extends Reporter {
  /** Aborting it interrupts the run, as Ctrl-C does. */
  signal?: AbortSignal;
}

export interface Experiment {
  settings: Settings & { concurrency: number };
  suite: Suite;
  models: RunModels;
  cells: Cell[];
  isolation: Isolation;
  context: RunContext;
  /** With `--reuse`. It serves every run of the experiment, a gate's too. */
  reuse?: Reuse;
}

function defaultConcurrency({ sharesPorts }: Suite, { notice }: Reporter): number {
  if (!sharesPorts) return DEFAULT_CONCURRENCY;
  notice(
    "Episodes run one at a time, as these tasks share the machine's ports. If none listens on one, raise --concurrency.",
  );
  return 1;
}

function cellOf(harness: Harness, models: Parties, reference: string, parts: Parts): Cell {
  const { agent, second = {} } = models;
  const others = Object.entries(second).filter(([, { name }]) => name !== agent.name);
  const spec: CellSpec = {
    harness: harness.name,
    model: agent.name,
    role: harness.name === 'noop' ? 'baseline' : harness.name === reference ? 'reference' : 'candidate',
    builtInModel: agent.builtIn || others.some(([, { builtIn }]) => builtIn),
    fingerprint: digestOf(parts),
    fingerprintParts: parts,
    fingerprintVersion: FINGERPRINT_VERSION,
    share: harness.share && Object.keys(harness.share),
    version: harness.program?.version,
    ...(others.length > 0 && {
      models: Object.fromEntries(others.map(([asked, { name }]) => [asked, name])),
    }),
  };
  return { spec, harness, models };
}

/**
 * Checks everything that can be checked for free, lends the experiment to `use`, and closes it.
 * `offline`: a recording will answer, so no key, price or budget applies.
 */
export async function withExperiment<T>(
  settings: Settings,
  { signal, offline = false, ...host }: Host & { offline?: boolean },
  use: (experiment: Experiment) => Promise<T>,
): Promise<T> {
  const control = new RunControl(offline ? null : settings.maxCost);
  // Known from its name, since a missing key should be reported before a suite that is slow to open.
  const isWorkspace = workspaceFolderOf(settings.suite) !== null;
  // A workspace task has no user to play.
  const models = await openModels(
    isWorkspace ? { ...settings, userModel: 'scripted' } : settings,
    control,
    offline,
  );
  const named = await resolveHarnesses(settings);
  const reference = referenceName(settings, named);
  const isolation = await chooseIsolation(settings.isolation);
  const seconds = new Map<string, Record<string, Model>>();
  for (const { name, models: names } of named) if (names) seconds.set(name, await models.openSecond(names));
  const real = [...models.agents, ...[...seconds.values()].flatMap(Object.values<Model>)].find(
    ({ builtIn }) => !builtIn,
  );
  if (real && (isWorkspace || named.some(({ ownTools }) => ownTools)))
    await assertConfined(isolation, settings.isolation, real.name);
  const opened = await openSuite(settings, host);
  const redactor = redactorFor(settings, named, opened);
  const suite = withoutKeysInTools(opened, redactor);
  const reporter = { ...host, notice: (text: string) => host.notice(redactor.text(text)) };
  const interrupt = (): void => control.interrupt();
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();
  const harnesses: Harness[] = [];
  try {
    for (const spec of harnessesFor(suite, named, settings, reporter))
      harnesses.push(await isolate(spec, { isolation, out: settings.out, suite }));
    const cells = models.agents.flatMap((agent) =>
      harnesses.map((harness) => {
        const parties = {
          agent,
          second: seconds.get(harness.name),
          user: models.user,
          grader: models.grader,
        };
        const conditions = { env: envWithoutCredentials(harness), suite, limits: settings };
        return cellOf(harness, parties, reference, fingerprintParts(harness, parties, conditions, redactor));
      }),
    );
    const concurrency = settings.concurrency ?? defaultConcurrency(suite, reporter);
    return await use({
      settings: { ...settings, concurrency },
      suite,
      models,
      cells,
      isolation,
      context: { control, reporter, redactor },
    });
  } catch (error) {
    if (error instanceof TwoloopError) error.message = redactor.text(error.message);
    throw error;
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await Promise.all([suite.close(), models.close(), ...harnesses.map(({ worlds }) => worlds?.close())]);
  }
}
