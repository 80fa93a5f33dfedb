/** The Python that has tau2, and what it is started with. */
import { join, resolve } from 'node:path';
import { findProgram } from '../../../src/process/command.js';
import { UsageError } from '../../../src/util/errors.js';
import { expandHome, packagePath } from '../../../src/util/paths.js';

export const HARNESS_FOLDER = packagePath('harnesses/tau2');

export function locate(path: string, cwd: string = '.'): string {
  return resolve(cwd, expandHome(path.trim()));
}

/** The absolute path of `TAU2_PYTHON`, which may also name a virtual environment or a checkout with one. */
export function findPython(): string {
  const given = process.env.TAU2_PYTHON?.trim() || 'python3';
  const places = given.includes('/')
    ? ['', 'bin/python', '.venv/bin/python'].map((inside) => join(locate(given), inside))
    : [given];
  const found = places.map((place) => findProgram(place, process.env.PATH ?? '')).find(Boolean);
  if (found) return found;
  throw new UsageError(
    `There is no program ${given} to run tau2 in. Set TAU2_PYTHON to a Python that has tau2-bench v1.0.1 ` +
      'installed, such as /path/to/tau2-bench/.venv/bin/python.',
  );
}

/** Added to the allow-listed environment. Sets of strings would otherwise have another order in each process. */
export const PYTHON_ENVIRONMENT = { PYTHONUTF8: '1', PYTHONHASHSEED: '0' };

/** The end of a traceback, which names the cause. */
export function lastLines(text: string, count: number = 12): string {
  return text.trimEnd().split('\n').slice(-count).join('\n');
}
