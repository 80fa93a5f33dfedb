import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { writeFailure } from '../../store/files.js';
import { codeOf, UsageError } from '../../util/errors.js';
import { findName } from '../../util/text.js';
import { TEMPLATES } from '../init/templates.js';
import { DEFAULT_FILES } from '../settings/load.js';

export interface InitResult {
  template: string;
  written: string[];
  /** Files that were there already, and are as they were. */
  kept: string[];
  /** What the settings file would have held, when one was there already. */
  unwrittenSettings: string | null;
  next: string[];
}

/** Returns false, and touches nothing, when the name is taken. */
function create(path: string, content: string): boolean {
  try {
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw writeFailure(path, error);
  }
}

/** Writes a template's files into the current folder, and overwrites nothing. */
export function init(given: string | undefined, { config }: { config?: string }): InitResult {
  const names = Object.keys(TEMPLATES);
  const template = findName(given ?? '', names);
  if (template === undefined) {
    const cause = given ? `There is no template "${given}".` : 'Say what to write.';
    throw new UsageError(`${cause} Choose ${names.join(', ')}.`);
  }
  const starter = TEMPLATES[template]!(process.cwd());
  const settingsFile = config ?? DEFAULT_FILES.find((file) => existsSync(file)) ?? DEFAULT_FILES[0]!;
  const written: string[] = [];
  const kept: string[] = [];
  for (const [file, content] of Object.entries({ ...starter.files, [settingsFile]: starter.settings })) {
    (create(resolve(file), content) ? written : kept).push(file);
  }
  const hasSettings = kept.includes(settingsFile);
  return {
    template,
    written,
    kept,
    unwrittenSettings: hasSettings ? starter.settings : null,
    next: starter.next(hasSettings || config !== undefined),
  };
}
