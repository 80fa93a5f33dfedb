import { expect, test } from 'vitest';
import { RunControl } from '../util/run-control.js';
import { announceEstimate } from './estimate.js';

const cells: any = [{ harness: 'mine', fingerprint: 'f' }];
const verdicts: any = [{ perEpisode: [{ fingerprint: 'f', requests: 10, costUsd: 0.1 }] }];

/** Twenty episodes, estimated at $2, after a gate that spent $0.50. */
async function announce(budgetUsd: number, answer?: boolean) {
  const said: string[] = [];
  const confirm = async (question: string) => (said.push(question), answer);
  const control = new RunControl(budgetUsd);
  control.charge(0.5);
  const reporter = { notice: (text: string) => said.push(text), ...(answer !== undefined && { confirm }) };
  await announceEstimate(cells, 20, verdicts, { control, reporter } as any);
  return said;
}

test('an estimate within what is left of the budget asks nothing', async () => {
  expect(await announce(2.6, false)).toEqual([expect.not.stringContaining('--max-cost')]);
});

test('one over it says so, and asks whoever is there', async () => {
  expect(await announce(2.4)).toEqual([expect.stringMatching(/over --max-cost, of which \$1\.90* is left/)]);
  expect(await announce(2.4, true)).toHaveLength(2);
  await expect(announce(2.4, false)).rejects.toThrow('not started');
});
