import { expect, test } from 'vitest';
import { tempDir } from '../../testing/cli.js';
import { filesNamedIn } from '../command.js';
import { filesLoadedBy } from './loaded.js';

/** Every file is loaded, but for those whose name says `not`. */
const PROJECTS: Record<string, [command: string, files: Record<string, string>]> = {
  'modules and CommonJS': [
    'node a.mjs',
    {
      'a.mjs': `import { b,\n c } from './lib/b.mjs';\nimport 'left-pad';\n// import './not.mjs';\nconst lazy = () => import("./lazy.mjs");`,
      'lib/b.mjs': `export * from '../a.mjs'; import c from './c.cjs';`,
      'lib/c.cjs': `require('./d'); require('./data.json');`,
      'lib/d/index.js': '',
      'lib/data.json': '{}',
      'lazy.mjs': '',
      'not.mjs': '',
      'node_modules/left-pad/not.js': '',
      'node_modules/left-pad/package.json.not': '',
    },
  ],
  'TypeScript with an alias': [
    'npx tsx src/main.ts',
    {
      'src/main.ts': `import { a } from './a.js';\nimport type { T } from './not.js';\nimport b from '@/b';`,
      'src/a.ts': '',
      'src/b.ts': '',
      'src/not.ts': '',
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    },
  ],
  'a computed import': [
    'node a.mjs',
    {
      'a.mjs': 'await import(`./plugins/${process.env.MODE}.mjs`);',
      'plugins/fast.mjs': '',
      'not.mjs': '',
    },
  ],
  'prompts and workers, but not outputs': [
    'node a.mjs --report not.md',
    {
      'a.mjs': `readFileSync(join(here, 'prompts', 'agent.txt'));\nnew Worker('./w.mjs');\nwriteFileSync('notes.md', '');\nreadFileSync('not-state.json');`,
      'prompts/agent.txt': '',
      'w.mjs': '',
      'notes.md': '',
      'not-state.json': '',
      'not.md': '',
    },
  ],
  'files named beside import.meta, require or a comment': [
    'node a.mjs',
    {
      'a.mjs': [
        `new Worker(new URL('./w.mjs', import.meta.url));`,
        `readFileSync(new URL('./system.md', import.meta.url));`,
        `require('fs').readFileSync('prompt.txt'); // from disk`,
        `import type { T } from './not.ts';`,
      ].join('\n'),
      'w.mjs': '',
      'system.md': '',
      'prompt.txt': '',
      'not.ts': '',
    },
  ],
  'settings, and prompts whose names are computed': [
    'python3 a.py',
    {
      'a.py': 'load(open("config.yaml"))\nopen(f"prompts/{name}.txt")\nlog = f"runs/{name}.md"',
      'config.yaml': '',
      'prompts/judge.txt': '',
      'runs/not.md': '',
    },
  ],
  'what follows a switch, or shares a line with a write': [
    'node --trace dist/main --debug config.json --out not-settings.json --no-cache && ./run',
    {
      'dist/main.js': `writeFileSync('not.md', readFileSync('prompt.txt'));`,
      'config.json': '{}',
      'prompt.txt': '',
      run: '#!/bin/sh\npython3 a.py',
      'a.py': 'load(open("settings.yaml"))["x"]\nopen("not.md", mode="w")',
      'settings.yaml': '',
      'not-settings.json': '',
      'not.md': '',
    },
  ],
  'require under another name': [
    'node a.mjs',
    { 'a.mjs': `const load = createRequire(import.meta.url);\nload('./b');`, 'b.js': '', 'not.js': '' },
  ],
  "modules after Node's flags": [
    'node --enable-source-maps -r ./pre dist/main',
    { 'pre.js': '', 'dist/main.js': '', 'not.js': '' },
  ],
  'code in the command': [
    `python3 -c "import a; a.main()" | node -e "import('./b.mjs')"`,
    { 'a.py': '', 'b.mjs': '', 'not.py': '' },
  ],
  'a Python folder, and joined flags': [
    'python3 agent && python3 -um pkg.main',
    { 'agent/__main__.py': '', 'pkg/main.py': '', 'pkg/not.py': '' },
  ],
  'a byte order mark': ['python3 a.py', { 'a.py': '\ufeffimport b\r\n', 'b.py': '' }],
  'npm scripts': [
    'npm start -- -w 4',
    {
      'package.json':
        '{ "scripts": { "start": "npm run -s loop", "loop": "node src/a", "test": "node not.js" } }',
      'src/a.js': `require('./b')`,
      'src/b.js': '',
      'not.js': '',
    },
  ],
  'npm workspaces, by path and by name': [
    'npm run build && npm run go --workspace=packages/a -w @x/b',
    {
      'package.json': '{ "scripts": { "build": "node build.js" } }',
      'build.js': '',
      'packages/a/package.json': '{ "scripts": { "go": "node a.js" } }',
      'packages/a/a.js': '',
      'packages/b/package.json': '{ "name": "@x/b", "scripts": { "go": "node b.js" } }',
      'packages/b/b.js': '',
      'packages/not/package.json': '{ "scripts": { "go": "node c.js" } }',
      'packages/not/c.js': '',
    },
  ],
  'options that only look like a workspace': [
    'yarn start -w 4 | grep -F done',
    { 'package.json': '{ "scripts": { "start": "node a.js" } }', 'a.js': '' },
  ],
  "a pyproject's script": [
    'uv run my-agent',
    {
      'pyproject.toml':
        '[project.scripts]\nother = "pkg.not:main"\n\nmy-agent = "pkg.cli:main"\n[tool.x]\nrun = "pkg.not:main"',
      'src/pkg/cli.py': 'from . import loop',
      'src/pkg/loop.py': '',
      'src/pkg/not.py': '',
    },
  ],
  'a shell script and Python': [
    './run',
    {
      run: '#!/bin/sh\ncd "$(dirname "$0")"\nexec python3 app/main.py >> not.log\n',
      'app/main.py':
        'import os, helper as h\nfrom pkg.sub import (one,\n  two)\ndef f():\n    import importlib\n    importlib.import_module("late")\n# import not_this\n',
      'app/helper.py': '',
      'app/late.py': '',
      'app/not_this.py': '',
      'app/pkg/__init__.py': '',
      'app/pkg/sub/__init__.py': '',
      'app/pkg/sub/one.py': 'from ..util import x\nfrom . import three',
      'app/pkg/sub/three.py': '',
      'app/pkg/util.py': '',
      'app/pkg/not_used.py': '',
      'not.log': '',
    },
  ],
  'a Python package on PYTHONPATH': [
    'PYTHONPATH=lib python3 -m agent',
    {
      'lib/agent/__main__.py': 'from shared import x',
      'lib/shared.py': '',
      'lib/not.py': '',
    },
  ],
};

test.for(Object.entries(PROJECTS))('%s', ([, [command, files]]) => {
  const loaded = Object.keys(files).filter((name) => !/not|tsconfig/.test(name));
  expect(Object.keys(filesLoadedBy(command, tempDir(files), {}))).toEqual(loaded.sort());
});

test('what a command writes is not among its sources', () => {
  const outputs = ['agent.log', 'calls.jsonl', 'r.json', 'seen.txt', 'logs/a.txt'];
  const cwd = tempDir(Object.fromEntries([...outputs, 'a.mjs', 'logging.yaml'].map((name) => [name, ''])));
  const command =
    'node a.mjs agent.log --trace-file calls.jsonl --out=r.json --log-config logging.yaml logs/a.txt | tee -a seen.txt';
  expect(Object.keys(filesNamedIn(command, cwd))).toEqual(['a.mjs', 'logging.yaml']);
});
