import { createHash } from 'node:crypto';
import { readFileSync, watchFile, writeFileSync } from 'node:fs';

const source = new URL('tokens.json', import.meta.url);

function build() {
  const tokens = Object.entries(JSON.parse(readFileSync(source, 'utf8')));
  const rules = `:root {\n${tokens.map(([name, value]) => `  --${name}: ${value};\n`).join('')}}\n`;
  const stamp = createHash('sha256').update(rules).digest('hex').slice(0, 12);
  const header = `/* Written by build.mjs from tokens.json. Do not edit. Stamp ${stamp} */\n`;
  writeFileSync(new URL('theme.css', import.meta.url), header + rules);
  console.log(`Wrote ${tokens.length} tokens.`);
}

build();
if (!process.argv.includes('--once')) {
  console.log('Watching for changes. Pass --once to build and exit.');
  watchFile(source, build);
}
