import { resolve } from 'node:path';
import type { DraftOptions } from '../../app/commands/draft.js';
import type { TasksOptions } from '../../app/commands/tasks.js';
import { renderTerminal } from '../../present/render/terminal.js';
import { tasksDocument } from '../../present/views/tasks-text.js';
import { EXIT } from '../../util/errors.js';
import { counted } from '../../util/text.js';
import { type Command, settingFlags } from '../command.js';
import { print, printJson } from '../output.js';

export const tasks: Command<TasksOptions & DraftOptions> = {
  usage: 'tasks',
  summary: "List a suite's task sets; export, check or draft tasks",
  flags: [
    ...settingFlags('suite', 'data'),
    { syntax: '--tasks <set>', about: 'list, export or check only these tasks' },
    { syntax: '--export <dir>', about: "write tasks, database and policy in tau2's layout" },
    {
      syntax: '--check',
      about: 'validate the tasks: schema, expected actions that fail, the do-nothing floor',
    },
    { syntax: '--from <run>', about: "draft a task from one of this run's episodes, as YAML" },
    { syntax: '--task <id>', about: "with --from: the episode's task" },
    { syntax: '--harness <name>', about: 'with --from: its harness (default: the first that failed)' },
    { syntax: '--model <name>', about: 'with --from: its model' },
    { syntax: '--trial <n>', about: 'with --from: its trial, from 0' },
  ],
  async run(_, options, reporter) {
    if ((options.from ?? options.task ?? options.harness ?? options.model ?? options.trial) !== undefined) {
      const { task, yaml } = await (await import('../../app/commands/draft.js')).draft(options);
      if (options.json) printJson({ task });
      else print(yaml.trimEnd());
      return EXIT.done;
    }
    const app = await import('../../app/commands/tasks.js');
    const survey = await app.tasks(options, reporter);
    if (options.json) printJson(survey);
    else print(renderTerminal(tasksDocument(survey, options.check ?? false)));
    if (options.export && !options.json) {
      const command = `twoloop compare --data ${resolve(options.export)} --tasks full`;
      print(`Wrote ${counted(survey.sets[0]!.tasks, 'task')}. To run them: ${command}`);
    }
    return options.check && survey.problems.length > 0 ? EXIT.usage : EXIT.done;
  },
};
