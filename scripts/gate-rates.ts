/**
 * How often the gate is wrong, and what it costs (docs/measurements.md).
 *   npm run gate-rates -- [SEEDS] [LOOP…]   With TAU2_DATA_DIR set, on tau2-airline too.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gate } from '../src/app/commands/gate.js';
import { packagePath } from '../src/util/paths.js';

const broken = (flaw: string): string =>
  `${flaw}=node "${packagePath('src/testing/fixtures/broken-loop.mjs')}" ${flaw}`;

// The built-in name is never gated, so the same bundle runs under another.
const REFERENCE = `loop=node "${packagePath('dist/harnesses/reference.cjs')}"`;

const LOOPS: Record<string, { harness: string; model: string; suite?: string }> = {
  'random-judge': { harness: 'elm', model: 'random' },
  'never-stops': { harness: broken('endless'), model: 'oracle' },
  'cancels-all': { harness: broken('cancels'), model: 'oracle' },
  'only-reads': { harness: broken('reads'), model: 'oracle' },
  'noisy-elm': { harness: 'elm', model: 'oracle:0.9' },
  'noisy-reference': { harness: REFERENCE, model: 'oracle:0.9' },
  'edits-nothing': { harness: 'idle=cat "$TWOLOOP_INSTRUCTION"', model: 'oracle', suite: 'code' },
  'solves-60': { harness: REFERENCE, model: 'oracle:0.6', suite: 'code' },
};

const [seeds = '100', ...names] = process.argv.slice(2);
const suites = process.env.TAU2_DATA_DIR ? ['airline', 'tau2-airline'] : ['airline'];

for (const name of names.length > 0 ? names : Object.keys(LOOPS)) {
  for (const suite of LOOPS[name]?.suite ? [LOOPS[name].suite] : suites) {
    const sizes: number[] = [];
    const refusals: string[] = [];
    for (let seed = 0; seed < Number(seeds); seed++) {
      const out = mkdtempSync(join(tmpdir(), 'twoloop-gate-'));
      const { summary } = await gate({ ...LOOPS[name], suite, seed, out }, { notice() {} });
      rmSync(out, { recursive: true });
      const { admitted, complete, checks } = summary.gates[0]!;
      if (!complete) throw new Error(`The gate of ${name} did not finish at seed ${seed}.`);
      sizes.push(summary.cells[0]!.planned);
      if (!admitted) refusals.push(checks.find(({ ok }) => !ok)!.name);
    }
    sizes.sort((a, b) => a - b);
    const reasons = [...new Set(refusals)].map(
      (check) => `${check} ${refusals.filter((one) => one === check).length}`,
    );
    console.log(
      `${name} on ${suite}: admitted ${sizes.length - refusals.length} of ${sizes.length}; ` +
        `episodes median ${sizes[sizes.length >> 1]}, most ${sizes.at(-1)}; refused for ${reasons.join(', ') || 'nothing'}`,
    );
  }
}
