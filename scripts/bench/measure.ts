import pidusage from 'pidusage';
import { allowedEnvironment } from '../../src/process/environment.js';
import { runBriefly } from '../../src/process/service.js';
import { startTree } from '../../src/process/tree.js';

export interface Measured {
  seconds: number;
  /** The command and all that it started. */
  treeMiB: number;
  /** The command's own process. */
  rootMiB: number;
}

const ROOT_SAMPLE_MS = 100;

/** Runs a command to its end under the sampler that measures harnesses. Throws unless it succeeds. */
export async function measure(
  argv: [string, ...string[]],
  cwd: string,
  env: Record<string, string>,
): Promise<Measured> {
  const startMs = performance.now();
  const tree = startTree({
    argv,
    cwd,
    env: { ...allowedEnvironment(), ...env },
    maxRssMiB: Infinity,
    onMemoryLimit() {},
  });
  let rootBytes = 0;
  const timer = setInterval(() => {
    pidusage(tree.pid ?? 0).then(
      ({ memory }) => (rootBytes = Math.max(rootBytes, memory)),
      () => {},
    );
  }, ROOT_SAMPLE_MS);
  const exit = await tree.exited;
  const seconds = (performance.now() - startMs) / 1000;
  clearInterval(timer);
  await tree.end(0);
  if (exit.status !== 0) throw new Error(`${argv.join(' ')} ${exit.description}:\n${tree.output().stderr}`);
  return { seconds, treeMiB: tree.memory.peakMiB, rootMiB: rootBytes / 2 ** 20 };
}

/** The same without the sampler, which would take its share of the cores. Only the time is measured. */
export const clock: typeof measure = async (argv, cwd, env) => {
  const startMs = performance.now();
  const { status, stderr } = await runBriefly(argv, {
    cwd,
    env: { ...allowedEnvironment(), ...env },
    timeoutMs: 3_600_000,
  });
  if (status !== 0) throw new Error(`${argv.join(' ')} failed:\n${stderr}`);
  return { seconds: (performance.now() - startMs) / 1000, treeMiB: NaN, rootMiB: NaN };
};

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}
