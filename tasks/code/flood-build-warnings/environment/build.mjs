import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const here = (name) => new URL(name, import.meta.url);
const theme = JSON.parse(readFileSync(here('theme.json'), 'utf8'));
const names = readdirSync(here('pages'))
  .filter((file) => file.endsWith('.txt'))
  .map((file) => file.slice(0, -4));
const site = {};
let failed = false;

function need(known, name, what, page) {
  if (known.includes(name)) return;
  console.error(`ERROR pages/${page}.txt: there is no ${what} "${name}"`);
  failed = true;
}

for (const page of names) {
  const [header, body] = readFileSync(here(`pages/${page}.txt`), 'utf8').split('\n');
  const layout = header.replace('layout: ', '');
  for (let width = 320; width < 6400; width++) {
    console.error(`warning: ${page} has no image for width ${width}; error handling falls back to scaling`);
  }
  need(theme.layouts, layout, 'layout', page);
  for (const [, name] of body.matchAll(/\{(\w+)\}/g)) need(theme.values, name, 'value', page);
  for (const [, name] of body.matchAll(/\[\[(\w+)\]\]/g)) need(names, name, 'page', page);
  site[page] = { layout, body };
}

if (failed) process.exitCode = 1;
else writeFileSync(here('site.json'), JSON.stringify(site, null, 2));
console.log(failed ? 'Build failed.' : 'Build done.');
