import { UsageError } from '../../src/core/errors.js';
import type { Suite } from '../../src/core/suite.js';

/** `--suite tau2:DOMAIN`. `data` is the `--data` folder, when one was given. */
export function openPythonSuite(domain: string, _data: string | undefined): Promise<Suite> {
  return Promise.reject(new UsageError(`Suite tau2:${domain} is not built yet.`));
}
