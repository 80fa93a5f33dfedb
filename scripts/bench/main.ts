/** `npm run bench [-- speed paired latency gateway scale project generator suites]`: the table of docs/measurements.md. It needs an idle machine. */
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openSuite } from '../../src/app/suites.js';
import { CODECS } from '../../src/model/codecs/table.js';
import type { Api } from '../../src/model/request.js';
import { packagePath } from '../../src/util/paths.js';
import { episodesOf } from '../../src/store/runs.js';
import { playing, startProvider } from '../../src/testing/provider.js';
import { clock, measure, median } from './measure.js';
import { type Bench, runTau2, runTwoloop } from './runners.js';

const REPEATS = 5;
const PAIRS = 20;
const FULL = ['--tasks', 'full', '--harness', 'reference'];

const data = process.env.TAU2_DATA_DIR ? resolve(process.env.TAU2_DATA_DIR) : undefined;
const suite = await openSuite(data ? { suite: 'tau2-airline', data } : { suite: 'airline' });
const play = playing((await suite.select('full')).tasks);
const provider = await startProvider(play, { keep: false });
const bench: Bench = {
  scratch: mkdtempSync(join(tmpdir(), 'twoloop-bench-')),
  data,
  providerUrl: provider.url,
  cli: packagePath('dist/cli.js'),
  measure: clock,
};
const sampled: Bench = { ...bench, measure };

/** `met` is `null` when there was nothing to compare with. */
function row(work: string, measured: string, target: string, met: boolean | null): void {
  console.log(
    `| ${work} | ${measured} | ${target} | ${met === null ? 'not measured' : met ? 'yes' : 'no'} |`,
  );
}

/** The median of five runs against one of tau2. Memory has runs of its own, since sampling takes time. */
async function speed(): Promise<void> {
  const mib = (await runTwoloop(sampled, FULL)).treeMiB;
  const times: number[] = [];
  for (let i = 0; i < REPEATS; i++) times.push((await runTwoloop(bench, FULL)).seconds);
  const seconds = median(times);
  const python = process.env.TAU2_PYTHON;
  const tau2 =
    python && data
      ? {
          seconds: (await runTau2(bench, python, data)).seconds,
          treeMiB: (await runTau2(sampled, python, data)).treeMiB,
        }
      : null;
  const spread = `${Math.min(...times).toFixed(2)} to ${Math.max(...times).toFixed(2)}`;
  const faster = tau2 ? `; tau2 ${tau2.seconds.toFixed(1)} s: ${(tau2.seconds / seconds).toFixed(1)}×` : '';
  const share = tau2
    ? `; tau2 ${tau2.treeMiB.toFixed(0)} MiB: ${((100 * mib) / tau2.treeMiB).toFixed(0)}%`
    : '';
  row(
    '50 tasks, instant provider, concurrency 8',
    `${seconds.toFixed(2)} s (${spread})${faster}`,
    'At least 30× faster',
    tau2 && tau2.seconds / seconds >= 30,
  );
  row(
    'Peak RSS of everything in that run',
    `${mib.toFixed(0)} MiB${share}`,
    "At most 75% of tau2's",
    tau2 && mib <= 0.75 * tau2.treeMiB,
  );
}

/** The first row again, in turn with the built checkout that `BENCH_AGAINST` names. */
async function paired(): Promise<void> {
  const work = 'The first row against another checkout';
  if (!process.env.BENCH_AGAINST) return row(work, 'BENCH_AGAINST is not set', 'At most 0.9×', null);
  const ours = { cli: bench.cli, times: [] as number[] };
  const theirs = { cli: resolve(process.env.BENCH_AGAINST, 'dist/cli.js'), times: [] as number[] };
  for (let i = 0; i < PAIRS; i++) {
    for (const { cli, times } of i % 2 === 0 ? [ours, theirs] : [theirs, ours]) {
      times.push((await runTwoloop({ ...bench, cli }, FULL)).seconds);
    }
  }
  const ratio = median(ours.times.map((seconds, i) => seconds / theirs.times[i]!));
  const times = `${median(ours.times).toFixed(2)} against ${median(theirs.times).toFixed(2)} s`;
  row(work, `${times}; the median pair ${ratio.toFixed(2)}×`, 'At most 0.9×', ratio <= 0.9);
}

/** Three of the extra seconds are the opening check, whose requests go one after another. */
async function latency(): Promise<void> {
  provider.script = (seen) => sleep(1000).then(() => play(seen));
  const { seconds, run } = await runTwoloop(bench, [...FULL, '--concurrency', '50']);
  provider.script = play;
  const modelSeconds = Math.max(...[...episodesOf(run)].map(({ traffic }) => traffic.length));
  const over = seconds / modelSeconds - 1;
  const measured = `${seconds.toFixed(1)} s; longest episode ${modelSeconds} s: +${(100 * over).toFixed(1)}%`;
  row('The same at 1 s a request, concurrency 50', measured, 'Within 15%', over <= 0.15);
}

/** The difference of medians over 1,000 requests with the policy and all tools, sent in turn directly and through us. */
async function gateway(): Promise<void> {
  const timer = [packagePath('node_modules/.bin/tsx'), packagePath('scripts/bench/latency-harness.ts')];
  const keyed = { ...bench, key: `sk-${'madeUp01'.repeat(6)}` };
  for (const api of Object.keys(CODECS)) {
    const harness = `timer=${[...timer, provider.url, api].map((word) => `'${word}'`).join(' ')}`;
    const { run } = await runTwoloop(keyed, ['--tasks', '0', '--api', api, '--harness', harness], false);
    const [episode] = episodesOf(run);
    const { direct, ...through } = JSON.parse(episode?.output?.stdout ?? '') as Record<
      'direct' | Api,
      number
    >;
    const delays = Object.entries(through).map(([from, ms]) => `${(ms - direct).toFixed(2)} ms from ${from}`);
    const met = Object.values(through).every((ms) => ms - direct < 3);
    row(`The gateway's delay, to a ${api} provider`, delays.join(', '), 'Under 3 ms', met);
  }
}

async function scale(): Promise<void> {
  const small = await runTwoloop(sampled, [...FULL, '--trials', '4']);
  const large = await runTwoloop(sampled, [...FULL, '--trials', '40']);
  const ratio = (key: 'seconds' | 'rootMiB', unit: string, work: string, limit: number): void => {
    const measured = `${large[key].toFixed(1)} against ${small[key].toFixed(1)} ${unit}: ${(large[key] / small[key]).toFixed(2)}×`;
    row(
      `2,000 episodes against 200: ${work}`,
      measured,
      `At most ${limit}×`,
      large[key] <= limit * small[key],
    );
  };
  ratio('seconds', 's', 'time', 11);
  ratio('rootMiB', 'MiB', "the runner's memory", 1.3);
}

/** One loop in a project of its own file alone, and of 2,000 more. */
async function project(): Promise<void> {
  const episodes = 50;
  const folders = [0, 2000].map((files) => {
    const folder = mkdtempSync(join(bench.scratch, 'project-'));
    copyFileSync(packagePath('dist/harnesses/noop.cjs'), join(folder, 'loop.cjs'));
    for (let n = 0; n < files; n++) {
      mkdirSync(join(folder, `src/${n % 100}`), { recursive: true });
      writeFileSync(join(folder, `src/${n % 100}/${n}.txt`), 'x'.repeat(8000));
    }
    return folder;
  });
  const args = [bench.cli, 'compare', '--tasks', `fresh:${episodes}:1`, '--concurrency', '1'];
  const flags = ['--harness', 'mine=node loop.cjs', '--force', 'benchmark'];
  const added: number[] = [];
  for (let i = 0; i < 3; i++) {
    const small = await clock([process.execPath, ...args, ...flags], folders[0]!, {});
    const large = await clock([process.execPath, ...args, ...flags], folders[1]!, {});
    added.push((1000 * (large.seconds - small.seconds)) / episodes);
  }
  const ms = median(added);
  row('What a project of 2,000 files adds to an episode', `${ms.toFixed(0)} ms`, 'At most 50 ms', ms <= 50);
}

async function generator(): Promise<void> {
  const args = [bench.cli, 'tasks', '--tasks', 'fresh:1000:1', '--export', 'exported'];
  const { seconds } = await clock([process.execPath, ...args], bench.scratch, {});
  row('Generating and exporting 1,000 fresh tasks', `${seconds.toFixed(2)} s`, 'Under 2 s', seconds < 2);
}

async function suites(): Promise<void> {
  const task = (n: number): string =>
    `- id: t${n}\n  scenario: Cancel order O${n}, which came too late.\n  actions:\n` +
    `    - name: cancel_order\n      arguments: { order_id: O${n} }\n  communicate: [cancelled]\n`;
  const shop = packagePath('adapters/custom/example/shop.mjs');
  writeFileSync(join(bench.scratch, 'many.yaml'), Array.from({ length: 10_000 }, (_, n) => task(n)).join(''));
  writeFileSync(
    join(bench.scratch, 'many.mjs'),
    `import shop from ${JSON.stringify(shop)};\nexport default { ...shop, tasks: 'many.yaml' };`,
  );
  const args = [bench.cli, 'tasks', '--suite', 'many.mjs'];
  const { seconds } = await clock([process.execPath, ...args], bench.scratch, {});
  row(
    'Loading and listing a suite of 10,000 tasks in YAML',
    `${seconds.toFixed(2)} s`,
    'Under 2 s',
    seconds < 2,
  );
}

const parts = new Map(
  [speed, paired, latency, gateway, scale, project, generator, suites].map((part) => [part.name, part]),
);
try {
  const names = process.argv.length > 2 ? process.argv.slice(2) : [...parts.keys()];
  const unknown = names.find((name) => !parts.has(name));
  if (unknown) throw new Error(`There is no part "${unknown}". Choose from ${[...parts.keys()].join(', ')}.`);
  console.log(
    `${suite.name}, Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`,
  );
  console.log('| work | measured | target | met |\n| --- | --- | --- | --- |');
  for (const name of names) await parts.get(name)?.();
} finally {
  provider.close();
  rmSync(bench.scratch, { recursive: true, force: true });
}
