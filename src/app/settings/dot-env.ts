/** The variables of `./.env`. */
import { readText } from '../../store/files.js';
import { isFile } from '../../util/paths.js';

let dotEnv: Record<string, string> = {};

/** All that `loadDotEnv` last read, whether or not it was set already. */
export const dotEnvVariables = (): Record<string, string> => dotEnv;

/** Adds the variables of `./.env` that are not set already. */
export async function loadDotEnv(env: NodeJS.ProcessEnv = process.env): Promise<void> {
  if (!isFile('.env')) return;
  const { parse } = (await import('dotenv')).default;
  dotEnv = parse(readText('.env', { lenient: true }));
  for (const [name, value] of Object.entries(dotEnv)) env[name] ||= value;
}
