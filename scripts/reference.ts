/** Fills the generated parts of docs/reference.md from the commands and the settings schema: `npm run docs`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { format } from 'prettier';
import { flagOf } from '../src/app/settings/load.js';
import { settingHelp, settingsSchema } from '../src/app/settings/schema.js';
import { type Command, COMMON_FLAGS, defaultOf, type Flag, RUN_FLAGS } from '../src/cli/command.js';
import { compare } from '../src/cli/commands/compare.js';
import { COMMANDS } from '../src/cli/program.js';
import { packagePath } from '../src/util/paths.js';

export const REFERENCE = packagePath('docs/reference.md');

const code = (text: string): string => `\`${text}\``;
const sentence = (text: string): string => text.replace(/(?<![\w-])--[a-z-]+/g, code);

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

function flagTable(flags: Flag[]): string {
  const rows = flags.map(({ syntax, about, repeatable }) => [
    code(syntax),
    sentence(repeatable ? `repeatable: ${about}` : about),
  ]);
  return rows.length === 0 ? '' : table(['flag', 'meaning'], rows);
}

function commandSection({ usage, summary, flags }: Command): string {
  const isLikeCompare = usage !== compare.usage && compare.flags.every((flag) => flags.includes(flag));
  const own = flags.filter((flag) => !(isLikeCompare ? compare.flags : RUN_FLAGS).includes(flag));
  const shared = isLikeCompare ? 'every flag of `compare`' : 'the flag of every [setting](#settings)';
  const settings = own.length < flags.length ? ` It takes ${shared}.` : '';
  return `### ${code(`twoloop ${usage}`)}\n\n${summary}.${settings}\n\n${flagTable(own)}`;
}

function settingsTable(): string {
  const rows = settingsSchema.keyof().options.map((key) => {
    const { value, about, repeatable } = settingHelp.get(settingsSchema.shape[key])!;
    const flag = value === undefined ? '' : code(`${flagOf(key)} ${value}`);
    return [
      code(key),
      flag,
      sentence(repeatable ? `repeatable: ${about}` : about),
      sentence(defaultOf(key) ?? ''),
    ];
  });
  return table(['key', 'flag', 'meaning', 'default'], rows);
}

/** The page as it should be. */
export function generatedReference(): Promise<string> {
  const parts: Record<string, string> = {
    commands: [
      'Every command takes these flags.',
      flagTable(COMMON_FLAGS),
      ...COMMANDS.map(commandSection),
    ].join('\n\n'),
    settings: settingsTable(),
  };
  const page = readFileSync(REFERENCE, 'utf8').replace(
    /(<!-- generated: (\w+) -->)[^]*?(?=<!-- end generated -->)/g,
    (_, marker: string, name: string) => `${marker}\n\n${parts[name]}\n\n`,
  );
  return format(page, { parser: 'markdown', printWidth: 110, singleQuote: true });
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href)
  writeFileSync(REFERENCE, await generatedReference());
