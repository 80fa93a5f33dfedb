import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { findName } from '../../src/util/text.js';

export const BUNDLED_SUITES = ['airline', 'tau2-airline', 'code'];

/** Whether a value of `--suite` is the path of a folder. One with a bundled suite's name is `./NAME`. */
export function isSuiteFolder(suite: string, from: string = '.'): boolean {
  if (findName(suite, BUNDLED_SUITES)) return false;
  try {
    return statSync(resolve(from, suite.trim())).isDirectory();
  } catch {
    return false;
  }
}
