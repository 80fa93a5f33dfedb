/** The variables that a harness is started with (docs/loops.md). */
import { delimiter } from 'node:path';
import type { Model } from '../model/model.js';
import { allowedEnvironment } from '../process/environment.js';
import { packagePath } from '../util/paths.js';
import { MCP_PATH } from './mcp.js';
import type { EpisodeServer } from './server.js';

/** These would send the episode's token to a hosted service, since they take it for an API key. */
const EXPORTS_OFF = { OPENAI_AGENTS_DISABLE_TRACING: '1', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };

/** `configured` is the harness's `env` setting. */
export function harnessEnvironment(
  configured: Record<string, string>,
  { url, token, pathToken }: EpisodeServer,
  model: Pick<Model, 'name' | 'origin'>,
): Record<string, string> {
  const env: Record<string, string> = { ...EXPORTS_OFF, ...allowedEnvironment(), ...configured };
  return {
    ...env,
    PYTHONPATH: [env.PYTHONPATH, packagePath('harnesses/python')].filter(Boolean).join(delimiter),
    TWOLOOP_URL: url,
    TWOLOOP_MCP_URL: `${url}${MCP_PATH}/${pathToken}`,
    TWOLOOP_MODEL: model.name,
    TWOLOOP_MODEL_ID: model.origin?.id ?? model.name,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: token,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: token,
  };
}
