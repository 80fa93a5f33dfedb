/** The frameworks that have an example in harnesses/examples. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packagePath } from '../../util/paths.js';
import type { Starter, Template } from './starter.js';

interface Framework {
  file: string;
  runtime: 'python3' | 'node';
  packages: string;
}

export const FRAMEWORKS: Record<string, Framework> = {
  'openai-agents': { file: 'openai_agents_loop.py', runtime: 'python3', packages: 'openai-agents' },
  'vercel-ai': { file: 'vercel_ai_loop.mjs', runtime: 'node', packages: 'ai@6 @ai-sdk/openai@3' },
  langchain: { file: 'langchain_loop.py', runtime: 'python3', packages: 'langchain langchain-openai' },
  'pydantic-ai': { file: 'pydantic_ai_loop.py', runtime: 'python3', packages: "'pydantic-ai-slim[openai]'" },
  anthropic: { file: 'anthropic_loop.py', runtime: 'python3', packages: 'anthropic' },
  mcp: { file: 'mcp_loop.py', runtime: 'python3', packages: 'openai-agents' },
};

const CLIENT_COPY = 'twoloop-client.mjs';

function canImportClient(folder: string): boolean {
  try {
    return Boolean(createRequire(join(folder, 'loop.mjs')).resolve('twoloop/client'));
  } catch {
    return false;
  }
}

/** Node cannot import from a twoloop that is installed globally, so there the example gets its own client. */
function filesOf({ file, runtime }: Framework, folder: string): Starter['files'] {
  const source = readFileSync(packagePath('harnesses/examples', file), 'utf8');
  if (runtime !== 'node' || canImportClient(folder)) return { [file]: source };
  return {
    [file]: source.replace("'twoloop/client'", `'./${CLIENT_COPY}'`),
    [CLIENT_COPY]: readFileSync(packagePath('dist/client.js'), 'utf8'),
  };
}

function starterOf(name: string, framework: Framework, folder: string): Starter {
  const { file, runtime, packages } = framework;
  const command = `${runtime} ${file}`;
  const install =
    runtime === 'node'
      ? `npm install ${packages}`
      : `python3 -m venv .venv && . .venv/bin/activate && pip install ${packages}`;
  const inline = `'${name}=${command}'`;
  return {
    files: filesOf(framework, folder),
    settings: `harness: [reference, ${name}, noop]\nharnesses:\n  ${name}:\n    command: ${command}\n`,
    next: (hasSettings) =>
      hasSettings
        ? [install, `twoloop check ${inline}`, `twoloop compare --harness reference --harness ${inline}`]
        : [install, `twoloop check ${name}`, 'twoloop compare'],
  };
}

export const FRAMEWORK_TEMPLATES: Record<string, Template> = Object.fromEntries(
  Object.entries(FRAMEWORKS).map(([name, framework]) => [
    name,
    (folder: string) => starterOf(name, framework, folder),
  ]),
);
