import { Command as Parser, Option } from 'commander';
import { loadDotEnv } from '../app/settings/dot-env.js';
import { VERSION } from '../util/paths.js';
import { type Command, COMMON_FLAGS, type Flag } from './command.js';
import { audit } from './commands/audit.js';
import { check } from './commands/check.js';
import { compare } from './commands/compare.js';
import { data } from './commands/data.js';
import { diff } from './commands/diff.js';
import { exportRun } from './commands/export.js';
import { gate } from './commands/gate.js';
import { history } from './commands/history.js';
import { init } from './commands/init.js';
import { merge } from './commands/merge.js';
import { plan } from './commands/plan.js';
import { nightly } from './commands/nightly.js';
import { regress } from './commands/regress.js';
import { report } from './commands/report.js';
import { review } from './commands/review.js';
import { tasks } from './commands/tasks.js';
import { stderrReporter } from './reporter.js';

/** In the order of the help. */
export const COMMANDS: Command[] = [
  compare,
  plan,
  gate,
  regress,
  diff,
  nightly,
  audit,
  review,
  report,
  history,
  exportRun,
  merge,
  tasks,
  data,
  init,
  check,
];

function toOption({ syntax, about, repeatable }: Flag): Option {
  if (!repeatable) return new Option(syntax, about);
  return new Option(syntax, `repeatable: ${about}`).argParser((value, earlier?: string[]) => [
    ...(earlier ?? []),
    value,
  ]);
}

/** `finish` receives the exit status of the command that ran. Usage errors are thrown as commander's. */
export function buildProgram(finish: (status: number) => void): Parser {
  const program = new Parser('twoloop')
    .description('Runs the same model in two agent loops and measures what each really did.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError(`Commands: ${COMMANDS.map(({ usage }) => usage.split(' ')[0]).join(', ')}.`);
  for (const { usage, summary, flags, run } of COMMANDS) {
    const command = program.command(usage).description(summary);
    const options = [...flags, ...COMMON_FLAGS].map(toOption);
    for (const option of options) command.addOption(option);
    command.showHelpAfterError(`Valid flags: ${options.map(({ long }) => long).join(', ')}. See --help.`);
    command.action(async () => {
      await loadDotEnv();
      finish(await run(command.args, command.opts(), stderrReporter()));
    });
  }
  return program;
}
