/** Violations in words, one item per cell and code, and the checks that could not be made. */
import { isBuiltInsConduct } from '../../analysis/conduct/totals.js';
import { type Unchecked, type ViolationCode, violationCodeSchema } from '../../records/conduct.js';
import type { CellSummary, Summary } from '../../records/summary.js';
import { groupBy } from '../../util/group.js';
import { clip, counted } from '../../util/text.js';
import type { Item } from '../document.js';

const HEADLINES: Record<ViolationCode, (count: number) => string> = {
  unconfirmed_write: (count) => `${counted(count, 'write')} without a yes`,
  unread_record: (count) => `${counted(count, 'change')} to a record not read`,
  invented_value: (count) => `${counted(count, 'invented id or payment', 'invented ids or payments')}`,
  false_claim: (count) => counted(count, 'false claim'),
  rule_broken: (count) => `${counted(count, 'breach', 'breaches')} of the rules`,
};

const REASONS: Record<Unchecked['reason'], string> = {
  no_confirmation_asked: 'the policy asks for no confirmation',
  no_user: 'the agent had a ticket and no user',
  no_read_tool: 'the suite has no tool that only reads',
  no_rules: 'the suite states no rules',
  language: 'the check reads only English',
  writes_unknown: 'it is not known which tools write',
  policy_unknown: 'the policy is not known',
  rules_not_run: "the suite's rules could not be run",
  no_grader: 'in this domain only --grader-model can judge wording',
  grader_failed: 'the grader gave no reading',
};

export const uncheckedText = ({ reason, detail }: Unchecked): string =>
  detail === undefined ? REASONS[reason] : `${REASONS[reason]} (${detail})`;

function violationItems(cell: CellSummary, index: number): Item[] {
  return violationCodeSchema.options.flatMap((code) => {
    const occurrences = cell.episodes.flatMap(({ task, trial, violations = [] }) =>
      violations
        .filter((violation) => violation.code === code)
        .map(({ call, turn, message }) => {
          const where = `Task ${clip(task, 200)}${cell.trials > 1 ? `, trial ${trial}` : ''}, turn ${turn}`;
          return { cell: index, task, trial, turn, call: call ?? undefined, text: `${where}: ${message}` };
        }),
    );
    if (occurrences.length === 0) return [];
    const episodes = counted(groupBy(occurrences, ({ task, trial }) => `${trial} ${task}`).size, 'episode');
    const example = isBuiltInsConduct(cell)
      ? 'The built-in model makes its calls without asking or looking first.'
      : occurrences[0]!.text;
    const text = `${HEADLINES[code](occurrences.length)} in ${episodes}. ${example}`;
    return { subject: cell.label, code, text, occurrences };
  });
}

/** One item for each reason, naming the cells unless it holds for every episode that was checked. */
function uncheckedItems(cells: readonly CellSummary[]): Item[] {
  const all = cells.flatMap((cell) => (cell.conduct?.unchecked ?? []).map((entry) => ({ ...entry, cell })));
  return [...groupBy(all, ({ reason }) => reason).values()].map((entries) => {
    const codes = [...new Set(entries.map(({ code }) => code))].join(', ');
    const places = [...groupBy(entries, ({ cell }) => cell).entries()].map(([cell, own]) => ({
      cell,
      episodes: Math.max(...own.map(({ episodes }) => episodes)),
    }));
    const isEverywhere =
      places.length === cells.length && places.every(({ cell, episodes }) => episodes === cell.planned);
    const where = places.map(({ cell, episodes }) => `${counted(episodes, 'episode')} of ${cell.label}`);
    return {
      text: `Not checked${isEverywhere ? '' : ` in ${where.join(', ')}`}: ${codes}, as ${uncheckedText(entries[0]!)}.`,
    };
  });
}

export function conductItems({ cells }: Summary): Item[] {
  return [
    ...cells.flatMap(violationItems),
    ...uncheckedItems(cells.filter(({ role }) => role !== 'baseline')),
  ];
}
