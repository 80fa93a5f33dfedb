import { resolve } from 'node:path';
import type { TasksOptions } from '../../app/commands/tasks.js';
import { renderTerminal } from '../../present/render/terminal.js';
import { tasksDocument } from '../../present/views/tasks-text.js';
import { EXIT } from '../../util/errors.js';
import { counted } from '../../util/text.js';
import { type Command, settingFlags } from '../command.js';
import { print, printJson } from '../output.js';

export const tasks: Command<TasksOptions> = {
  usage: 'tasks',
  summary: "List a suite's task sets; export or check tasks",
  flags: [
    ...settingFlags('suite', 'data'),
    { syntax: '--tasks <set>', about: 'list, export or check only these tasks' },
    { syntax: '--export <dir>', about: "write tasks, database and policy in tau2's layout" },
    {
      syntax: '--check',
      about: 'validate the tasks: schema, expected actions that fail, the do-nothing floor',
    },
  ],
  async run(_, options, reporter) {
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
