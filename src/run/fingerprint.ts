/** What a cell's results depend on, hashed so that a change is noticed and can be named. */
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { messageOf, UsageError } from '../util/errors.js';
import { builtInSource, type HarnessSpec } from '../records/harness.js';
import type { CellSpec, Finding } from '../records/manifest.js';
import { canonical, digestOf, sameJson } from '../util/json.js';
import { credentialsIn, looksGenerated, masked, type Redactor } from '../util/secrets.js';
import { isLoopback } from '../util/url.js';
import type { Model } from '../model/model.js';
import type { Models } from '../episode/model-traffic.js';
import { mayHoldLoop } from '../process/sources/files.js';
import type { Suite } from '../records/suite.js';
import type { Cell, Limits } from './setup.js';

type Parts = Record<string, string>;
export const SOURCE = 'source ';
export const LOADED = 'loaded file ';
/** Stored with a fingerprint. Release 0.1.0 stored none, and covered less: see `released-fingerprint.ts`. */
export const FINGERPRINT_VERSION = 2;

function hashFile(path: string): string {
  const hash = createHash('sha256');
  const block = Buffer.allocUnsafe(256 * 1024);
  const file = openSync(path, 'r');
  try {
    for (let size; (size = readSync(file, block)) > 0;) hash.update(block.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return hash.digest('hex').slice(0, 16);
}

export function sourceParts({
  name,
  sources,
  loaded = {},
}: Pick<HarnessSpec, 'name' | 'sources' | 'loaded'>): Parts {
  const hashes = (kind: string, files: Record<string, string>): Parts =>
    Object.fromEntries(Object.entries(files).map(([file, path]) => [kind + file, hashFile(path)]));
  try {
    return { ...hashes(SOURCE, sources), ...hashes(LOADED, loaded) };
  } catch (error) {
    throw new UsageError(`Cannot read a source of harness ${name}: ${messageOf(error)}. Check the file.`);
  }
}

/** What was taken for the harness's outputs and has not been written since: after a gate, files that it reads. */
export function unwrittenParts({
  name,
  doubtfulOutputs = [],
}: Pick<HarnessSpec, 'name' | 'doubtfulOutputs'>): Parts {
  const unwritten = doubtfulOutputs.filter(
    ({ path, mtimeMs }) => statSync(path, { throwIfNoEntry: false })?.mtimeMs === mtimeMs,
  );
  return sourceParts({ name, sources: Object.fromEntries(unwritten.map(({ file, path }) => [file, path])) });
}

/** How the files that a gate found `unwritten` have changed since, in words; empty when none has. */
export function changesToUnwritten(unwritten: Parts, { name, doubtfulOutputs = [] }: HarnessSpec): string {
  const read = doubtfulOutputs.filter(({ file }) => SOURCE + file in unwritten);
  return describeChanges(unwritten, unwrittenParts({ name, doubtfulOutputs: read }));
}

/** A local server's port says nothing about its model, and differs from one shard to the next. */
function providerOf(baseUrl: string): string {
  const url = new URL(baseUrl);
  return isLoopback(url) ? 'this machine' : url.host + url.pathname;
}

interface Conditions {
  /** The harness's variables from the settings, with all but secrets filled in. */
  env: Record<string, string>;
  suite: Suite;
  limits: Limits;
}

/** Credentials are left out, so a new key voids nothing. What is only named like one, as `SORT_KEY` is, counts. */
export function fingerprintParts(
  harness: HarnessSpec,
  { agent, user, grader }: Models,
  { env, suite, limits }: Conditions,
  redactor: Redactor,
): Parts {
  const keys = redactor.only(looksGenerated);
  const bare = <T>(value: T): T => keys.value(masked(value, credentialsIn));
  const home = (agent.origin ?? user?.origin)?.baseUrl;
  const provider = home === undefined ? 'none' : providerOf(bare(home));
  // Only what is not the usual is named, so that a run of the first release keeps its fingerprint.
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
    ...sourceParts(harness),
    environment: digestOf(bare(env)),
    model: describe(agent),
    provider,
    user: user ? describe(user) : 'scripted',
    grader: grader ? describe(grader) : 'none',
    'task data': `${suite.name} ${suite.dataHash.slice(0, 16)}`,
    limits: `${limits.maxSteps} steps, ${limits.maxRss} MiB, ${limits.timeout} s`,
  };
}

/** Whether twoloop's own copy of a built-in harness is all that differs, which its user cannot undo. */
export function isUpgraded(before: CellSpec, after: CellSpec): boolean {
  const key = SOURCE + builtInSource(before.harness);
  const [{ [key]: was, ...restBefore }, { [key]: is, ...restAfter }] = [
    before.fingerprintParts,
    after.fingerprintParts,
  ];
  return was !== is && sameJson(restBefore, restAfter);
}

/** Said at gate time, since an admission that no edit can void guards nothing. */
export function uncoveredCode({
  spec: { harness, model, role },
  harness: { sources, loaded },
}: Cell): Finding[] {
  const files = Object.entries({ ...sources, ...loaded });
  if (role !== 'candidate' || files.some(([name, path]) => mayHoldLoop(name, path))) return [];
  const message =
    `No file of ${harness}'s code is in its fingerprint, so editing it will not void its admission. ` +
    `List its files in the setting harnesses.${harness}.sources.`;
  return [{ code: 'no_code_covered', harness, model, task: null, message }];
}

/** What differs, in words; empty when nothing does. */
export function describeChanges(before: Parts, after: Parts): string {
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changes = keys
    .filter((key) => before[key] !== after[key])
    .map((key) => {
      if (before[key] === undefined) return `${key} was added`;
      if (after[key] === undefined) return `${key} was removed`;
      if (key.startsWith(SOURCE) || key.startsWith(LOADED) || key === 'environment') return `${key} changed`;
      return `${key} changed from "${before[key]}" to "${after[key]}"`;
    });
  return [...changes.slice(0, 6), ...(changes.length > 6 ? [`${changes.length - 6} more`] : [])].join('; ');
}
