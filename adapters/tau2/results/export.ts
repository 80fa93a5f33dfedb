/** One cell of a run as one tau2 result file (docs/audit.md). */
import { isObject, type JsonObject } from '../../../src/util/json.js';
import { blankEpisode, type Ending, type Episode, isOutsideFault } from '../../../src/records/episode.js';
import { type CellPlan, cellPlans, type Manifest } from '../../../src/records/manifest.js';
import type { Task } from '../../../src/records/task.js';
import { loadEpisode, type Run, slotsOf } from '../../../src/store/runs.js';
import { marksOf, withTrafficFigures } from '../../audit/exported.js';
import { episodeExtrasSchema, runExtrasSchema } from './format.js';
import { toMessages } from './messages.js';

/** Only `infrastructure_error` leaves tau2's denominator, so a harness's own fault never gets that name. */
const TERMINATION: Record<Ending, string> = {
  user_stop: 'user_stop',
  agent_stop: 'agent_stop',
  max_steps: 'max_steps',
  too_many_errors: 'too_many_errors',
  context_window_exceeded: 'context_window_exceeded',
  agent_error: 'agent_error',
  tool_output_limit: 'agent_error',
  other: 'user_error',
  timeout: 'timeout',
  harness_exit: 'unexpected_error',
  memory_limit: 'unexpected_error',
  provider_error: 'infrastructure_error',
  replay_diverged: 'infrastructure_error',
  user_error: 'infrastructure_error',
  not_run: 'infrastructure_error',
};
const REWARD_TYPES = ['DB', 'ENV_ASSERTION', 'NL_ASSERTION', 'ACTION', 'COMMUNICATE'];
/** tau2's own limits, which an audited file's run is taken to have had. */
const DEFAULTS = { maxSteps: 200, maxErrors: 10 };

function infoOf(manifest: Manifest, cell: CellPlan): JsonObject {
  const { tasks, trials } = cell;
  const { suite, user, settings } = manifest;
  const userKind = cell.rules.solo ? 'dummy_user' : user.builtIn ? 'scripted' : 'user_simulator';
  return {
    git_commit: manifest.git?.commit ?? 'unknown',
    num_trials: trials,
    max_steps: typeof settings.maxSteps === 'number' ? settings.maxSteps : DEFAULTS.maxSteps,
    max_errors: DEFAULTS.maxErrors,
    seed: manifest.seed,
    agent_info: { implementation: cell.harness, llm: cell.model },
    user_info: { implementation: userKind, llm: cell.userModel },
    environment_info: { domain_name: cell.domain, policy: suite.policy ?? '' },
    twoloop: runExtrasSchema.parse({ ...marksOf(manifest, cell), tasks }),
  };
}

function taskOf({ id, source, scenario, expected, communicate }: Task): JsonObject {
  if (isObject(source)) return { ...source, id };
  const actions = expected.map(({ name, arguments: args, by, compareArgs }, index) => ({
    action_id: `${id}_${index}`,
    requestor: by === 'agent' ? 'assistant' : 'user',
    name,
    arguments: args,
    compare_args: compareArgs,
  }));
  return {
    id,
    user_scenario: { instructions: scenario },
    evaluation_criteria: { actions, communicate_info: communicate },
  };
}

function rewardInfoOf({ ending, reward, grade }: Episode): JsonObject | null {
  if (isOutsideFault(ending)) return null;
  const checks = (grade?.checks ?? []).filter(({ name }) => REWARD_TYPES.includes(name));
  const made = checks.filter(({ ok }) => ok !== null);
  const state = made.find(({ name }) => name === 'DB');
  return {
    reward: reward ?? 0,
    db_check: state ? { db_match: state.ok, db_reward: Number(state.ok) } : null,
    reward_basis: checks.length > 0 ? checks.map(({ name }) => name) : null,
    reward_breakdown: Object.fromEntries(made.map(({ name, ok }) => [name, Number(ok)])),
  };
}

function simulationOf(episode: Episode, { runId, createdAt }: Manifest, index: number): JsonObject {
  const { transcript, spend } = episode;
  const start = episode.startedAt ?? createdAt;
  const durationMs = episode.durationMs ?? 0;
  // tau2's own times have no zone. Reading them as UTC keeps the end in the zone of the start.
  const zoned = /(Z|[+-]\d\d:\d\d)$/.test(start);
  const end = new Date(Date.parse(zoned ? start : `${start}Z`) + durationMs).toJSON() ?? start;
  const givenTurns = transcript.filter(({ given }) => given).length;
  return {
    id: `${runId}-${episode.cell}-${index}`,
    task_id: episode.task,
    trial: episode.trial,
    timestamp: start,
    start_time: start,
    end_time: zoned ? end : end.replace(/Z$/, ''),
    duration: durationMs / 1000,
    termination_reason: TERMINATION[episode.ending],
    agent_cost: spend.agent.costUsd,
    user_cost: spend.user.costUsd,
    reward_info: rewardInfoOf(episode),
    messages: toMessages(transcript, start),
    info: { twoloop: episodeExtrasSchema.parse({ ...withTrafficFigures(episode), givenTurns }) },
  };
}

/** Passes the file to `write` one episode at a time. */
export function exportTau2({ dir, manifest }: Run, cellIndex: number, write: (chunk: string) => void): void {
  const cell = cellPlans(manifest)[cellIndex];
  if (cell === undefined) throw new RangeError(`the run has no cell ${cellIndex}`);
  const head = {
    timestamp: manifest.createdAt,
    info: infoOf(manifest, cell),
    tasks: cell.tasks.map(taskOf),
  };
  write(`${JSON.stringify(head).slice(0, -1)},"simulations":[`);
  let written = 0;
  for (const slot of slotsOf(manifest)) {
    if (slot.cell !== cellIndex) continue;
    // What an audited file lacked stays absent, and so unknown. One of ours that never ran spent nothing.
    const episode = loadEpisode(dir, slot) ?? (cell.metered ? blankEpisode(slot) : null);
    if (episode === null) continue;
    write(`${written > 0 ? ',' : ''}\n${JSON.stringify(simulationOf(episode, manifest, written++))}`);
  }
  write('\n]}\n');
}
