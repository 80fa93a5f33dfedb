/** The commands and their flags. Defaults live in the settings schema, and the help only repeats them. */
import { Command, Option } from 'commander';
import type { JsonObject } from '../util/json.js';
import { VERSION } from '../util/paths.js';
import { loadDotEnv, loadSettings } from '../app/settings/load.js';
import type { CommandHandler } from './command.js';

type Flag = [syntax: string, description: string, repeatable?: true];

const COMMON: Flag[] = [
  ['--out <dir>', 'results folder (default: results)'],
  ['--json', 'print JSON, alone on stdout'],
  ['--config <file>', 'settings file (default: twoloop.yaml)'],
];
const DATA: Flag = [
  '--data <dir>',
  "data in tau2's layout (default: TAU2_DATA_DIR, else the download cache)",
];
const SUITE: Flag[] = [['--suite <name>', 'airline (default), tau2-airline or tau2:DOMAIN'], DATA];
const TASKS: Flag = ['--tasks <set>', 'a named set, ids such as 0,1,7, or fresh:N[:SEED] (default: dev3)'];
const RUNNING: Flag[] = [
  ...SUITE,
  TASKS,
  ['--harness <name>', 'repeatable: a built-in or configured name, NAME=COMMAND or tau2:AGENT', true],
  ['--reference <name>', 'the harness that candidates are judged against (default: reference)'],
  ['--model <name>', "repeatable: a provider's model, oracle (default), oracle:ACCURACY or random", true],
  ['--user-model <name>', "a provider's model or scripted (default: the first --model)"],
  ['--grader-model <name>', "a provider's model that checks natural-language assertions"],
  ['--model-args <json>', 'provider settings, such as {"temperature": 0.2}'],
  ['--user-model-args <json>', 'the same for the user and the grader (default: --model-args)'],
  ['--base-url <url>', 'any OpenAI-compatible endpoint (default: OPENAI_BASE_URL, else OpenAI)'],
  ['--api-key-env <name>', "the variable that holds the provider's key (default: OPENAI_API_KEY)"],
  ['--price <in,out[,cached]>', 'dollars per million tokens (default: unknown)'],
  ['--max-cost <dollars>', 'stop at this budget; needs --price'],
  ['--retries <n>', 'retries of a failed provider request (default: 5)'],
  ['--request-timeout <s>', 'limit on one provider request (default: 660)'],
  ['--trials <n>', 'episodes per task (default: 1)'],
  ['--seed <n>', 'seed of everything random (default: 0)'],
  ['--concurrency <n>', 'episodes at once (default: 8)'],
  ['--max-steps <n>', 'steps per episode (default: 200)'],
  ['--max-rss <mib>', "memory of an episode's process tree (default: 2048)"],
  ['--timeout <s>', 'time per episode (default: 1800)'],
  ['--min-free-memory <mib>', 'start no episode while the machine has less free (default: 512)'],
];

interface CommandSpec {
  usage: string;
  summary: string;
  flags: Flag[];
  load(): Promise<{ run: CommandHandler }>;
}

const COMMANDS: CommandSpec[] = [
  {
    usage: 'compare',
    summary: 'Run harnesses side by side',
    flags: [
      ...RUNNING,
      ['--force <reason>', 'run a wide set without admission, and mark the run'],
      ['--resume <run>', 'finish an incomplete run'],
      ['--replay <run>', "answer model requests from that run's recording"],
      ['--shard <i/n>', 'run part I (from 1) of N; I may be k8s or slurm, to read the index from there'],
    ],
    load: () => import('./commands/compare.js'),
  },
  {
    usage: 'gate',
    summary: 'Run the control set, and admit or refuse each candidate',
    flags: RUNNING,
    load: () => import('./commands/gate.js'),
  },
  {
    usage: 'regress <baseline> <run>',
    summary: 'Judge a run against an earlier one',
    flags: [
      ['--junit <file>', 'also write JUnit XML'],
      ['--markdown <file>', 'also write a Markdown summary'],
    ],
    load: () => import('./commands/regress.js'),
  },
  {
    usage: 'audit <path...>',
    summary: "Analyse tau2-bench's own result files",
    flags: [DATA],
    load: () => import('./commands/audit.js'),
  },
  {
    usage: 'report [run]',
    summary: "Write a run's HTML report, or print one task's transcripts",
    flags: [
      ['--task <id>', "print this task's transcripts"],
      ['--trial <n>', 'with --task: only this trial, from 0'],
      ['--harness <name>', 'with --task, repeatable: only this harness', true],
      ['-o, --output <file>', 'where to write the report (default: report.html in the run folder)'],
    ],
    load: () => import('./commands/report.js'),
  },
  {
    usage: 'history [harness]',
    summary: "List a harness's probes over time",
    flags: [['--harness <name>', 'repeatable: the same as the argument', true]],
    load: () => import('./commands/history.js'),
  },
  {
    usage: 'export [run]',
    summary: "Write a run in tau2's format, CSV, JUnit or Markdown",
    flags: [
      ['--format <name>', 'tau2, csv, junit or markdown'],
      ['--harness <name>', 'repeatable: only this harness', true],
      ['--model <name>', 'repeatable: only this model', true],
      ['-o, --output <path>', 'where to write (default: in the run folder; - for stdout)'],
    ],
    load: () => import('./commands/export.js'),
  },
  {
    usage: 'merge <run...>',
    summary: 'Join the shards of one plan into one run',
    flags: [],
    load: () => import('./commands/merge.js'),
  },
  {
    usage: 'tasks',
    summary: "List a suite's task sets; export or check tasks",
    flags: [
      ...SUITE,
      ['--tasks <set>', 'list, export or check only these tasks'],
      ['--export <dir>', "write tasks, database and policy in tau2's layout"],
      ['--check', 'validate the tasks: schema, expected actions that fail, the do-nothing floor'],
    ],
    load: () => import('./commands/tasks.js'),
  },
  {
    usage: 'data',
    summary: "Download tau2-bench's airline data into the cache",
    flags: [
      ['--data <dir>', 'download into this folder instead of the cache'],
      ['--from <url>', "a mirror of tau2-bench's data folder (default: TWOLOOP_DATA_URL, else GitHub)"],
    ],
    load: () => import('./commands/data.js'),
  },
  {
    usage: 'check <harness>',
    summary: 'Tell whether a harness (NAME=COMMAND or a name) speaks the protocol',
    flags: [...SUITE, ['--timeout <s>', 'time per probe (default: 45)']],
    load: () => import('./commands/check.js'),
  },
];

function toOption([syntax, description, repeatable]: Flag): Option {
  const option = new Option(syntax, description);
  return repeatable ? option.argParser((value, earlier?: string[]) => [...(earlier ?? []), value]) : option;
}

/** `finish` receives the exit status of the command that ran. Usage errors are thrown as commander's. */
export function buildProgram(finish: (status: number) => void): Command {
  const program = new Command('twoloop')
    .description('Runs the same model in two agent loops and measures what each really did.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError(`Commands: ${COMMANDS.map(({ usage }) => usage.split(' ')[0]).join(', ')}.`);
  for (const { usage, summary, flags, load } of COMMANDS) {
    const command = program.command(usage).description(summary);
    const options = [...flags, ...COMMON].map(toOption);
    for (const option of options) command.addOption(option);
    command.showHelpAfterError(`Valid flags: ${options.map(({ long }) => long).join(', ')}. See --help.`);
    command.action(async () => {
      const given = command.opts<JsonObject>();
      await loadDotEnv();
      const [settings, { run }] = await Promise.all([loadSettings(given), load()]);
      finish(await run({ args: command.args, flags: given, settings, json: given.json === true }));
    });
  }
  return program;
}
