import {
  calls,
  cell,
  episode,
  making,
  manifest,
  spent,
  SUITE,
  talk,
} from '../../../src/analysis/fixtures/records.js';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { summarize } from '../../../src/analysis/summarize.js';
import { endingSchema, isLost } from '../../../src/records/episode.js';
import { createRun, episodesOf, openRun, saveEpisode } from '../../../src/store/runs.js';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { sharedData, tau2Python } from '../../../src/testing/outside.js';
import { tau2TaskSchema, toTask } from '../data/task.js';
import { exportTau2 } from './export.js';
import { audit, dataFolder, task } from './fixtures/results.js';

function exported(run, index = 0) {
  let text = '';
  exportTau2(run, index, (chunk) => (text += chunk));
  return text;
}

/** A run with every ending, a reward that could not be worked out, broken arguments and an absent episode. */
function everyEnding() {
  const tasks = [toTask(tau2TaskSchema.parse(task(0)), { family: 'cancel', passesIdle: false })];
  const transcript = making(tasks[0].expected);
  const cutShort = {
    ...calls('cancel_reservation'),
    calls: [{ id: 'c', name: 'think', arguments: {}, result: null }],
  };
  const episodes = [
    ...endingSchema.options.map((ending) => ({
      ending,
      transcript,
      reward: isLost(ending) ? null : Number(ending === 'user_stop'),
    })),
    { reward: null, transcript, earlier: [{ ending: 'provider_error', detail: null, spend: spent(3, 0.5) }] },
    {
      reward: 0,
      spend: spent(0, 0),
      transcript: talk(calls('list_all_airports', '{broken', true), calls('list_all_airports'), cutShort),
    },
  ];
  const plan = {
    tasks,
    trials: episodes.length + 1,
    suite: {
      ...SUITE,
      name: 'airline',
      domain: 'airline',
      writeTools: ['cancel_reservation'],
      hasRules: true,
    },
    cells: [cell('mine', { model: 'oracle', builtInModel: true })],
    user: { model: 'scripted', builtIn: true },
    forced: 'a deadline',
    replayOf: 'earlier',
    exposure: [{ harness: 'mine', heldout: 1, seenBefore: 1 }],
  };
  const run = createRun(tempDir(), manifest(plan));
  episodes.forEach((changes, trial) => saveEpisode(run.dir, episode({ trial, ...changes })));
  return run;
}

// An export holds no recording, so it cannot say what was refused or where the time went.
const ONLY_ONE_HAS = /^(fingerprint|file$|tau2Pass1|regraded|toolMismatches|refusedRequests)/;
const kept = (key, value) =>
  ONLY_ONE_HAS.test(key) ? undefined : key.startsWith('seconds') ? value.total : value;
const figuresOf = (cell) => JSON.parse(JSON.stringify(cell, kept));

describe('an exported run', () => {
  it('audits to the same figures and marks, and is not regraded against another world', async () => {
    const run = everyEnding();
    const before = summarize(run, episodesOf(run));
    const { json } = await audit({ 'a.json': exported(run) }, ['--data', dataFolder()]);
    expect(json.cells.map(figuresOf)).toEqual(before.cells.map(figuresOf));
    const { suite, user, forced, replayOf, exposure } = before;
    expect(json).toMatchObject({ suite, user, forced, replayOf, exposure });
    expect(json.cells[0].regradedPassed ?? null).toBeNull();
    expect(json.notes.join()).toContain('Not regraded');
  });

  it('of a real comparison audits to the same figures, cell by cell', async () => {
    const { json, cwd } = await cli(['compare', '--model', 'oracle:0.8', '--trials', '2', '--json']);
    await cli(['export', 'latest', '--format', 'tau2', '-o', 'files/'], { cwd });
    const files = readdirSync(join(cwd, 'files')).map((name) => join('files', name));
    const again = await cli(['audit', ...files, '--json', '--data', sharedData?.tau2 ?? dataFolder()], {
      cwd,
    });
    expect(again.json.cells.map(figuresOf)).toEqual(json.cells.map(figuresOf));
    expect(again.json.findings.filter(({ code }) => /regrade|differ|mismatch/.test(code))).toEqual([]);
  });

  it('takes a reward that was changed afterwards', async () => {
    const file = JSON.parse(exported(everyEnding()));
    file.simulations[0].reward_info.reward = 0;
    expect((await audit({ 'a.json': file })).json.cells[0].passed).toBe(0);
  });

  it.skipIf(!sharedData)('of a recorded file audits to the same figures again', async () => {
    const { json } = await cli(['audit', join(sharedData.recorded, 'telecom-v0-gpt41-tuned.json'), '--json']);
    const again = await audit({ 'a.json': exported(openRun(json.runDir)) });
    expect(again.json.cells.map(figuresOf)).toEqual(json.cells.map(figuresOf));
  });

  it.skipIf(!tau2Python)('loads in tau2, which prints the pass^1 that audit says it will', async () => {
    const files = { 'a.json': exported(everyEnding()) };
    const program = [
      'import os, sys, pandas',
      // As in pandas 2, which tau2 locks. With pandas 3's strings, its filter for infrastructure errors finds none.
      'pandas.options.future.infer_string = False',
      'from tau2.data_model.simulation import Results',
      'from tau2.metrics.agent_metrics import compute_metrics',
      'results = Results.load(sys.argv[1])',
      'os.mkdir(sys.argv[2])',
      'results.save(sys.argv[2], format="dir")',
      'print(compute_metrics(results).pass_hat_ks[1])',
    ];
    const cwd = tempDir(files);
    const env = { LITELLM_LOCAL_MODEL_COST_MAP: 'True' };
    const { stdout } = await execa(tau2Python, ['-c', program.join('\n'), 'a.json', 'saved'], { cwd, env });
    expect(readdirSync(join(cwd, 'saved/simulations'))).toHaveLength(endingSchema.options.length + 3);

    const { json } = await cli(['audit', 'a.json', 'saved', '--json'], { cwd });
    expect(json.cells[0].tau2Pass1).toBeCloseTo(Number(stdout.split('\n').at(-1)), 12);
    expect(json.cells[1].episodes).toEqual(json.cells[0].episodes);
  });
});
