import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, UsageError } from '../util/errors.js';
import { writeFailure } from './files.js';

/** Passes a text to `write`, in as many chunks as it likes. */
export type Producer = (write: (chunk: string) => void) => void;

const BAD_PATH = [
  'EACCES',
  'EEXIST',
  'EISDIR',
  'ELOOP',
  'ENAMETOOLONG',
  'ENOENT',
  'ENOTDIR',
  'EPERM',
  'EROFS',
];

function writeTo(path: string, produce: Producer): void {
  const file = openSync(path, 'w');
  try {
    produce((chunk) => writeFileSync(file, chunk));
  } finally {
    closeSync(file);
  }
}

function replace(path: string, produce: Producer): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeTo(temporary, produce);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Writes to a path that the user chose. A file appears whole or not at all; a pipe or device is written in place. */
export function writeOutput(path: string, content: string | Producer): void {
  const produce: Producer = typeof content === 'string' ? (write) => write(content) : content;
  try {
    if (!existsSync(path)) replace(path, produce);
    else if (statSync(path).isFile()) replace(realpathSync(path), produce);
    else writeTo(path, produce);
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    if (BAD_PATH.includes(code))
      throw new UsageError(`Cannot write ${path} (${messageOf(error)}). Choose another path.`);
    throw writeFailure(path, error);
  }
}
