import { findTau2Data } from '../../adapters/tau2-data/folder.js';
import { UsageError } from '../core/errors.js';
import type { Suite } from '../core/suite.js';
import { findName } from '../core/text.js';
import type { Settings } from '../settings/schema.js';

/** Resolves `--suite`. The caller closes what it opened. */
export async function openSuite({ suite, data }: Pick<Settings, 'suite' | 'data'>): Promise<Suite> {
  const domain = /^tau2:(.+)$/i.exec(suite.trim())?.[1];
  if (domain)
    return (await import('../../adapters/tau2-python/suite.js')).openPythonSuite(domain.trim(), data);
  const name = findName(suite, ['airline', 'tau2-airline']);
  if (!name)
    throw new UsageError(`There is no suite "${suite}". Choose airline, tau2-airline or tau2:DOMAIN.`);
  if (name === 'airline' && !data) return (await import('../../tasks/bundled-suite.js')).openBundledSuite();
  const folder = findTau2Data(data);
  if (!folder) throw new UsageError("tau2-bench's airline data is not on this machine. Run: twoloop data");
  return (await import('../../tasks/folder-suite.js')).openFolderSuite(name, folder);
}
