/** What `twoloop init` can write. */
import { FRAMEWORK_TEMPLATES } from './frameworks.js';
import type { Template } from './starter.js';
import { suiteTemplate } from './suite.js';
import { workspaceTemplate } from './workspace.js';

export const TEMPLATES: Record<string, Template> = {
  ...FRAMEWORK_TEMPLATES,
  suite: suiteTemplate,
  workspace: workspaceTemplate,
};
