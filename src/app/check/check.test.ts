import { describe, expect, it } from 'vitest';
import { packagePath } from '../../util/paths.js';
import { cli } from '../../testing/cli.js';
import { fixture } from '../../testing/runs.js';
import type { CheckReport } from './check.js';

const faulty = (fault: string) => `mine=node '${packagePath('src/app/check/fixtures/faulty.mjs')}' ${fault}`;

async function check(harness: string, ...flags: string[]) {
  const { status, json } = await cli(['check', harness, '--json', ...flags]);
  const { probes } = json as CheckReport;
  const found = probes.flatMap(({ name, problems }) =>
    problems.map((p) => `${name} ${p.severity} ${p.code}`),
  );
  return { status, found, probes };
}

describe('twoloop check', () => {
  it('passes the reference loop on every probe', async () => {
    const { status, probes } = await check('reference');
    expect(status).toBe(0);
    expect(probes.map((probe) => probe.status)).toEqual(Array(8).fill('ok'));
  });

  it.each([
    ['crash', ['conversation error no_request']],
    ['token', ['conversation error invalid_token']],
    ['route', ['conversation error unknown_route']],
    ['blind', ['conversation error no_episode']],
    ['wrapped', ['conversation error empty_message']],
    ['flat', ['conversation error invalid_request']],
    ['early', ['conversation error exited_early']],
    ['first_call', ['parallel_calls error invalid_history']],
    ['parse', ['tool_error error exited_early', 'broken_arguments warning exited_early']],
  ])('fails a harness with the fault %s', async (fault, found) => {
    expect(await check(faulty(fault))).toMatchObject({ status: 1, found });
  });

  it.each([
    ['modelless', ['conversation warning no_model_request']],
    ['linger', ['conversation warning lingers']],
    ['endless', ['conversation warning episode_over', 'conversation warning failed_after_done']],
    [
      'naive',
      [
        'text_with_calls warning call_dropped',
        'reasoning warning reasoning_dropped',
        'empty_answer warning empty_message',
        'broken_arguments warning broken_history',
      ],
    ],
  ])('warns about the fault %s', async (fault, found) => {
    expect(await check(faulty(fault))).toMatchObject({ status: 0, found });
  });

  it.each([
    ['call', 0, []],
    ['mcp-prefixed', 0, []],
    ['renamed-with-ids', 0, []],
    ['renamed', 0, []],
    ['own-tools', 1, ['conversation error call_unreported', 'conversation warning call_dropped']],
    ['twice', 0, ['conversation warning call_repeated']],
    ['narrating', 0, ['text_with_calls warning text_spoken']],
    ['ten-turns', 0, ['many_calls warning exited_early']],
  ])('judges a loop that runs its own tools: %s', async (way, status, found) => {
    expect(await check(`mine=node '${fixture('framework.mjs')}' ${way}`)).toMatchObject({ status, found });
  });

  it('gives up on a harness that hangs', async () => {
    const { status, probes } = await check(faulty('wait'), '--timeout', '1');
    expect([status, probes[0]?.problems[0]?.message]).toEqual([1, expect.stringContaining('time limit')]);
  });

  it('prints the cause, the fix and what the harness said', async () => {
    const { stdout } = await cli(['check', faulty('crash')]);
    expect(stdout).toMatch(
      /error +conversation[^]*exited with status 1[^]*Fix: [^]*\| .*cannot find my prompt file/,
    );
    expect(stdout).toContain('mine does not speak the protocol');
  });

  it.each([[[]], [['unheard-of']], [['mine=no-such-program']]])('exits 2 for the usage %j', async (args) => {
    expect((await cli(['check', ...args])).status).toBe(2);
  });
});
