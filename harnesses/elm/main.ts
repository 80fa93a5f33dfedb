/** ELM: code proposes, the model judges, code executes (harnesses/elm/README.md). */
import { connect } from '../client.js';
import { airline } from './airline/pack.js';
import { converse } from './loop/loop.js';

const DOMAINS = [airline];

async function main(): Promise<void> {
  const client = connect();
  const start = await client.episode();
  const offered = new Set(start.tools.map((tool) => tool.function.name));
  const domain = DOMAINS.find(({ tools }) => tools.every((name) => offered.has(name)));
  if (domain) {
    await converse(client, start, domain);
  } else {
    const known = DOMAINS.map(({ name }) => name).join(', ');
    console.error(
      `ELM has no pack for this suite's tools. It knows: ${known}. See harnesses/elm/README.md to add one.`,
    );
    process.exitCode = 2;
  }
}

void main();
