/** The models and the user, and the marks and notes that every view of a run shows. */
import { type Mark, marksOf, plannedTasks, sizeText } from '../../analysis/marks.js';
import { NO_USER } from '../../records/manifest.js';
import { type CellSummary, type Summary, userModelOf } from '../../records/summary.js';

export const modelText = ({ model, builtInModel }: Pick<CellSummary, 'model' | 'builtInModel'>): string =>
  builtInModel ? `${model} (built in)` : model;

/** One line when all cells have the same user and number of episodes, and otherwise one for each. */
function partiesOf(summary: Summary): string[] {
  const { cells, user } = summary;
  const userOf = (cell: CellSummary): string =>
    modelText({ model: userModelOf(cell, summary) ?? 'unknown', builtInModel: user.builtIn });
  const settings = cells.map(
    (cell) =>
      `${user.model === NO_USER ? '' : `user ${userOf(cell)}, `}${sizeText(plannedTasks(cell), cell.trials)}`,
  );
  if (new Set(settings).size !== 1)
    return cells.map((cell, index) => `${cell.label}: model ${modelText(cell)}, ${settings[index]}.`);
  const models = [...new Set(cells.map(modelText))];
  const played = user.model === NO_USER ? '' : ` User: ${userOf(cells[0]!)}.`;
  return [`${models.length > 1 ? 'Models' : 'Model'}: ${models.join(', ')}.${played}`];
}

export function headingOf(summary: Summary): (string | Mark)[] {
  return [...partiesOf(summary), ...marksOf(summary), ...summary.notes];
}
