/**
 * The shell script that runs an agent program in an episode (docs/programs.md). It is a shell's work, with curl,
 * so that nothing of ours adds to the program's memory.
 */
import { posix } from 'node:path';
import { CALL_COMMAND, EPISODE_VARIABLE, SAY_COMMAND } from '../records/program.js';
import { singleQuoted } from '../util/text.js';

/** By their paths in `HOME`. What is not text is written as JSON. */
type Files = Record<string, unknown>;

export interface ProgramLaunch {
  /** The executable's path. */
  path: string;
  /** Shell text, as are the other `args` and `resume`. */
  args?: string;
  files?: Files;
  /** Like a file, a variable may name those of the episode. */
  env: Record<string, string>;
  /** Added in a conversation. Without `resume` it runs once, and has the tools and the user as shell commands. */
  conversation?: { args?: string; resume?: string; files?: Files };
}

const filledIn = (text: string): string => singleQuoted(text).replace(EPISODE_VARIABLE, `'"$&"'`);

function writing(files: Files = {}): string {
  const commands = Object.entries(files).map(([path, content]) => {
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    return `mkdir -p ~/${singleQuoted(posix.dirname(path))}; printf %s ${filledIn(text)} >~/${singleQuoted(path)}`;
  });
  return commands.join('\n');
}

/** It holds the address itself, since some programs keep their variables from the model's shell. */
const request = (curl: string, route: string): string =>
  `${singleQuoted(curl)} -fsS --noproxy '*' -H "Authorization: Bearer \${OPENAI_API_KEY}" "\${TWOLOOP_URL}/text/${route}"`;
const post = (curl: string, route: string): string => `${request(curl, route)} --data-binary @-`;

/** `start` reads a message and prints its reply, and so does `resume`. An empty message means that it is over. */
function overMcp(curl: string, start: string, resume: string): string {
  return `${request(curl, 'policy')} >"$TWOLOOP_POLICY"
${request(curl, 'opening')} >~/.twoloop/message
first() { exec ${start}; }
next() { exec ${resume}; }
turn=first
while [ -s ~/.twoloop/message ]; do
  ($turn) <~/.twoloop/message >~/.twoloop/reply || { status=$?; cat ~/.twoloop/reply >&2; exit $status; }
  ${post(curl, 'say')} <~/.twoloop/reply >~/.twoloop/message
  turn=next
done`;
}

/** Once the user has left, the command that speaks ends the program, which has no other way to know. */
function overCommands(curl: string, start: string): string {
  const commands = {
    [CALL_COMMAND]: `#!/bin/sh\nprintf '%s\\n%s' "$1" "$2" | ${post(curl, 'call')}\n`,
    [SAY_COMMAND]: `#!/bin/sh\nprintf %s "$*" | ${post(curl, 'say')} | grep '' || kill "$(cat ~/.twoloop/pid)"\n`,
  };
  return `${writing(commands)}
echo $$ >~/.twoloop/pid
chmod +x ~/${CALL_COMMAND} ~/${SAY_COMMAND}
${request(curl, 'instruction')} >~/.twoloop/message
exec <~/.twoloop/message
exec ${start}`;
}

/** One script for both kinds of task. `curl` is that program's path. */
export function programScript({ path, args, files, env, conversation }: ProgramLaunch, curl: string): string {
  const command = (...more: (string | undefined)[]): string =>
    [singleQuoted(path), args, ...more].filter(Boolean).join(' ');
  const talk = conversation?.resume
    ? overMcp(curl, command(conversation.args), command(conversation.args, conversation.resume))
    : overCommands(curl, command(conversation?.args));
  const variables = Object.entries(env).map(([name, value]) => `export ${filledIn(`${name}=${value}`)}`);
  return `set -e
[ -n "$TWOLOOP_INSTRUCTION" ] || export TWOLOOP_POLICY="$HOME/.twoloop/policy.md"
${variables.join('\n')}
${writing(files)}
if [ -n "$TWOLOOP_INSTRUCTION" ]; then
  exec <"$TWOLOOP_INSTRUCTION"
  exec ${command()}
fi
# An empty folder, so that no AGENTS.md of the user's is taken for instructions.
mkdir -p ~/.twoloop ~/work
cd ~/work
${writing(conversation?.files)}
${talk}`;
}
