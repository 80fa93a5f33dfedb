import { suiteFileKind } from '../../adapters/custom/kind.js';
import { BUNDLED_SUITES, isSuiteFolder } from '../../adapters/harbor/folder.js';
import { cacheFolder, findTau2Data, PINNED_VERSION } from '../../adapters/tau2/data/folder.js';
import { UsageError } from '../util/errors.js';
import { packagePath } from '../util/paths.js';
import { chooseIsolation } from '../run/isolate.js';
import { resolveFreshSeed } from '../run/fresh-seed.js';
import type { Reporter } from '../run/setup.js';
import { EmptySetError, type Selection, type Suite } from '../records/suite.js';
import { findName } from '../util/text.js';
import type { Task } from '../records/task.js';
import type { Settings } from './settings/schema.js';

async function offerDownload(reporter?: Reporter): Promise<string> {
  const fact = `The airline data of tau2-bench ${PINNED_VERSION} is not on this machine.`;
  if (!reporter?.confirm || !(await reporter.confirm(`${fact} Download it (7 MB) into ${cacheFolder()}?`))) {
    throw new UsageError(
      `${fact} Run "twoloop data" to download it, or name a copy with --data or TAU2_DATA_DIR.`,
    );
  }
  const { fetchTau2Data } = await import('./commands/data.js');
  return (await fetchTau2Data({}, reporter)).folder;
}

type SuiteSettings = Pick<Settings, 'suite'> &
  Partial<Pick<Settings, 'data' | 'isolation' | 'out' | 'maxRss'>>;

/** The folder of workspace tasks that `--suite` names, if it names one. */
export function workspaceFolderOf(suite: string): string | null {
  return findName(suite, ['code']) ? packagePath('tasks/code') : isSuiteFolder(suite) ? suite.trim() : null;
}

/** Resolves `--suite`. The caller closes what it opened. Only `--data`, not `TAU2_DATA_DIR`, replaces `airline`. */
export async function openSuite(
  { suite, data, isolation, out = 'results', maxRss = Infinity }: SuiteSettings,
  reporter?: Reporter,
): Promise<Suite> {
  const workspaces = workspaceFolderOf(suite);
  if (workspaces) {
    const { openWorkspaceSuite } = await import('../../adapters/harbor/suite.js');
    const notice = (text: string): void => reporter?.notice(text);
    return openWorkspaceSuite(workspaces, {
      isolation: await chooseIsolation(isolation),
      out,
      maxRss,
      notice,
    });
  }
  const kind = suiteFileKind(suite);
  if (kind) return (await import('../../adapters/custom/suite.js')).openCustomSuite(suite.trim(), kind);
  const domain = /^tau2:(.+)$/i.exec(suite.trim())?.[1];
  if (domain) {
    const { openPythonSuite } = await import('../../adapters/tau2/python/suite.js');
    return openPythonSuite(domain.trim(), data);
  }
  const name = findName(suite, BUNDLED_SUITES);
  if (!name)
    throw new UsageError(
      `There is no suite "${suite}". Choose airline, code, tau2-airline, tau2:DOMAIN, a folder of workspace tasks, or a .mjs, .ts or .yaml file of your own.`,
    );
  if (name === 'airline' && !data) return (await import('../../tasks/bundled-suite.js')).openBundledSuite();
  const folder = findTau2Data(data) ?? (await offerDownload(reporter));
  return (await import('../../tasks/folder-suite.js')).openFolderSuite(name, folder);
}

/** Resolves `--tasks`. `spec` comes back with any seed that had to be drawn. */
export async function selectTasks(
  suite: Suite,
  given: string,
  out: string,
  reporter: Reporter,
): Promise<{ spec: string; selection: Selection }> {
  const spec = resolveFreshSeed(given, out);
  const selection = await suite.select(spec);
  if (selection.refusal) throw new UsageError(selection.refusal);
  if (spec !== given) reporter.notice(`Drew a new seed. These tasks are --tasks ${spec}`);
  return { spec, selection };
}

/** The tasks that a loop may be tuned and gated on, of which a suite may have none. */
export async function devTasks(suite: Suite): Promise<Task[]> {
  try {
    return (await suite.select('dev')).tasks;
  } catch (error) {
    if (error instanceof EmptySetError) return [];
    throw error;
  }
}
