/** Fetches the pinned files of tau2-bench. Nothing is written until every one has arrived and been checked. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EnvHttpProxyAgent, fetch, type Dispatcher } from 'undici';
import { InconclusiveError, messageOf, UsageError } from '../../../src/util/errors.js';
import { sha256 } from '../../../src/util/json.js';
import { writeAtomic } from '../../../src/store/files.js';
import { isPinned, PINNED_COMMIT, PINNED_FILES } from './folder.js';

export const UPSTREAM_URL = `https://raw.githubusercontent.com/sierra-research/tau2-bench/${PINNED_COMMIT}/data`;

/** The largest pinned file is 7 MB. */
const MAX_BYTES = 32 * 1024 * 1024;
const SILENCE_MS = 60_000;

export interface DownloadRequest {
  /** The address of a `data/` folder. */
  from: string;
  folder: string;
  /** Whether a file with other content may be replaced. Only the cache's may. */
  replace: boolean;
  /** SHA-256 by path. */
  files?: Readonly<Record<string, string>>;
}

function baseOf(from: string): URL {
  const url = URL.canParse(from.trim()) ? new URL(from.trim()) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new UsageError(
      'The mirror (--from or TWOLOOP_DATA_URL) must be an http or https address with no password in it. ' +
        'To use data that is already on this machine, pass --data DIR to the command that needs it.',
    );
  }
  return url;
}

async function bytesAt(url: URL, dispatcher: Dispatcher): Promise<Buffer> {
  const response = await fetch(url, { dispatcher });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk as Uint8Array);
    size += (chunk as Uint8Array).length;
    if (size > MAX_BYTES) throw new Error('it is far larger than the pinned file');
  }
  return Buffer.concat(chunks);
}

async function fetchChecked(base: URL, file: string, hash: string, dispatcher: Dispatcher): Promise<Buffer> {
  const url = new URL(base);
  url.pathname = `${base.pathname.replace(/\/+$/, '')}/${file}`;
  try {
    const bytes = await bytesAt(url, dispatcher);
    if (sha256(bytes) !== hash) throw new Error(`its SHA-256 is ${sha256(bytes)}, not the pinned ${hash}`);
    return bytes;
  } catch (error) {
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new InconclusiveError(
      `Cannot download ${url.origin}${url.pathname}: ${cause || messageOf(error)}. Nothing was written. ` +
        'Try again, name a mirror with --from, or point TAU2_DATA_DIR at the data folder of a tau2-bench checkout.',
    );
  }
}

/** Returns the files that it fetched: none when the folder was already whole. */
export async function download({
  from,
  folder,
  replace,
  files = PINNED_FILES,
}: DownloadRequest): Promise<string[]> {
  const base = baseOf(from);
  const wanted = Object.entries(files).filter(([file, hash]) => !isPinned(join(folder, file), hash));
  const other = wanted.map(([file]) => join(folder, file)).find(existsSync);
  if (other && !replace) {
    throw new UsageError(
      `${other} exists and is not the pinned file. Move it away, or choose another folder.`,
    );
  }
  const noProxy = process.env.no_proxy ?? process.env.NO_PROXY ?? '';
  const dispatcher = new EnvHttpProxyAgent({
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
    noProxy: noProxy === '*' ? noProxy : `${noProxy},localhost,127.0.0.1,[::1]`,
  });
  try {
    const fetched = new Map<string, Buffer>();
    for (const [file, hash] of wanted) fetched.set(file, await fetchChecked(base, file, hash, dispatcher));
    for (const [file, bytes] of fetched) writeAtomic(join(folder, file), bytes, { durable: true });
    return [...fetched.keys()];
  } finally {
    await dispatcher.destroy();
  }
}
