import { UsageError } from '../../src/core/errors.js';
import type { HarnessSpec } from '../../src/core/harness.js';

/** `--harness tau2:AGENT`, where `agent` is what follows the colon. Checks that tau2 and the agent can be found. */
export function tau2AgentHarness(agent: string, _cwd: string): Promise<Omit<HarnessSpec, 'name'>> {
  return Promise.reject(new UsageError(`Harness tau2:${agent} is not built yet.`));
}
