/** Fills the generated parts of docs/reference.md from the commands, the settings and the records: `npm run docs`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { format } from 'prettier';
import { flagOf } from '../src/app/settings/load.js';
import { settingHelp, settingsSchema } from '../src/app/settings/schema.js';
import { type Command, COMMON_FLAGS, defaultOf, type Flag, RUN_FLAGS } from '../src/cli/command.js';
import { compare } from '../src/cli/commands/compare.js';
import { COMMANDS } from '../src/cli/program.js';
import { ENDING_MEANINGS } from '../src/records/endings.js';
import { endingSchema, isHarnessFault, isOutsideFault } from '../src/records/episode.js';
import { FINDING_KINDS, FINDINGS } from '../src/records/findings.js';
import { packagePath } from '../src/util/paths.js';
import { summaryFields } from './reference-fields.js';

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

function findingTables(): string {
  const sections = Object.entries(FINDING_KINDS).map(([kind, meaning]) => {
    const own = Object.entries(FINDINGS).filter(([, [itsKind]]) => itsKind === kind);
    const rows = own.map(([name, [, raisedWhen]]) => [code(name), raisedWhen]);
    return `A **${kind}** ${meaning}.\n\n${table(['code', 'raised when'], rows)}`;
  });
  return sections.join('\n\n');
}

function endingTable(): string {
  const rows = endingSchema.options.map((ending) => [
    code(ending),
    ENDING_MEANINGS[ending],
    isHarnessFault(ending)
      ? 'Lost by its own fault'
      : isOutsideFault(ending)
        ? 'Lost; the cell is incomplete'
        : 'Graded',
  ]);
  return table(['ending', 'meaning', 'counts as'], rows);
}

/** Its rows are too unequal to be lined up. */
async function fieldTable(): Promise<string> {
  const rows = (await summaryFields()).map(([path, ...rest]) => [code(path), ...rest]);
  return `<!-- prettier-ignore -->\n${table(['field', 'type', 'meaning'], rows)}`;
}

/** The page as it should be. */
export async function generatedReference(): Promise<string> {
  const parts: Record<string, string> = {
    commands: [
      'Every command takes these flags.',
      flagTable(COMMON_FLAGS),
      ...COMMANDS.map(commandSection),
    ].join('\n\n'),
    settings: settingsTable(),
    findings: findingTables(),
    endings: endingTable(),
    fields: await fieldTable(),
  };
  const page = readFileSync(REFERENCE, 'utf8').replace(
    /(<!-- generated: (\w+) -->)[^]*?(?=<!-- end generated -->)/g,
    (_, marker: string, name: string) => `${marker}\n\n${parts[name]}\n\n`,
  );
  return format(page, { parser: 'markdown', printWidth: 110, singleQuote: true });
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href)
  writeFileSync(REFERENCE, await generatedReference());
