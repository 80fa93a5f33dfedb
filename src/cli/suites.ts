import { UsageError } from '../core/errors.js';
import type { Suite } from '../core/suite.js';
import type { Settings } from '../settings/schema.js';

/** Resolves `--suite`. The caller closes what it opened. */
export function openSuite({ suite }: Pick<Settings, 'suite' | 'data'>): Promise<Suite> {
  return Promise.reject(new UsageError(`Suite ${suite} is not built yet.`));
}
