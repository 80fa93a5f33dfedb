import { renderMarkdown } from '../../present/render/markdown.js';
import { writeOutput } from '../../store/output.js';
import { regressionJunit } from '../../present/views/test-suites.js';
import { judgeRegression, STATUS_OF } from '../../analysis/regress/judge.js';
import { loadSummary } from '../../run/load-summary.js';
import { regressionDocument } from '../../present/views/regression-text.js';
import { renderTerminal } from '../../present/render/terminal.js';
import type { CommandHandler } from '../command.js';
import { print, printJson } from '../output.js';

export const run: CommandHandler = async ({ args: [baseline = '', later = ''], flags, settings, json }) => {
  const { out, regress: tolerances } = settings;
  const regression = judgeRegression(loadSummary(out, baseline), loadSummary(out, later), tolerances);
  const document = regressionDocument(regression);
  if (json) printJson(regression);
  else print(renderTerminal(document));
  if (typeof flags.junit === 'string') writeOutput(flags.junit, regressionJunit(regression));
  if (typeof flags.markdown === 'string') writeOutput(flags.markdown, renderMarkdown(document));
  return STATUS_OF[regression.verdict];
};
