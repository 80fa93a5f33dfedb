/** A run in Terminal-Bench's first format: `results.json`, with `run_metadata.json` beside it where that was kept. */
import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import type { Ending } from '../../../src/records/episode.js';
import { groupBy } from '../../../src/util/group.js';
import { digestOf, isObject } from '../../../src/util/json.js';
import { ancestorsOf } from '../../../src/util/paths.js';
import { bareTask, checkSize, lenient, NO_MODEL, settingsHash, UNKNOWN_MODEL } from '../../audit/cell.js';
import { foldersIn } from '../../audit/find.js';
import { stemOf } from '../../audit/manifest.js';
import type { Agent, Outcome, Trial } from '../../audit/trials.js';
import {
  amountSchema,
  graded,
  nameSchema,
  readIfThere,
  readResult,
  spendOf,
  timesOf,
  usageOf,
} from './files.js';
import { roleOf, usesNoModel } from './trial.js';

const resultSchema = z.object({
  id: lenient(nameSchema),
  task_id: nameSchema,
  trial_name: lenient(z.string()),
  instruction: lenient(z.string().trim()),
  is_resolved: z.boolean().nullable(),
  failure_mode: z.string().trim().toLowerCase().nullish(),
  parser_results: lenient(z.record(z.string(), z.string())),
  total_input_tokens: amountSchema,
  total_output_tokens: amountSchema,
  trial_started_at: lenient(z.string()),
  agent_started_at: lenient(z.string()),
  agent_ended_at: lenient(z.string()),
});
type Result = z.infer<typeof resultSchema>;

/** A run's file, or one trial's. */
const fileSchema = z.preprocess(
  (file) => (isObject(file) && !('results' in file) ? { results: [file] } : file),
  z.object({ results: z.array(resultSchema) }),
);

const metadataSchema = z.object({
  agent_name: nameSchema,
  model_name: lenient(nameSchema),
  /** Can hold a key: it is compared, and never stored. */
  agent_kwargs: z.unknown().optional(),
  task_ids: z.array(nameSchema).nullish(),
  n_attempts: z.int().min(1).nullish(),
});
type Metadata = z.infer<typeof metadataSchema>;

/** Any other mode is `other`. So is `unknown_agent_error`, which is also written when Docker fails. */
const ENDINGS = new Map<string, Ending>([
  ['unset', 'agent_stop'],
  ['none', 'agent_stop'],
  ['test_timeout', 'agent_stop'],
  ['parse_error', 'agent_stop'],
  ['agent_timeout', 'timeout'],
  ['context_length_exceeded', 'context_window_exceeded'],
  ['output_length_exceeded', 'agent_error'],
  ['fatal_llm_parse_error', 'agent_error'],
  ['agent_installation_failed', 'not_run'],
]);

function outcomeOf(result: Result): Outcome {
  const { is_resolved: isResolved, parser_results: tests } = result;
  const mode = result.failure_mode ?? 'unset';
  const ending = ENDINGS.get(mode) ?? 'other';
  const detail = mode === 'unset' || mode === 'none' ? null : `Terminal-Bench recorded ${mode}`;
  const grade = graded(
    isResolved === null ? (detail ?? 'the tests gave no result') : { reward: Number(isResolved) },
  );
  const testLog = Object.entries(tests ?? {})
    .map(([name, status]) => `${status} ${name}`)
    .join('\n');
  return {
    ending,
    detail,
    ...(ending !== 'not_run' && grade),
    testLog: testLog || undefined,
    partlyRecorded: true,
    spend: spendOf(usageOf({ input: result.total_input_tokens, output: result.total_output_tokens })),
    ...timesOf(result.agent_started_at, result.agent_ended_at),
  };
}

/** The leaderboard names an entry's folder DATE_AGENT_MODEL, and some entries say it nowhere else. */
function agentOf(run: string, given: string, metadata: Metadata | undefined): Agent {
  const folders = [resolve(run), ...ancestorsOf(resolve(run))];
  const [entry] = folders.flatMap((folder) => [...basename(folder).matchAll(/^\d{8}_([^_]+)_([^_]+)$/g)]);
  const agent = metadata?.agent_name ?? entry?.[1] ?? stemOf(given);
  const named = metadata?.model_name?.replace(/^[^/]+\//, '') ?? entry?.[2];
  const model = usesNoModel(agent) ? NO_MODEL : (named ?? UNKNOWN_MODEL);
  const settings = settingsHash(metadata?.agent_kwargs);
  return {
    key: digestOf([agent, model, settings, entry?.[0] ?? null]),
    agent,
    model,
    role: roleOf(agent),
    settings,
  };
}

/** `run` is a result file, or the folder of a run that stopped before it wrote one. `given` is the user's path. */
export function readTerminalBench(run: string, given: string): Trial[] {
  const isFolder = statSync(run).isDirectory();
  const metadata = readIfThere(metadataSchema, join(isFolder ? run : dirname(run), 'run_metadata.json'));
  const results = isFolder
    ? foldersIn(run)
        .flatMap(foldersIn)
        .flatMap((trial) => readIfThere(resultSchema, join(trial, 'results.json')) ?? [])
    : readResult(fileSchema, run).results;
  const shared = { agent: agentOf(run, given, metadata), run, suite: 'terminal-bench' };
  const byTask = groupBy(results, ({ task_id: id }) => id);
  const ids = [...new Set([...byTask.keys(), ...(metadata?.task_ids ?? [])])].sort();
  // A trial's name is TASK.2-of-5.RUN.
  const attempts =
    metadata?.n_attempts ?? Number(/\.\d+-of-(\d+)\./.exec(results[0]?.trial_name ?? '')?.[1] ?? 1);
  checkSize(run, ids.length, attempts);
  return ids.flatMap((id) => {
    const own = byTask.get(id) ?? [];
    return [
      ...own.map((result) => ({
        ...shared,
        task: { ...bareTask(id), scenario: result.instruction ?? '' },
        id: result.id ? `${result.id} ${id} ${result.trial_name}` : undefined,
        startedAt: result.trial_started_at,
        read: () => outcomeOf(result),
      })),
      ...Array.from({ length: Math.max(0, attempts - own.length) }, () => ({
        ...shared,
        task: bareTask(id),
      })),
    ];
  });
}
