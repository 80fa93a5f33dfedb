/** What the readers of a harness's code share. */
import { statSync } from 'node:fs';
import { globSync } from 'tinyglobby';

export const NOT_THE_PROJECT = ['node_modules', 'site-packages', '__pycache__', 'venv', '.venv', '.git'];
const MAX_DEPTH = 4;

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

/** Whatever an import whose name is computed could load from `folder`. */
export function filesUnder(folder: string, pattern: string): string[] {
  const ignore = [...NOT_THE_PROJECT.map((name) => `**/${name}/**`), '**/*.test.*', '**/test_*.py'];
  return globSync(`**/${pattern}`, { cwd: folder, absolute: true, deep: MAX_DEPTH, ignore });
}

export const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.at(-1) ?? '');
