import { packagePath } from '../../util/paths.js';
import { readText } from '../../store/files.js';
import type { Template } from './starter.js';

const FILE = 'shop.mjs';

export const suiteTemplate: Template = () => ({
  files: { [FILE]: readText(packagePath('adapters/custom/example', FILE)) },
  settings: `suite: ${FILE}\n`,
  next: (hasSettings) =>
    ['twoloop tasks --check', 'twoloop compare --tasks dev'].map((command) =>
      hasSettings ? `${command} --suite ${FILE}` : command,
    ),
});
