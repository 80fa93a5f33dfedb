/** tau2's agents as harnesses. harnesses/tau2 holds the Python that plays an episode with one. */
import { basename, join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../../src/util/errors.js';
import type { HarnessSpec } from '../../../src/records/harness.js';
import { tryParse } from '../../../src/util/json.js';
import { allowedEnvironment } from '../../../src/process/environment.js';
import { runBriefly } from '../../../src/process/service.js';
import { isFile } from '../../../src/util/paths.js';
import { findPython, HARNESS_FOLDER, lastLines, locate, PYTHON_ENVIRONMENT } from './python.js';

const IMPORT_TIMEOUT_MS = 300_000;

/** An agent may build a client as it is imported. There is nothing for that client to reach yet. */
const NO_EPISODE = {
  OPENAI_API_KEY: 'none',
  OPENAI_BASE_URL: 'http://twoloop.invalid/v1',
  TWOLOOP_MODEL: 'none',
};

const descriptionSchema = z.union([
  z.object({ error: z.string() }),
  z.object({ sources: z.record(z.string(), z.string()), versions: z.string() }),
]);

/** `place` is a file, a module, or empty for tau2's registry. */
function parseAgent(agent: string, cwd: string): { place: string; name: string } {
  const file = /^(.+\.py)\s*(?::(.*))?$/.exec(agent);
  if (file) {
    const place = locate(file[1] ?? '', cwd);
    if (isFile(place)) return { place, name: file[2]?.trim() ?? '' };
    throw new UsageError(`There is no file ${place}. Write tau2:path/to/agent.py:factory.`);
  }
  const [, place = '', name] = /^(?:([\w.]+):)?([\w-]+)$/.exec(agent) ?? [];
  if (name) return { place, name };
  throw new UsageError(
    `tau2:${agent} names no agent. Write tau2:llm_agent or tau2:path/to/agent.py:factory.`,
  );
}

/**
 * `--harness tau2:AGENT`, where `agent` is what follows the colon. Imports it once, to check it and to find
 * its sources. `configured` is its `env` from the settings.
 */
export async function tau2AgentHarness(
  agent: string,
  cwd: string,
  configured: Record<string, string> = {},
): Promise<Omit<HarnessSpec, 'name'>> {
  const { place, name } = parseAgent(agent.trim(), cwd);
  const argv: HarnessSpec['argv'] = [findPython(), join(HARNESS_FOLDER, 'twoloop_agent.py'), place, name];
  const env = PYTHON_ENVIRONMENT;
  const { status, stdout, stderr } = await runBriefly([...argv, '--describe'], {
    cwd,
    env: { ...allowedEnvironment(), ...env, ...configured, ...NO_EPISODE },
    timeoutMs: IMPORT_TIMEOUT_MS,
  });
  const answers = stdout.split('\n').map((line) => descriptionSchema.safeParse(tryParse(line)).data);
  const described = answers.findLast(Boolean);
  if (!described) {
    const cause = status === null ? 'did not finish' : `failed with status ${status}`;
    throw new UsageError(
      `Importing tau2:${agent} in ${argv[0]} ${cause}. Correct this:\n${lastLines(stderr)}`,
    );
  }
  if ('error' in described) throw new UsageError(described.error);
  const shown = [basename(place), name].filter(Boolean).join(':');
  return { argv, command: `tau2:${shown} (${described.versions})`, cwd, env, sources: described.sources };
}
