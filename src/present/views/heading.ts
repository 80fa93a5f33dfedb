/** Who played, and the marks and notes that every view of a run shows. */
import { type Mark, marksOf } from '../../analysis/marks.js';
import { type CellSummary, isImported, type Summary, userModelOf } from '../../records/summary.js';
import { counted } from '../../util/text.js';

export const modelText = ({ model, builtInModel }: Pick<CellSummary, 'model' | 'builtInModel'>): string =>
  builtInModel ? `${model} (built in)` : model;

export const sizeText = (tasks: number, trials: number): string =>
  `${counted(tasks, 'task')} × ${counted(trials, 'trial')}`;

/** One line for the cells that share the run's plan and user, and one for each that has its own. */
function partiesOf(summary: Summary): string[] {
  const { cells, user } = summary;
  const models = [...new Set(cells.filter((cell) => !isImported(cell)).map(modelText))];
  const player = modelText({ model: user.model ?? 'unknown', builtInModel: user.builtIn });
  const shared = `${models.length > 1 ? 'Models' : 'Model'}: ${models.join(', ')}. User: ${player}.`;
  const own = cells.filter(isImported).map((cell) => {
    const size = sizeText(cell.planned / cell.trials, cell.trials);
    return `${cell.label}: model ${modelText(cell)}, user ${userModelOf(cell, summary) ?? 'unknown'}, ${size}.`;
  });
  return models.length > 0 ? [shared, ...own] : own;
}

export function headingOf(summary: Summary): (string | Mark)[] {
  return [...partiesOf(summary), ...marksOf(summary), ...summary.notes];
}
