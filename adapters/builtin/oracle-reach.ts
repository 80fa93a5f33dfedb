/** The ways by which the oracle reaches the suite's tools, since many programs do not declare them to the model. */
import { namesTool } from '../../src/episode/answers.js';
import type { EpisodeView } from '../../src/model/model.js';
import type { ModelRequest, Part, Tool } from '../../src/model/request.js';
import { CALL_COMMAND, SAY_COMMAND } from '../../src/records/program.js';
import { singleQuoted } from '../../src/util/text.js';
import { callableTools, callMessage, filled } from './tool-loop.js';

/** The name that programs give a tool of the MCP server `twoloop`. */
const mcpName = (tool: string): string => `mcp__twoloop__${tool.replace(/\W/g, '_')}`;

export interface Reach {
  /** Whether the request itself declares any tool of the suite, or the commands that stand for them. */
  isPlain: boolean;
  /** Whether it has a tool that finds or runs others, behind which the suite's may be. */
  isIndirect: boolean;
  /** Whether the answer may call any of those, which `tool_choice` can forbid. */
  canAct: boolean;
  declares(tool: string): boolean;
  /** `null` where the request has no way to. */
  call(tool: string, args: unknown): Part[] | null;
  /** A search that makes the loop declare the tool. */
  load(tool: string): Part[] | null;
  /** `null` unless the user is spoken to by a command. */
  say(text: string): Part[] | null;
}

export function reachOf(request: ModelRequest, { suite, transcript }: EpisodeView): Reach {
  const tools = callableTools(request);
  const named = (pattern: RegExp): Tool | undefined => tools.find(({ name }) => pattern.test(name));
  const declared = (tool: string, among: readonly Tool[] = tools): Tool | undefined =>
    among.find(({ name }) => name === tool) ?? among.find(({ name }) => namesTool(name, tool));
  const using = ({ name, parameters }: Tool, text: string, kind?: string): Part[] =>
    callMessage(transcript, name, filled(parameters, text), kind);

  const hasSuites = (suite.tools ?? []).some((tool) => declared(tool.function.name, request.tools));
  const toldCommands = (): boolean =>
    request.messages.some((message) => message.role === 'user' && message.text.includes(CALL_COMMAND));
  const anyShell = hasSuites ? undefined : named(/(^|_)(bash|shell|exec_command)$/i);
  const shell = anyShell && toldCommands() ? anyShell : undefined;
  const script = hasSuites ? undefined : named(/(^|__)(exec|codemode)$/);
  const search = named(/^tool_?search$/i);
  return {
    isPlain: hasSuites || shell !== undefined,
    isIndirect: (script ?? search) !== undefined,
    canAct:
      (shell ?? script ?? search ?? suite.tools?.find((tool) => declared(tool.function.name))) !== undefined,
    declares: (tool) => declared(tool) !== undefined,
    call(tool, args) {
      const [direct, json] = [declared(tool), JSON.stringify(args)];
      if (direct) return callMessage(transcript, direct.name, args);
      if (shell) return using(shell, `~/${CALL_COMMAND} ${singleQuoted(tool)} ${singleQuoted(json)}`);
      return script ? using(script, `text(await tools.${mcpName(tool)}(${json}));`) : null;
    },
    load(tool) {
      const query = search?.description?.includes('select:') ? `select:${mcpName(tool)}` : tool;
      return search ? using(search, query, `search_${tool.replace(/\W/g, '_').slice(0, 24)}`) : null;
    },
    say: (text) => (shell ? using(shell, `~/${SAY_COMMAND} ${singleQuoted(text)}`) : null),
  };
}
