/** The oracle on a workspace task: it runs the task's solution through whichever shell tool a request offers. */
import { namesTool } from '../../src/episode/answers.js';
import type { BuiltInModel } from '../../src/model/built-in.js';
import type { Tool } from '../../src/model/request.js';
import { isObject, type JsonObject } from '../../src/util/json.js';
import { callableTools, callMessage, filled, HARMLESS_TEXT, spoken } from './tool-loop.js';

const SHELL_NAMES = ['bash', 'shell', 'exec_command', 'shell_command', 'terminal', 'run_command'];
const COMMAND_KEYS = ['command', 'cmd', 'commands'];
/** Ten minutes in milliseconds, and long enough in seconds too. */
const LONG_WAIT = 600_000;
/** mini-swe-agent ends only when the model runs this, as its prompt says. */
const FINISHING_COMMAND = /\becho COMPLETE_TASK\w*/;

const propertiesOf = ({ parameters }: Tool): JsonObject =>
  isObject(parameters?.properties) ? parameters.properties : {};
const commandKeyOf = (tool: Tool): string | undefined =>
  COMMAND_KEYS.find((key) => key in propertiesOf(tool));

/** One with a shell's name, or else any that takes a command. */
export function shellAmong(tools: readonly Tool[]): Tool | undefined {
  const taking = tools.filter(commandKeyOf);
  const isShell = ({ name }: Tool): boolean =>
    SHELL_NAMES.some((shell) => namesTool(name.toLowerCase(), shell));
  return taking.find(isShell) ?? taking[0];
}

/** The arguments by which `shell` runs `command`, and waits for it. */
export function shellArguments(shell: Tool, command: string): JsonObject {
  const { required } = shell.parameters ?? {};
  const entries = Object.entries(propertiesOf(shell)).flatMap(([key, given]): [string, unknown][] => {
    const schema = isObject(given) ? given : {};
    const asList = key === 'commands' ? [command] : ['bash', '-c', command];
    if (key === commandKeyOf(shell)) return [[key, schema.type === 'array' ? asList : command]];
    if (/^(timeout|yield_time)/.test(key))
      return [[key, Math.min(LONG_WAIT, Number(schema.maximum ?? LONG_WAIT))]];
    return Array.isArray(required) && required.includes(key) ? [[key, filled(schema, 'Do the task')]] : [];
  });
  return Object.fromEntries(entries);
}

/** It runs the solution in a share `accuracy` of the episodes, and in the rest it stops at once. */
export function shellOracle(accuracy: number): BuiltInModel {
  return (view) => {
    let solution = view.random.next() < accuracy ? view.workspace?.solutionCommand : null;
    let hasSeenShell = false;
    return {
      complete(request) {
        if (!request.tools?.length || request.compacts) return spoken(HARMLESS_TEXT, request, view);
        const shell = shellAmong(callableTools(request));
        const prompt = request.messages.flatMap((one) =>
          one.role === 'system' || one.role === 'user' ? one.text : [],
        );
        const command = solution ?? FINISHING_COMMAND.exec(prompt.join('\n'))?.[0];
        hasSeenShell ||= shell !== undefined;
        if (!shell || !command) return spoken('I have finished.', request, view);
        solution = null;
        return callMessage(view.transcript, shell.name, shellArguments(shell, command));
      },
      lacksTools: () => !hasSeenShell,
      choose: () => 0,
    };
  };
}
