import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openSuite } from '../../../src/app/suites.js';
import { packagePath } from '../../../src/util/paths.js';
import { GREETING, STOP } from '../../../src/records/suite.js';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { tau2Python } from '../../../src/testing/outside.js';
import { playing, type Script, startProvider } from '../../../src/testing/provider.js';
import { tau2AgentHarness } from './agents.js';

const STUBBORN = packagePath('adapters/tau2/python/fixtures/stubborn/agent.py');

async function serve(script: Script) {
  const provider = await startProvider(script);
  onTestFinished(provider.close);
  return provider;
}

function compare(url: string, harnesses: string[], task: string, cwd = tempDir()) {
  const flags = ['--tasks', task, '--model', 'test', '--base-url', url, '--json'];
  const args = ['compare', ...harnesses.flatMap((harness) => ['--harness', harness]), ...flags];
  return cli(args, { cwd, env: { TAU2_PYTHON: tau2Python! } });
}

describe.skipIf(!tau2Python)('tau2 agents', async () => {
  const suite = await openSuite({ suite: 'airline' });
  const task = (await suite.select('dev3')).tasks.findLast(({ expected }) => expected.length > 0)!;

  it("runs tau2's reference agent and its examples, each request counted once", async () => {
    const find = 'import importlib.util as u; print(u.find_spec("tau2").origin)';
    const folder = resolve(String(execFileSync(tau2Python!, ['-c', find])), '../../../examples/agents');
    const examples = [
      'minimal_text_agent.py:create_minimal_agent',
      'react_agent.py',
      'custom_agent_eval.py:VerboseAgent',
    ];
    const agents = ['llm_agent', ...(existsSync(folder) ? examples.map((name) => `${folder}/${name}`) : [])];
    const provider = await serve(playing([task]));

    const { json } = await compare(
      provider.url,
      agents.map((agent) => `tau2:${agent}`),
      task.id,
    );
    const count = task.expected.length;
    expect(json.cells).toMatchObject(agents.map(() => ({ pass1: 1, actions: { matched: count } })));
    const requests = json.cells.reduce((sum: number, cell: any) => sum + cell.requests.agent, 0);
    expect(requests).toBe(provider.counts.agent.requests);
  });

  it('pins whatever an agent hard-codes, and gives it neither the task nor a .env file', async () => {
    const provider = await serve(({ role, index, body }) => {
      if (role === 'user') return { content: index === 0 ? 'Hello.' : STOP };
      return body.messages[0]?.content === 'refuse me' ? { status: 400, error: 'No.' } : { content: 'Hi.' };
    });
    const elsewhere = await serve(() => ({ content: 'The wrong server.' }));
    const cwd = tempDir({
      '.env': 'SECRET_KEY=sk-hidden',
      'twoloop.yaml': `harnesses:\n  mine:\n    command: tau2:${STUBBORN}:create\n    env: { ELSEWHERE: "${elsewhere.url}" }`,
    });

    const { json } = await compare(provider.url, ['mine'], task.id, cwd);
    // It asks twice. The gateway, not LiteLLM, sends the refused request three more times to test the refusal.
    expect(json.cells[0]).toMatchObject({ lost: 0, refusedRequests: 1, requests: { agent: 5 } });
    expect(elsewhere.seen).toEqual([]);
    const { agent, user } = json.cells[0].requests;
    expect(provider.seen.length).toBe(agent + user + json.preflight.requests);
    const sent = provider.seen.filter(({ role }) => role === 'agent').map(({ body }) => body);
    // The sixth tries the refused request without our settings, and is booked to twoloop.
    expect(sent.map(({ model }) => model)).toEqual(Array(6).fill('test'));
    const given = JSON.parse(String(sent.at(-1)?.messages[1]?.content));
    expect(given).toMatchObject({ task: null, history: [GREETING], tools: suite.tools });
    expect(given.variables).not.toContain('SECRET_KEY');
  });

  it('fingerprints the modules that an agent imports, by names that hold on any machine', async () => {
    const { command, sources } = await tau2AgentHarness(STUBBORN, tempDir());
    expect(command).toMatch(/^tau2:agent\.py \(tau2 [\d.]+, LiteLLM/);
    expect(sources).toMatchObject({ agent: STUBBORN, prompts: resolve(STUBBORN, '../prompts.py') });
  });

  it.each([
    ['llm_agent_gt', /reads the task.*Use tau2:llm_agent/],
    [`${STUBBORN}:make`, /has no factory or agent class make\. Name one of: create/],
  ])('refuses %s before the run', async (agent, message) => {
    await expect(tau2AgentHarness(agent, tempDir())).rejects.toThrow(message);
  });
});
