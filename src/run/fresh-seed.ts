import { randomInt } from 'node:crypto';
import { readExposure } from '../store/exposure.js';

export const isUnseeded = (spec: string): boolean => /^fresh\s*:\s*\d+$/i.test(spec.trim());

/** Turns `fresh:N` into `fresh:N:SEED`, with a seed that the exposure record in `out` has never seen. */
export function resolveFreshSeed(
  spec: string,
  out: string,
  draw = (): number => randomInt(1000, 2 ** 31),
): string {
  if (!isUnseeded(spec)) return spec;
  const used = new Set(readExposure(out).map(({ set }) => /^fresh:\d+:(.+)$/.exec(set ?? '')?.[1]));
  let seed = draw();
  while (used.has(String(seed))) seed = draw();
  return `${spec.toLowerCase().replace(/\s/g, '')}:${seed}`;
}
