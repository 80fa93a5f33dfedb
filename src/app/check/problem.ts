import type { Problem } from '../../records/check.js';

const problem =
  (severity: Problem['severity']) =>
  (code: string, message: string, fix: string): Problem => ({ code, severity, message, fix });

export const error = problem('error');
export const warning = problem('warning');
