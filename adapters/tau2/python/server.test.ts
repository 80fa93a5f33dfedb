/** Supervision, with a stand-in for tau2: these need only python3. */
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { packagePath } from '../../../src/util/paths.js';
import { MAX_TOOL_RESULT_BYTES } from '../../../src/records/suite.js';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { tau2AgentHarness } from './agents.js';
import { openPythonSuite } from './suite.js';

afterEach(() => vi.unstubAllEnvs());

function interpreter(command: string) {
  const path = join(tempDir({ python: `#!/bin/sh\n${command}\n` }), 'python');
  chmodSync(path, 0o755);
  return path;
}

async function counter(env: Record<string, string> = {}) {
  const script = packagePath('adapters/tau2/python/fixtures/counter_server.py');
  const all = { TAU2_PYTHON: interpreter(`exec python3 '${script}'`), TAU2_DATA_DIR: '', ...env };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  const suite = await openPythonSuite('counter', undefined);
  onTestFinished(() => suite.close());
  const [task] = (await suite.select('dev3')).tasks;
  const open = async () => {
    const environment = await suite.open(task!);
    return async (name: string, args = {}) => (await environment.call(name, args, 'agent')).content;
  };
  return { suite, open };
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('the domain server', () => {
  it('rebuilds every open episode after it is killed', async () => {
    const { open } = await counter();
    const [a, b] = [await open(), await open()];
    await a('add', { amount: 2 });
    await b('add', { amount: 30 });
    const pid = Number(await a('pid'));
    process.kill(pid, 'SIGKILL');
    expect(await Promise.all([a('add', { amount: 1 }), b('add', { amount: 1 })])).toEqual(['3', '31']);
    expect(Number(await a('pid'))).not.toBe(pid);
  });

  it('replaces a process that hangs, and applies the call once', async () => {
    const call = await (await counter({ TWOLOOP_TAU2_TIMEOUT: '3' })).open();
    const pid = Number(await call('pid'));
    expect(await call('hang_once', { amount: 5, marker: join(tempDir(), 'hung') })).toBe('5');
    expect(isAlive(pid)).toBe(false);
  });

  it.each([
    ['crash', /^Error: The tool was stopped.*status 7/],
    ['hog', /^Error: The tool was stopped.*memory limit of 200 MiB/],
  ])('fails only the call when %s ends two processes', async (name, message) => {
    const call = await (await counter({ TWOLOOP_TAU2_MAX_RSS: '200' })).open();
    await call('add', { amount: 4 });
    expect(await call(name, { amount: 100 })).toMatch(message);
    expect(await call('add', { amount: 1 })).toBe('5');
  });

  it('keeps more episodes apart than it holds at once', async () => {
    const { open } = await counter();
    const calls = await Promise.all(Array.from({ length: 40 }, open));
    await Promise.all(calls.map((call, amount) => call('add', { amount })));
    const totals = await Promise.all(calls.map((call) => call('add', { amount: 100 })));
    expect(totals).toEqual(calls.map((_, index) => String(100 + index)));
  });

  it('cuts a huge result just past the limit, and runs nothing after it', async () => {
    const call = await (await counter()).open();
    expect(await call('flood', { amount: 5 * MAX_TOOL_RESULT_BYTES })).toHaveLength(
      MAX_TOOL_RESULT_BYTES + 1,
    );
    expect(await call('crash')).toHaveLength(MAX_TOOL_RESULT_BYTES + 1);
  });

  it("never sees the provider's key, and ends with the suite", async () => {
    const { suite, open } = await counter({ OPENAI_API_KEY: 'sk-hidden', OTHER_KEY: 'sk-hidden' });
    const call = await open();
    const environment = await call('environment');
    expect(environment).toContain('PATH');
    expect(environment).not.toContain('sk-hidden');
    const pid = Number(await call('pid'));
    await suite.close();
    expect(isAlive(pid)).toBe(false);
  });
});

describe('without tau2', () => {
  const withoutPackages = () => interpreter('exec python3 -S "$@"');

  it.each([
    ['a Python that lacks it', withoutPackages, /has no tau2 package\. Set TAU2_PYTHON/],
    ['no Python', () => '/nowhere/python', /no program \/nowhere\/python .* Set TAU2_PYTHON/],
    ['a Python that fails', () => interpreter('echo broken install >&2; exit 1'), /broken install/],
  ])('explains %s, for a suite and for an agent', async (_, python, message) => {
    const env = { TAU2_PYTHON: python() };
    const { status, stderr } = await cli(['tasks', '--suite', 'tau2:retail'], { env });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    vi.stubEnv('TAU2_PYTHON', env.TAU2_PYTHON);
    await expect(tau2AgentHarness('llm_agent', tempDir())).rejects.toThrow(message);
  });

  it('names a missing file, folder or limit', async () => {
    await expect(tau2AgentHarness('gone.py:create', '/somewhere')).rejects.toThrow(
      'no file /somewhere/gone.py',
    );
    await expect(openPythonSuite('/gone.py', undefined)).rejects.toThrow('no file /gone.py');
    await expect(openPythonSuite('retail', '/gone')).rejects.toThrow('no folder /gone. Check --data');
    await expect(counter({ TWOLOOP_TAU2_TIMEOUT: 'soon' })).rejects.toThrow('must be a number above 0');
  });
});
