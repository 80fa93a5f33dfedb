import { expect, test } from 'vitest';
import { RunControl } from '../util/run-control.js';
import { announceEstimate } from './forecast.js';

const spec = { harness: 'mine', model: 'm', fingerprint: 'f', fingerprintParts: {} };
const cells: any = [{ spec, harness: {}, models: { agent: {} } }];
const figures = { complete: true, planned: 5, tokens: {}, costUsd: { agent: 0.5 }, episodes: [] };
const earlier: any = [{ cells: [{ ...spec, ...figures }] }];

/** Twenty episodes, estimated at $2, after a gate that spent $0.50. */
async function announce(budgetUsd: number, answer?: boolean) {
  const said: string[] = [];
  const confirm = async (question: string) => (said.push(question), answer);
  const control = new RunControl(budgetUsd);
  control.charge(0.5);
  const reporter = { notice: (text: string) => said.push(text), ...(answer !== undefined && { confirm }) };
  await announceEstimate(cells, 20, earlier, { control, reporter } as any);
  return said;
}

test('an estimate within what is left of the budget asks nothing', async () => {
  expect(await announce(2.6, false)).toEqual([
    expect.stringMatching(/20 episodes: about \$2\.0*, from earlier runs\.$/),
  ]);
});

test('one over it says so, and asks whoever is there', async () => {
  expect(await announce(2.4)).toEqual([expect.stringMatching(/over --max-cost, of which \$1\.90* is left/)]);
  expect(await announce(2.4, true)).toHaveLength(2);
  await expect(announce(2.4, false)).rejects.toThrow('not started');
});
