import { resolve } from 'node:path';
import { isFolder } from '../../src/util/paths.js';
import { findName } from '../../src/util/text.js';

export const BUNDLED_SUITES = ['airline', 'tau2-airline', 'code'];

/** Whether a value of `--suite` is the path of a folder. One with a bundled suite's name is `./NAME`. */
export function isSuiteFolder(suite: string, from: string = '.'): boolean {
  return !findName(suite, BUNDLED_SUITES) && isFolder(resolve(from, suite.trim()));
}
