/** What `twoloop init` can write. */
import { FRAMEWORK_TEMPLATES } from './frameworks.js';
import type { Template } from './starter.js';

export const TEMPLATES: Record<string, Template> = {
  ...FRAMEWORK_TEMPLATES,
};
