/** twoloop's runner and tau2's, each given the same tasks and the same local provider. */
import { cpSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { summarySchema } from '../../src/records/summary.js';
import { readStored } from '../../src/store/files.js';
import { findRun, type Run } from '../../src/store/runs.js';
import type { measure, Measured } from './measure.js';

export interface Bench {
  scratch: string;
  /** tau2's data; without it the bundled suite is used. */
  data: string | undefined;
  providerUrl: string;
  /** The `dist/cli.js` to run. */
  cli: string;
  measure: typeof measure;
  /** One of a real key's length is searched for in every request. */
  key?: string;
}

const KEY = { OPENAI_API_KEY: 'unused' };

/** Throws unless every episode passed, when `mustPass`: a fast run that did less work proves nothing. */
export async function runTwoloop(
  bench: Bench,
  flags: string[],
  mustPass: boolean = true,
): Promise<Measured & { run: Run }> {
  const cwd = mkdtempSync(join(bench.scratch, 'twoloop-'));
  const suite = bench.data ? ['--suite', 'tau2-airline', '--data', bench.data] : [];
  const provider = ['--model', 'bench', '--base-url', bench.providerUrl];
  const measured = await bench.measure(
    [process.execPath, bench.cli, 'compare', ...suite, ...provider, ...flags],
    cwd,
    bench.key ? { OPENAI_API_KEY: bench.key } : KEY,
  );
  const run = findRun(join(cwd, 'results'), 'latest');
  const [cell] = readStored(summarySchema, join(run.dir, 'summary.json')).cells;
  if (mustPass && cell?.passed !== cell?.planned)
    throw new Error(`twoloop passed only ${cell?.passed} episodes`);
  return { ...measured, run };
}

export async function runTau2(bench: Bench, python: string, data: string): Promise<Measured> {
  // tau2 saves its results inside its data folder, so it gets a copy.
  const cwd = mkdtempSync(join(bench.scratch, 'tau2-'));
  cpSync(join(data, 'tau2'), join(cwd, 'data/tau2'), { recursive: true });
  const models = ['--agent-llm', 'openai/bench', '--user-llm', 'openai/bench'];
  const plan = ['--domain', 'airline', '--num-trials', '1', '--max-concurrency', '8', '--save-to', 'bench'];
  const measured = await bench.measure([python, '-m', 'tau2.cli', 'run', ...models, ...plan], cwd, {
    ...KEY,
    OPENAI_BASE_URL: bench.providerUrl,
    TAU2_DATA_DIR: join(cwd, 'data'),
    LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  });
  const results = readFileSync(join(cwd, 'data/simulations/bench/results.json'), 'utf8');
  const { simulations } = JSON.parse(results) as {
    simulations: { reward_info: { reward: number } | null }[];
  };
  const passed = simulations.filter((simulation) => simulation.reward_info?.reward === 1).length;
  if (passed !== 50) throw new Error(`tau2 passed only ${passed} episodes`);
  return measured;
}
