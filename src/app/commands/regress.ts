import { judgeRegression } from '../../analysis/regress/judge.js';
import type { Regression } from '../../analysis/regress/result.js';
import { renderMarkdown } from '../../present/render/markdown.js';
import { diffCommand } from '../../present/views/advice.js';
import { regressionDocument } from '../../present/views/regression-text.js';
import { regressionJunit } from '../../present/views/test-suites.js';
import { loadResults } from '../../run/load-summary.js';
import { writeOutput } from '../../store/files.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

export interface RegressOptions extends SettingOptions {
  /** Files to write the verdict to. */
  junit?: string;
  markdown?: string;
}

export async function regress(baseline: string, run: string, options: RegressOptions): Promise<Regression> {
  const { out, regress: tolerances } = await loadSettings(options);
  const [before, after] = [loadResults(out, baseline), loadResults(out, run)];
  const regression = {
    ...judgeRegression(before.summary, after.summary, tolerances),
    diffCommand: diffCommand(before.path, after.path),
  };
  if (options.junit !== undefined) writeOutput(options.junit, regressionJunit(regression));
  if (options.markdown !== undefined)
    writeOutput(options.markdown, renderMarkdown(regressionDocument(regression)));
  return regression;
}
