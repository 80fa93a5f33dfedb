/**
 * Times `twoloop audit` on a made-up Harbor job of 400 trials. Given tau2 result files, it also times each, and
 * the first one grown to 500 MB, and opens the report of that one grown to 2,000 episodes. Run `npm run build` first.
 */
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { bashStep, job, trajectory } from '../adapters/harbor/results/fixtures/job.js';
import { packagePath } from '../src/util/paths.js';
import { launch } from '../src/present/report/fixtures/browser.js';

interface Sample {
  info: object;
  tasks: { id: string }[];
  simulations: { task_id: string }[];
}

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const scratch = mkdtempSync(join(tmpdir(), 'twoloop-bench-'));
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
const secondsSince = (start: number): string => `${((performance.now() - start) / 1000).toFixed(2)} s`;

/** Prints what the audit took, and returns its report's path. */
async function audit(path: string, bytes: number = statSync(path).size): Promise<string> {
  const start = performance.now();
  const args = [
    '--import',
    REPORT_USAGE,
    packagePath('dist/cli.js'),
    'audit',
    path,
    '--out',
    join(scratch, 'out'),
  ];
  const { stdout, stderr } = await execa(process.execPath, args);
  const usage = JSON.parse(stderr.split('\n').at(-1)!) as NodeJS.ResourceUsage;
  const cpu = ((usage.userCPUTime + usage.systemCPUTime) / 1e6).toFixed(2);
  console.log(
    `${basename(path)}, ${megabytes(bytes)}: ${secondsSince(start)}, CPU ${cpu} s, ${Math.round(usage.maxRSS / 1024)} MiB`,
  );
  return stdout.split('Report: ').at(-1)!;
}

/** A file with every task `copies` times under new ids, and every simulation `trials` times for each. */
function grow({ info, tasks, simulations }: Sample, copies: number, trials: number): string {
  const path = join(scratch, `${simulations.length * copies * trials}-episodes.json`);
  const allTasks = Array.from({ length: copies }, (_, copy) =>
    tasks.map((task) => ({ ...task, id: `${task.id}-${copy}` })),
  );
  const head = JSON.stringify({ info: { ...info, num_trials: trials }, tasks: allTasks.flat() });
  writeFileSync(path, `${head.slice(0, -1)},"simulations":[`);
  for (let round = 0; round < copies * trials; round++) {
    const batch = simulations.map((one) => ({
      ...one,
      task_id: `${one.task_id}-${round % copies}`,
      trial: Math.floor(round / copies),
    }));
    appendFileSync(path, `${round > 0 ? ',' : ''}${JSON.stringify(batch).slice(1, -1)}`);
  }
  appendFileSync(path, ']}');
  return path;
}

/** Two agents on 40 tasks, five times each. Each trial makes 30 calls, and each call prints 1.5 kB. */
async function auditJob(): Promise<void> {
  const agents = ['codex', 'pi'].map((name) => ({ name, model_name: 'openai/gpt-6' }));
  const tasks = Array.from({ length: 40 }, (_, index) => `task-${index}`);
  const output = (): string =>
    Array.from({ length: 30 }, () => `${Math.random()} a line of a test's long output`).join('\n');
  const trials = Array.from({ length: 400 }, (_, index) => ({
    agent: agents[index % 2]!,
    task: tasks[Math.floor(index / 10)]!,
    reward: Number(index % 3 > 0),
    trajectory: trajectory(Array.from({ length: 30 }, (__, step) => bashStep(`cat ${step}.log`, output()))),
  }));
  const folder = join(scratch, 'harbor-job');
  let bytes = 0;
  for (const [path, text] of Object.entries(job(folder, { agents, tasks, attempts: 5 }, trials))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    bytes += text.length;
  }
  await audit(folder, bytes);
}

async function open(report: string): Promise<void> {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable');
    const start = performance.now();
    await page.goto(pathToFileURL(report).href);
    await page.evaluate('new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))');
    const took = secondsSince(start);
    const { metrics } = await session.send('Performance.getMetrics');
    const cpu = metrics.find(({ name }) => name === 'ProcessTime')?.value.toFixed(2);
    console.log(`Its report, ${megabytes(statSync(report).size)}, opens in ${took}, renderer CPU ${cpu} s`);
    const searchStart = performance.now();
    await page.fill('[name=text]', 'refund');
    await page.waitForSelector('#found:has-text(" of ")');
    console.log(`Its first search takes ${secondsSince(searchStart)}`);
  } finally {
    await browser.close();
  }
}

try {
  const files = process.argv.slice(2);
  await auditJob();
  for (const file of files) await audit(file);
  if (files[0] !== undefined) {
    const sample = JSON.parse(readFileSync(files[0], 'utf8')) as Sample;
    await open(await audit(grow(sample, Math.ceil(2000 / sample.simulations.length), 1)));
    await audit(grow(sample, 1, Math.ceil(500e6 / JSON.stringify(sample.simulations).length)));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
