import { readFileSync } from 'node:fs';
import * as handlers from './lib/index.mjs';

const routes = JSON.parse(readFileSync(new URL('routes.json', import.meta.url), 'utf8'));
const [path, name] = process.argv.slice(2);
console.log(JSON.stringify(handlers[routes[path]](name)));
