import { randomInt } from 'node:crypto';
import { readExposure } from '../store/exposure.js';

export const isUnseeded = (spec: string): boolean => /^(?:fresh|hard)\s*:\s*\d+$/i.test(spec.trim());

/** Gives `fresh:N` or `hard:N` a seed that the exposure record in `out` has never seen. */
export function resolveFreshSeed(
  spec: string,
  out: string,
  draw = (): number => randomInt(1000, 2 ** 31),
): string {
  if (!isUnseeded(spec)) return spec;
  const used = new Set(readExposure(out).map(({ set }) => /^(?:fresh|hard):\d+:(.+)$/.exec(set ?? '')?.[1]));
  let seed = draw();
  while (used.has(String(seed))) seed = draw();
  return `${spec.toLowerCase().replace(/\s/g, '')}:${seed}`;
}
