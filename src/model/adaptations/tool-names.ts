/** MCP allows dots, slashes and 128 characters in a tool's name. Most providers do not. */
import { digestOf } from '../../util/json.js';
import { callsIn, type ModelMessage, type ModelRequest, type Part, type Tool } from '../request.js';

const MAX_NAME = 64;
const PORTABLE = /^[\w-]{1,64}$/;
const SUFFIX = 6;

const plain = (name: string): string => name.replace(/[^\w-]/g, '_');

/** A name that would be too long, or another tool's, keeps its end, which MCP clients leave as the server's own. */
function portableName(name: string, tools: readonly Tool[]): string {
  if (PORTABLE.test(name)) return name;
  const isTaken = tools.some((other) => other.name !== name && plain(other.name) === plain(name));
  if (!isTaken && PORTABLE.test(plain(name))) return plain(name);
  return `t${digestOf(name).slice(0, SUFFIX)}_${plain(name).slice(SUFFIX + 2 - MAX_NAME)}`;
}

export function withPortableNames({ tools = [], toolChoice, messages }: ModelRequest): Partial<ModelRequest> {
  const renamed = <T extends { name: string }>(one: T): T => ({
    ...one,
    name: portableName(one.name, tools),
  });
  const inPart = (part: Part): Part => (part.type === 'call' ? { ...part, call: renamed(part.call) } : part);
  const inMessage = (message: ModelMessage): ModelMessage =>
    message.role === 'assistant' && callsIn(message.parts).some(({ name }) => !PORTABLE.test(name))
      ? { ...message, parts: message.parts.map(inPart) }
      : message;
  return {
    messages: messages.map(inMessage),
    ...(tools.some(({ name }) => !PORTABLE.test(name)) && { tools: tools.map(renamed), deferred: undefined }),
    ...(typeof toolChoice === 'object' && { toolChoice: renamed(toolChoice) }),
  };
}

/** The harness's own name for the tool that the model called. */
export const ownName = (called: string, { tools = [] }: ModelRequest): string =>
  tools.find(({ name }) => portableName(name, tools) === called)?.name ?? called;
