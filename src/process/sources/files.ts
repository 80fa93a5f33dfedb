/** What the readers of a harness's code share. */
import { readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { globSync } from 'tinyglobby';

const NOT_THE_PROJECT = ['node_modules', 'site-packages', '__pycache__', 'venv', '.venv', '.git'];
const MAX_DEPTH = 4;
/** A larger file is a bundle or a program, which holds what it needs. */
const MAX_SCANNED_BYTES = 1024 * 1024;
const NOT_A_LOOP = /\.(jsonl?|ya?ml|toml|ini|txt|csv|env|lock|mk)$|(make|just|docker)file$/i;

export const isCode = (name: string): boolean => /\.([cm]?[jt]s|[jt]sx|py|(ba|z)?sh|rb|pl|jar)$/i.test(name);

export const isSettingsOrPrompt = (name: string): boolean =>
  /\.(prompt|j2|jinja2?|hbs|mustache|tmpl)$|(prompt|template|system|instruction)[^]*\.(md|txt|ya?ml|json|toml)$/i.test(
    name,
  ) || /(config|settings)[^/]*\.(ya?ml|json|toml|ini)$/i.test(name);

/** Other data that code names may be its own output or state, so only prompts, templates and settings are followed. */
export const isInput = (name: string): boolean => /\.md$/i.test(name) || isSettingsOrPrompt(name);

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A file that cannot be read is reported when it is hashed. */
export function textOf(path: string): string {
  try {
    return statSync(path).size > MAX_SCANNED_BYTES ? '' : new TextDecoder().decode(readFileSync(path));
  } catch {
    return '';
  }
}

export const isInstalled = (name: string): boolean =>
  name.split(sep).some((part) => NOT_THE_PROJECT.includes(part));

/** In any language. Data cannot, nor can an installed launcher or a script that leaves the work to `make`. */
export function mayHoldLoop(name: string, path: string): boolean {
  if (NOT_A_LOOP.test(name) || isInput(name) || isInstalled(name)) return false;
  return !/(^|\/)[^./]+(\.(ba|z)?sh)?$/.test(name) || !/^\s*(exec +|cd .*&& *)?make\b/m.test(textOf(path));
}

/** Whatever an import whose name is computed could load from `folder`. */
export function filesUnder(folder: string, pattern: string): string[] {
  const ignore = [...NOT_THE_PROJECT.map((name) => `**/${name}/**`), '**/*.test.*', '**/test_*.py'];
  return globSync(`**/${pattern}`, { cwd: folder, absolute: true, deep: MAX_DEPTH, ignore });
}

export const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.at(-1) ?? '');
