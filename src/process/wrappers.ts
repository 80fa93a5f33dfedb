/** Programs that only start a harness, and whose memory counts as its own. */

/** A program's path, or Node with the path of a script. */
const launcher = (names: string): RegExp =>
  new RegExp(`^(?:\\S*node(?: -\\S+)* )?(?:\\S*/)?(?:${names})(?: |$)`);

const WRAPPERS: [name: string, command: RegExp][] = [
  ['npx', launcher('npm exec|npx|npx-cli\\.js')],
  ['npm', launcher('npm|npm-cli\\.js')],
  ['pnpm', launcher('pnpm(?:\\.c?js)?')],
  ['yarn', launcher('yarn(?:\\.c?js)?')],
  ['tsx', launcher('tsx|tsx/dist/cli\\.mjs|esbuild --service\\S*')],
  ['uv', /^(?:\S*\/)?uvx? /],
  ['conda', /^(?:\S*python[\d.]* )?(?:\S*\/)?(?:conda|mamba|micromamba) run /],
];

export function wrapperIn(commandLine: string): string | undefined {
  return WRAPPERS.find(([, command]) => command.test(commandLine))?.[0];
}
