/** ELM: code proposes, the model judges, code executes. Its one argument is `general`, or the path of a pack. */
import { pathToFileURL } from 'node:url';
import { connect, type EpisodeStart } from '../client.js';
import { airline, AIRLINE_TOOLS } from './airline/pack.js';
import { general } from './general/pack.js';
import { converse } from './loop/loop.js';
import type { OpenPack } from './loop/pack.js';
import { Clarification, Refusal } from './loop/signals.js';
import type { OwnPack } from './own-pack.js';

const REQUIRED = ['instructions', 'scope', 'facts', 'questionGroups', 'record'] as const;
const SEE = 'See "Your own pack" in harnesses/elm/README.md.';

async function load(path: string): Promise<OpenPack> {
  const { default: open } = (await import(pathToFileURL(path).href)) as { default?: OwnPack };
  if (typeof open !== 'function')
    throw new Error(`The default export of ${path} must be a function that returns a pack. ${SEE}`);
  return (context, start) => {
    const pack = open({ ...context, general: () => general(context, start), Clarification, Refusal }, start);
    const missing = REQUIRED.filter((key) => pack?.[key] === undefined);
    if (missing.length > 0) throw new Error(`The pack in ${path} lacks ${missing.join(', ')}. ${SEE}`);
    return pack;
  };
}

function packFor({ tools }: EpisodeStart, choice: string | undefined): OpenPack | Promise<OpenPack> {
  if (choice !== undefined) return choice === 'general' ? general : load(choice);
  return AIRLINE_TOOLS.every((name) => tools.some((tool) => tool.function.name === name)) ? airline : general;
}

async function main(): Promise<void> {
  const client = connect();
  const start = await client.episode();
  await converse(client, start, await packFor(start, process.argv[2]));
}

void main();
