/** What a cell's results depend on, hashed so that a change is noticed and can be named. */
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { messageOf, UsageError } from '../util/errors.js';
import { builtInSource } from '../records/harness.js';
import type { CellSpec } from '../records/manifest.js';
import { canonical, digestOf } from '../util/json.js';
import { credentialsIn, looksGenerated, masked, type Redactor } from '../util/secrets.js';
import { isLoopback } from '../util/url.js';
import type { Model } from '../model/model.js';
import type { Models } from '../episode/model-traffic.js';
import type { Harness } from '../process/isolation/worlds.js';
import type { Suite } from '../records/suite.js';
import { DEFAULT_TIMEOUT_S } from '../records/task.js';
import type { Cell, Limits } from './setup.js';

export type Parts = Record<string, string>;
/** A file that the settings or the command name, and any other that the harness was seen to read. */
const SOURCE = 'source ';
const LOADED = 'loaded file ';
const FILE_PART = new RegExp(`^(${SOURCE}|${LOADED})`);
export const isFilePart = (part: string): boolean => FILE_PART.test(part);
export const SECOND_MODELS = 'second models';
/** Stored with a fingerprint. One of a lower version did not see what its harness read. */
export const FINGERPRINT_VERSION = 3;

/** Of the file as the harness's episodes get it. */
function hashOf({ name, worlds }: Harness, path: string): string {
  const hash = createHash('sha256');
  const copied = worlds?.contentOf(path);
  if (copied) return hash.update(copied).digest('hex').slice(0, 16);
  const block = Buffer.allocUnsafe(256 * 1024);
  try {
    const file = openSync(path, 'r');
    for (let size; (size = readSync(file, block)) > 0;) hash.update(block.subarray(0, size));
    closeSync(file);
  } catch (error) {
    throw new UsageError(`Cannot read a source of harness ${name}: ${messageOf(error)}. Check the file.`);
  }
  return hash.digest('hex').slice(0, 16);
}

/** The parts for project files, given by their real paths. */
export function partsOfFiles(harness: Harness, paths: readonly string[]): Parts {
  const { cwd, named, sources, excluded } = harness;
  const names = new Map(
    Object.entries({ ...named, ...sources }).map(([name, path]) => [path, SOURCE + name]),
  );
  const counted = paths.filter((path) => !excluded?.includes(path));
  return Object.fromEntries(
    counted.map((path) => [names.get(path) ?? LOADED + relative(cwd, path), hashOf(harness, path)]),
  );
}

/** The cell's parts today, with the files among `recorded` as they are now. */
export function currentParts(recorded: Parts, { spec, harness }: Cell): Parts {
  const { cwd, named, sources, worlds } = harness;
  const paths = { ...named, ...sources };
  const files = Object.keys(recorded).flatMap((part) => {
    if (!isFilePart(part) || part in spec.fingerprintParts) return [];
    const name = part.replace(FILE_PART, '');
    const path = paths[name] ?? resolve(cwd, name);
    return worlds?.contentOf(path) || existsSync(path) ? [[part, hashOf(harness, path)]] : [];
  });
  return { ...spec.fingerprintParts, ...(Object.fromEntries(files) as Parts) };
}

/** How the cell differs from the one that `recorded` describes, in words; empty when it does not. */
export function changesSince(recorded: Parts, cell: Cell): string {
  return describeChanges(recorded, currentParts(recorded, cell));
}

/** `spec`, covering `parts` as well. */
export function covering(spec: CellSpec, parts: Parts): CellSpec {
  const added = Object.entries(parts).filter(([part]) => !(part in spec.fingerprintParts));
  if (added.length === 0) return spec;
  const fingerprintParts = { ...spec.fingerprintParts, ...Object.fromEntries(added.sort()) };
  return { ...spec, fingerprintParts, fingerprint: digestOf(fingerprintParts) };
}

/** The part that an upgrade of twoloop changes in a built-in harness. */
export const bundlePart = ({ harness }: CellSpec): string => SOURCE + builtInSource(harness);

/** A local server's port says nothing about its model, and differs from one shard to the next. */
function providerOf(baseUrl: string): string {
  const url = new URL(baseUrl);
  return isLoopback(url) ? 'this machine' : url.host + url.pathname;
}

interface FingerprintInputs {
  /** The harness's variables from the settings, with all but secrets filled in. */
  env: Record<string, string>;
  suite: Suite;
  limits: Omit<Limits, 'concurrency'>;
}

/** Credentials are left out, so a new key voids nothing. What is only named like one, as `SORT_KEY` is, counts. */
export function fingerprintParts(
  harness: Harness,
  { agent, second, user, grader }: Models,
  { env, suite, limits }: FingerprintInputs,
  redactor: Redactor,
): Parts {
  const keys = redactor.only(looksGenerated);
  const bare = <T>(value: T): T => keys.value(masked(value, credentialsIn));
  const home = (agent.origin ?? user?.origin)?.baseUrl;
  const provider = home === undefined ? 'none' : providerOf(bare(home));
  const describe = ({ name, origin, args }: Model): string =>
    [
      name,
      origin && origin.id !== name && `(${origin.id})`,
      origin &&
        home !== undefined &&
        providerOf(bare(origin.baseUrl)) !== provider &&
        `at ${providerOf(bare(origin.baseUrl))}`,
      origin?.api && origin.api !== 'chat' && `by ${origin.api}`,
      Object.keys(args).length > 0 && canonical(bare(args)),
    ]
      .filter(Boolean)
      .join(' ');
  return {
    command: bare(harness.command),
    ...harness.program,
    ...Object.fromEntries(
      Object.entries(harness.sources).map(([name, path]) => [SOURCE + name, hashOf(harness, path)]),
    ),
    ...(harness.share && { share: Object.keys(harness.share).join(', ') }),
    environment: digestOf(bare(env)),
    model: describe(agent),
    ...(second && {
      [SECOND_MODELS]: Object.entries(second)
        .map(([asked, model]) => `${asked}: ${describe(model)}`)
        .join(', '),
    }),
    provider,
    user: user ? describe(user) : 'scripted',
    grader: grader ? describe(grader) : 'none',
    'task data': `${suite.name} ${suite.dataHash.slice(0, 16)}`,
    limits: `${limits.maxSteps} steps, ${limits.maxRss} MiB, ${limits.timeout ?? (suite.ownTimeouts ? "each task's" : DEFAULT_TIMEOUT_S)} s`,
  };
}

/** What differs, in words; empty when nothing does. */
export function describeChanges(before: Parts, after: Parts): string {
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changes = keys
    .filter((key) => before[key] !== after[key])
    .map((key) => {
      if (before[key] === undefined) return `${key} was added`;
      if (after[key] === undefined) return `${key} was removed`;
      if (isFilePart(key) || key === 'environment') return `${key} changed`;
      return `${key} changed from "${before[key]}" to "${after[key]}"`;
    });
  return [...changes.slice(0, 6), ...(changes.length > 6 ? [`${changes.length - 6} more`] : [])].join('; ');
}
