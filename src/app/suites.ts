import { createInterface } from 'node:readline';
import { cacheFolder, findTau2Data, PINNED_VERSION } from '../../adapters/tau2/data/folder.js';
import { UsageError } from '../util/errors.js';
import type { Suite } from '../records/suite.js';
import { findName } from '../util/text.js';
import type { Settings } from './settings/schema.js';

/** Enter means yes. Ctrl-C and Ctrl-D mean no. */
function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.on('close', () => resolve(false));
    terminal.question(`${question} [Y/n] `, (answer) => {
      resolve(/^(y|yes|)$/i.test(answer.trim()));
      terminal.close();
    });
  });
}

async function offerDownload(): Promise<string> {
  const fact = `The airline data of tau2-bench ${PINNED_VERSION} is not on this machine.`;
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  if (!canAsk || !(await agrees(`${fact} Download it (7 MB) into ${cacheFolder()}?`))) {
    throw new UsageError(
      `${fact} Run "twoloop data" to download it, or name a copy with --data or TAU2_DATA_DIR.`,
    );
  }
  const { fetchTau2Data } = await import('../cli/commands/data.js');
  return (await fetchTau2Data()).folder;
}

/** Resolves `--suite`. The caller closes what it opened. Only `--data`, not `TAU2_DATA_DIR`, replaces `airline`. */
export async function openSuite({ suite, data }: Pick<Settings, 'suite' | 'data'>): Promise<Suite> {
  const domain = /^tau2:(.+)$/i.exec(suite.trim())?.[1];
  if (domain) {
    const { openPythonSuite } = await import('../../adapters/tau2/python/suite.js');
    return openPythonSuite(domain.trim(), data);
  }
  const name = findName(suite, ['airline', 'tau2-airline']);
  if (!name)
    throw new UsageError(`There is no suite "${suite}". Choose airline, tau2-airline or tau2:DOMAIN.`);
  if (name === 'airline' && !data) return (await import('../../tasks/bundled-suite.js')).openBundledSuite();
  const folder = findTau2Data(data) ?? (await offerDownload());
  return (await import('../../tasks/folder-suite.js')).openFolderSuite(name, folder);
}
