import { judgeRegression } from '../../analysis/regress/judge.js';
import type { Regression } from '../../analysis/regress/result.js';
import { renderMarkdown } from '../../present/render/markdown.js';
import { regressionDocument } from '../../present/views/regression-text.js';
import { regressionJunit } from '../../present/views/test-suites.js';
import { loadSummary } from '../../run/load-summary.js';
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
  const regression = judgeRegression(loadSummary(out, baseline), loadSummary(out, run), tolerances);
  if (options.junit !== undefined) writeOutput(options.junit, regressionJunit(regression));
  if (options.markdown !== undefined)
    writeOutput(options.markdown, renderMarkdown(regressionDocument(regression)));
  return regression;
}
