import { readFileSync, writeFileSync } from 'node:fs';

const read = (name) => readFileSync(new URL(`parts/${name}.mjs`, import.meta.url), 'utf8');
const code = ['letters', 'slug'].map(read).join('\n');
writeFileSync(new URL('slug.mjs', import.meta.url), code.replace(/^import .*\n/gm, ''));
