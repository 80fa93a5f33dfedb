/** A conversation as plain text, for the script that runs an agent program (src/process/program-script.ts). */
import { type EpisodeStart, IN_PLACE_OF_SILENCE } from '../protocol.js';
import { CALL_COMMAND, SAY_COMMAND } from '../records/program.js';
import type { Moves } from './action-routes.js';
import { MIB, type Route } from './server.js';

/** The user's first message. A program cannot be given a history, so a task's earlier messages go in front. */
function openingText({ messages }: EpisodeStart): string {
  const [greeting, first, ...later] = messages;
  if (greeting?.role === 'assistant' && first?.role === 'user' && later.length === 0) return first.content;
  const lines = messages.map((message) => JSON.stringify(message));
  return ['This conversation has begun already. Go on as the assistant.', ...lines].join('\n');
}

/** The whole task, for a program that has a shell and no MCP. */
function instructionText(start: EpisodeStart): string {
  return `You are serving a user. This task has no code to read or change, and takes only these two commands:

~/${SAY_COMMAND} 'TEXT'
  Says TEXT to the user, who hears nothing else, and prints the reply.
~/${CALL_COMMAND} NAME 'ARGUMENTS'
  Runs one of the tools below, with a JSON object as its arguments, and prints the result.

<policy>
${start.policy}
</policy>

<tools>
${start.tools.map((tool) => JSON.stringify(tool.function)).join('\n')}
</tools>

<user>
${openingText(start)}
</user>`;
}

export function textRoutes(moves: Moves): [string, Route][] {
  const route = (method: Route['method'], answer: (body: string) => Promise<string>): Route => ({
    method,
    maxBytes: MIB,
    plainText: true,
    handle: async (body) => ({ status: 200, type: 'text/plain', text: await answer(String(body)) }),
  });

  /** Only the end of the episode is an empty answer. */
  async function say(text: string): Promise<string> {
    const { content, done } = await moves.say(text.trim() || IN_PLACE_OF_SILENCE);
    return done ? '' : content || '\n';
  }

  /** The tool's name is the first line, and its arguments are the rest. */
  async function call(text: string): Promise<string> {
    const [name = '', ...lines] = text.split('\n');
    return (await moves.call({ id: null, name: name.slice(0, 256), arguments: lines.join('\n') })).content;
  }

  return [
    ['/text/policy', route('GET', async () => (await moves.start()).policy)],
    ['/text/opening', route('GET', async () => openingText(await moves.start()) || '\n')],
    ['/text/instruction', route('GET', async () => instructionText(await moves.start()))],
    ['/text/say', route('POST', say)],
    ['/text/call', route('POST', call)],
  ];
}
