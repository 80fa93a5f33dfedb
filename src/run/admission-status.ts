/** Whether a cell may start a wide run, by the verdicts on record. */
import { type CellSpec, type Finding, type GateRules, gateRulesSchema } from '../records/manifest.js';
import { canonical } from '../util/json.js';
import { counted } from '../util/text.js';
import { type GateVerdict, verdictsOn } from './admissions.js';
import { changesSince, describeChanges, FINGERPRINT_VERSION } from './fingerprint.js';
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
  cell: Cell,
  verdicts: readonly GateVerdict[],
): GateVerdict | undefined {
  const own = verdictsOn(cell, verdicts).filter(
    ({ rules }) =>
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
  cell: Cell,
  rules: GateRules,
  verdicts: readonly GateVerdict[],
): string | null {
  const { harness, model } = cell.spec;
  const who = `${harness} (${model})`;
  const latest = verdictsOn(cell, verdicts).at(-1);
  if (latest && !latest.admitted) return `${who} was refused by its last gate.`;
  const own = verdicts.filter((verdict) => verdict.admitted && verdict.harness === harness);
  const nearest = latest ?? own.findLast((verdict) => verdict.model === model) ?? own.at(-1);
  if (!nearest) return `${who} has no admission on record.`;
  const changes =
    nearest.fingerprintVersion === FINGERPRINT_VERSION
      ? changesSince(nearest.fingerprintParts, cell) || ruleChanges(nearest.rules, rules)
      : 'it is from an earlier version of twoloop, which did not see what a loop reads';
  if (changes) return `The admission of ${who} is void: ${changes}.`;
  const refusal = refusalAbove(nearest, cell, verdicts);
  return refusal ? refusalInForceText(refusal) : null;
}

/** Makes retrying until lucky visible. */
export function earlierRefusals(cells: readonly Cell[], verdicts: readonly GateVerdict[]): Finding[] {
  return cells.flatMap((cell) => {
    const { harness, model } = cell.spec;
    const refusals = verdictsOn(cell, verdicts).filter(({ admitted }) => !admitted);
    if (refusals.length === 0) return [];
    const recent = refusals
      .slice(-3)
      .map(({ runId, failedChecks }) => `${runId} (${failedChecks.map((c) => c.name).join(', ')})`);
    const message = `This same fingerprint was refused ${counted(refusals.length, 'time')} before: ${recent.join(', ')}.`;
    return [{ code: 'earlier_refusals', harness, model, task: null, message }];
  });
}
