/** What differs between audited cells besides the loop. */
import { type Finding, NO_USER, runFinding } from '../../src/records/manifest.js';
import { scoringHash } from '../../src/records/task.js';
import { listed } from '../../src/util/format.js';
import { groupBy } from '../../src/util/group.js';
import { counted } from '../../src/util/text.js';
import { type ImportedCell, NO_MODEL, UNKNOWN_MODEL } from './cell.js';

export type NamedCell = ImportedCell & { name: string };

const varies = <T>(items: readonly T[], valueOf: (item: T) => unknown): boolean =>
  new Set(items.map(valueOf)).size > 1;

const each = (cells: readonly NamedCell[], valueOf: (cell: NamedCell) => string): string =>
  cells.map((cell) => `${cell.name}: ${valueOf(cell)}`).join('; ');

function taskDifference(cells: readonly NamedCell[]): string | null {
  const tasks = cells.flatMap((cell) => cell.tasks);
  const byId = groupBy(tasks, ({ id }) => id);
  const shared = [...byId].filter(([, versions]) => versions.length === cells.length);
  const changed = shared.filter(([, versions]) => varies(versions, scoringHash)).map(([id]) => id);
  const domains = [...new Set(cells.map(({ domain }) => domain))];
  const parts = [
    domains.length > 1 && `their domains are ${listed(domains, 80)}`,
    shared.length < byId.size && `${shared.length} of ${counted(byId.size, 'task id')} are in every cell`,
    changed.length > 0 && `the same id holds other content for ${listed(changed, 80)}`,
  ].filter((part) => part !== false);
  return parts.length > 0
    ? `The cells' tasks differ: ${parts.join('; ')}. Their totals are not comparable.`
    : null;
}

function modelDifference(cells: readonly NamedCell[]): string | null {
  const models = each(cells, ({ model }) => model);
  if (cells.length > 1 && cells.some(({ model }) => model === UNKNOWN_MODEL))
    return `Not every cell's model is recorded (${models}), so a difference may not be the loop's alone.`;
  return varies(cells, ({ model }) => model)
    ? `The cells' models differ (${models}), so a difference is not the loop's alone.`
    : null;
}

export function differencesOf(cells: readonly NamedCell[]): Finding[] {
  const userOf = ({ solo, userModel }: NamedCell): string =>
    solo || userModel === NO_USER ? 'no user' : (userModel ?? 'unknown');
  const asking = cells.filter(({ model }) => model !== NO_MODEL);
  const byModel = [...groupBy(asking, ({ model }) => model).values()];
  const messages = {
    models_differ: modelDifference(asking),
    model_settings_differ:
      byModel.some((same) => varies(same, ({ settings }) => settings)) &&
      'Cells share a model but not its settings, such as temperature, reasoning effort or time limits, ' +
        "so a difference is not the loop's alone.",
    users_differ:
      varies(cells, userOf) &&
      `The cells' users differ (${each(cells, userOf)}), and the user's model moves scores too.`,
    tasks_differ: taskDifference(cells),
  };
  return (Object.entries(messages) as [keyof typeof messages, string | false | null][]).flatMap(
    ([code, message]) => (message ? [runFinding(code, message)] : []),
  );
}
