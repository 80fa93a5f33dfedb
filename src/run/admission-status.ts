/** Whether a cell may start a wide run, by the verdicts on record. */
import { type CellSpec, type Finding, type GateRules, gateRulesSchema } from '../records/manifest.js';
import { canonical } from '../util/json.js';
import { counted } from '../util/text.js';
import type { GateVerdict } from './admissions.js';
import { changesToUnwritten, describeChanges } from './fingerprint.js';
import type { Cell } from './setup.js';

const MAX_NARROW_TASKS = 5;
const MAX_NARROW_EPISODES = 30;
const DEFAULT_SET = gateRulesSchema.parse({}).tasks;

/** What makes a run wide, in words; `null` for a narrow one, which needs no admission. */
export function wideSize(tasks: number, trials: number): string | null {
  if (tasks > MAX_NARROW_TASKS) return counted(tasks, 'task');
  return tasks * trials > MAX_NARROW_EPISODES ? `${tasks * trials} episodes a cell` : null;
}

export function needsAdmission({ role, harness }: CellSpec): boolean {
  return role === 'candidate' && harness !== 'reference';
}

function changesOf(then: Partial<GateRules>, now: Partial<GateRules>): string {
  const parts = (rules: Partial<GateRules>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(rules).map(([key, value]) => [`gate.${key}`, canonical(value).replaceAll('"', '')]),
    );
  return describeChanges(parts(then), parts(now));
}

const limitsOf = ({ tasks: _tasks, policy: _policy, ...limits }: GateRules): Partial<GateRules> => limits;

/**
 * A control set named in the settings is binding. Without one, any set given to `gate --tasks` will do.
 * An admission asked for as `classic` ends when the settings no longer ask for that.
 */
function ruleChanges(then: GateRules, now: GateRules): string {
  const isStricter = then.policy === 'classic' && now.policy === 'sequential';
  const binding = (rules: GateRules): Partial<GateRules> => ({
    ...limitsOf(rules),
    ...(now.tasks !== DEFAULT_SET && { tasks: rules.tasks }),
    ...(isStricter && { policy: rules.policy }),
  });
  return changesOf(binding(then), binding(now));
}

/** A sequential gate takes as many tasks as it needs, so no set is larger. */
const outweighs = (
  { rules, taskCount }: Pick<GateVerdict, 'rules' | 'taskCount'>,
  refusal: GateVerdict,
): boolean => rules.policy === 'sequential' || taskCount >= refusal.taskCount;

/** The refusal of the cell, by the same limits, that a pass of `gate` would leave in force. */
export function refusalAbove(
  gate: Pick<GateVerdict, 'rules' | 'taskCount'>,
  { fingerprint }: CellSpec,
  verdicts: readonly GateVerdict[],
): GateVerdict | undefined {
  const own = verdicts.filter(
    ({ rules, ...verdict }) =>
      verdict.fingerprint === fingerprint &&
      changesOf(limitsOf(rules), limitsOf(gate.rules)) === '' &&
      !(gate.rules.policy === 'classic' && rules.policy === 'sequential'),
  );
  const isLifted = (refusal: GateVerdict, index: number): boolean =>
    own.slice(index + 1).some((later) => later.admitted && outweighs(later, refusal));
  return own.findLast(
    (verdict, index) => !verdict.admitted && !outweighs(gate, verdict) && !isLifted(verdict, index),
  );
}

export function refusalInForceText({ harness, model, runId, taskCount }: GateVerdict): string {
  return (
    `${harness} (${model}) was refused on ${counted(taskCount, 'task')} by gate run ${runId}, ` +
    'and a smaller set does not override that.'
  );
}

/** `null` when the cell holds an admission, else why it does not. */
export function lackOfAdmission(
  { spec: cell, harness: today }: Pick<Cell, 'spec' | 'harness'>,
  rules: GateRules,
  verdicts: readonly GateVerdict[],
): string | null {
  const who = `${cell.harness} (${cell.model})`;
  const latest = verdicts.findLast(({ fingerprint }) => fingerprint === cell.fingerprint);
  if (latest && !latest.admitted) return `${who} was refused by its last gate.`;
  if (latest) {
    const changes = ruleChanges(latest.rules, rules) || changesToUnwritten(latest.unwritten ?? {}, today);
    if (changes) return `The admission of ${who} is void: ${changes}.`;
    const refusal = refusalAbove(latest, cell, verdicts);
    return refusal ? refusalInForceText(refusal) : null;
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
