/**
 * How often a night is wrong, and what it costs (docs/measurements.md).
 *   npm run night-rates -- pooled [NIGHTS] [DIR]   Plays a pool of episodes once, in DIR, and deals nights from it.
 *   npm run night-rates -- whole [NIGHTS]          Runs each baseline and each night through the CLI.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WRITE_TOOLS } from '../adapters/airline/tools.js';
import { summarizeCell } from '../src/analysis/cell.js';
import { type Digest, digestEpisode } from '../src/analysis/digest.js';
import { judgeGates } from '../src/analysis/gate/judge.js';
import { baselineTrials, type SecondLook } from '../src/analysis/regress/falls.js';
import { judgeRegression, secondLooks, STATUS_OF } from '../src/analysis/regress/judge.js';
import { mean } from '../src/analysis/stats/basics.js';
import { summarize } from '../src/analysis/summarize.js';
import { totalOf } from '../src/analysis/tally.js';
import { cellPlans } from '../src/records/manifest.js';
import type { Summary } from '../src/records/summary.js';
import { episodesOf, findRun } from '../src/store/runs.js';
import { groupBy } from '../src/util/group.js';
import { packagePath } from '../src/util/paths.js';
import { seeded } from '../src/util/random.js';

const MODEL = 'oracle:0.8';
const SHOP = packagePath('adapters/custom/example/shop.mjs');
const SIX = 'price,where,cancel,refund,move,too-late';
const SUITES = [
  { size: 1, suite: SHOP, tasks: 'cancel' },
  { size: 3, suite: SHOP, tasks: 'price,where,cancel' },
  { size: 6, suite: SHOP, tasks: SIX },
  { size: 30, suite: 'airline', tasks: 'dev' },
];

const WRITES = [...WRITE_TOOLS, 'cancel_order', 'refund_order', 'change_city'];
const LOOPS = {
  unchanged: `node "${packagePath('dist/harnesses/reference.cjs')}"`,
  'cannot write': `node "${packagePath('src/testing/fixtures/loop.mjs')}" '${JSON.stringify({ hidden: WRITES })}'`,
  dead: `node "${packagePath('dist/harnesses/noop.cjs')}"`,
};
type Loop = keyof typeof LOOPS;
/** Trials of each task in the pool: of the shop's, and of the airline's. */
const POOL_TRIALS: Record<Loop, [number, number]> = {
  unchanged: [80, 24],
  'cannot write': [30, 8],
  dead: [4, 2],
};

interface Outcome {
  status: number;
  /** Of the candidate's second look. */
  further: number;
}

function twoloop(cwd: string, loop: Loop, ...args: string[]): { status: number; stdout: string } {
  const flags = ['--harness', `mine=${LOOPS[loop]}`, '--model', MODEL, '--force', 'a measurement', '--json'];
  const { status, stdout, stderr } = spawnSync('node', [packagePath('dist/cli.js'), ...args, ...flags], {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status === null || status === 2) throw new Error(stderr + stdout);
  return { status, stdout };
}

function poolOf(dir: string, suite: string, loop: Loop) {
  const isShop = suite === SHOP;
  const out = join(dir, `${isShop ? 'shop' : 'airline'} ${loop}`);
  if (!existsSync(out)) {
    const size = ['--tasks', isShop ? SIX : 'dev', '--trials', String(POOL_TRIALS[loop][isShop ? 0 : 1])];
    twoloop(dir, loop, 'compare', '--suite', suite, ...size, '--out', out);
  }
  const run = findRun(out, 'latest');
  const [plan] = cellPlans(run.manifest);
  const episodes = [...episodesOf(run)];
  const summary = summarize(run, episodes);
  if (summary.cells[0]!.lost > 0) throw new Error(`The pool in ${out} lost episodes.`);
  const digests = episodes.map((one) =>
    digestEpisode(
      one,
      plan!.tasks.find(({ id }) => id === one.task)!,
      plan!,
    ),
  );
  return {
    plan: plan!,
    summary,
    manifest: run.manifest,
    byTask: groupBy(digests, (one) => one.summary.task),
  };
}

/** Each night has a baseline of its own, and two cells: an unchanged reference, and the loop. */
function pooledNights(
  dir: string,
  { suite, tasks: spec }: (typeof SUITES)[number],
  loop: Loop,
  count: number,
) {
  const [sound, changed] = [poolOf(dir, suite, 'unchanged'), poolOf(dir, suite, loop)];
  const tasks = sound.plan.tasks.filter(({ id }) => spec === 'dev' || spec.split(',').includes(id));
  const ids = tasks.map(({ id }) => id);
  const random = seeded('nights', spec, loop);
  const deal = (pool: typeof sound, task: string, trials: number): Digest[] =>
    Array.from({ length: trials }, () => random.pick(pool.byTask.get(task)!));

  function summaryOf(seed: number, trials: number, planned: Digest[][], again: Digest[][] = []): Summary {
    const plans = [
      { ...sound.plan, tasks, trials, harness: 'reference', role: 'reference' as const },
      { ...sound.plan, tasks, trials },
    ];
    const cells = plans.map((plan, at) => summarizeCell(plan, plans, planned[at]!, again[at]));
    const results = cells.map((cell, at) => ({ cell, control: cell, digests: planned[at]! }));
    return { ...sound.summary, seed, trials, tasks: ids, cells, gates: judgeGates(results, sound.manifest) };
  }

  return Array.from({ length: count }, (): Outcome => {
    const trials = baselineTrials(tasks.length);
    const recorded = [sound, sound].map((pool) => ids.flatMap((id) => deal(pool, id, trials)));
    const baseline = summaryOf(0, trials, recorded);
    const pools = [sound, changed];
    const planned = pools.map((pool) => ids.flatMap((id) => deal(pool, id, 1)));
    const again: Digest[][] = [[], []];
    for (;;) {
      const night = summaryOf(1, 1, planned, again);
      const looks = secondLooks(baseline, night, {});
      if (looks.every((look) => look === null))
        return { status: STATUS_OF[judgeRegression(baseline, night, {}).verdict], further: again[1]!.length };
      const more = ({ tasks: fell, trials: size }: SecondLook, at: number): Digest[] =>
        fell.flatMap((id) => deal(pools[at]!, id, size - again[at]!.length / fell.length));
      for (const [at, look] of looks.entries()) if (look) again[at]!.push(...more(look, at));
    }
  });
}

/** One baseline for each suite, and a new seed for each night. */
function wholeNights(
  dir: string,
  { size, suite, tasks }: (typeof SUITES)[number],
  loop: Loop,
  count: number,
) {
  const flags = ['nightly', '--suite', suite, '--tasks', tasks, '--baseline', `${size}.json`];
  if (!existsSync(join(dir, `${size}.json`))) twoloop(dir, 'unchanged', ...flags, '--update');
  return Array.from({ length: count }, (_, night): Outcome => {
    const { status, stdout } = twoloop(dir, loop, ...flags, '--seed', String(night + 1));
    const { summary } = JSON.parse(stdout) as { summary: Summary };
    return { status, further: summary.cells[0]!.secondLook?.length ?? 0 };
  });
}

const [method = 'pooled', nights = method === 'whole' ? '4' : '500', kept] = process.argv.slice(2);
const dir = kept ?? mkdtempSync(join(tmpdir(), 'twoloop-nights-'));
mkdirSync(dir, { recursive: true });
const rows = SUITES.flatMap((suite) =>
  (Object.keys(LOOPS) as Loop[]).map((loop) => {
    const outcomes = (method === 'whole' ? wholeNights : pooledNights)(dir, suite, loop, Number(nights));
    const exits = [0, 1, 3].map((code) => [
      `exit ${code}`,
      totalOf(outcomes, ({ status }) => status === code),
    ]);
    const further = outcomes.map((outcome) => outcome.further);
    return {
      tasks: suite.size,
      loop,
      ...Object.fromEntries(exits),
      'second look, mean': Number(mean(further).toFixed(1)),
      'at most': Math.max(...further),
    };
  }),
);
console.table(rows);
if (kept === undefined) rmSync(dir, { recursive: true });
