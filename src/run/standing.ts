/** Whether a cell may start a wide run, as a pure function of the verdicts on record. */
import { canonical } from '../util/json.js';
import { counted } from '../util/text.js';
import { type CellSpec, type Finding, type GateRules, gateRulesSchema } from '../records/manifest.js';
import { describeChanges } from './fingerprint.js';
import type { GateVerdict } from './admissions.js';

/** A run of more tasks than this needs admissions. */
export const MAX_NARROW_TASKS = 5;
const DEFAULT_SET = gateRulesSchema.parse({}).tasks;

export function needsAdmission({ role, harness }: CellSpec): boolean {
  return role === 'candidate' && harness !== 'reference';
}

/** A control set named in the settings is binding. Without one, any set given to `gate --tasks` will do. */
function ruleChanges(then: GateRules, now: GateRules): string {
  const parts = (rules: GateRules): Record<string, string> =>
    Object.fromEntries(
      Object.entries(rules).map(([key, value]) => [`gate.${key}`, canonical(value).replaceAll('"', '')]),
    );
  return describeChanges(
    parts(now.tasks === DEFAULT_SET ? { ...then, tasks: DEFAULT_SET } : then),
    parts(now),
  );
}

/** `null` when the cell holds an admission, else why it does not. The latest verdict on a fingerprint stands. */
export function lackOfAdmission(
  cell: CellSpec,
  rules: GateRules,
  verdicts: readonly GateVerdict[],
): string | null {
  const who = `${cell.harness} (${cell.model})`;
  const latest = verdicts.findLast(({ fingerprint }) => fingerprint === cell.fingerprint);
  if (latest && !latest.admitted) return `${who} was refused by its last gate.`;
  if (latest) {
    const changes = ruleChanges(latest.rules, rules);
    return changes ? `The admission of ${who} is void: ${changes}.` : null;
  }
  const own = verdicts.filter(({ harness, admitted }) => admitted && harness === cell.harness);
  const nearest = own.findLast(({ model }) => model === cell.model) ?? own.at(-1);
  if (!nearest) return `${who} has no admission on record.`;
  return `The admission of ${who} is void: ${describeChanges(nearest.fingerprintParts, cell.fingerprintParts)}.`;
}

/** Makes retrying until lucky visible. */
export function earlierRefusals(cells: readonly CellSpec[], verdicts: readonly GateVerdict[]): Finding[] {
  return cells.flatMap(({ harness, model, fingerprint }) => {
    const refusals = verdicts.filter((verdict) => verdict.fingerprint === fingerprint && !verdict.admitted);
    if (refusals.length === 0) return [];
    const recent = refusals
      .slice(-3)
      .map(({ runId, failedChecks }) => `${runId} (${failedChecks.map((c) => c.name).join(', ')})`);
    const message = `This same fingerprint was refused ${counted(refusals.length, 'time')} before: ${recent.join(', ')}.`;
    return [{ code: 'earlier_refusals', harness, model, task: null, message }];
  });
}
