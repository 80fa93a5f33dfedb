/** Keeps what release 0.1.0 fingerprinted valid for as long as all that it covered is unchanged. */
import type { CellSpec } from '../records/manifest.js';
import { digestOf } from '../util/json.js';
import { fitsRedacted, Redactor, releasedSecretsIn } from '../util/secrets.js';
import { LOADED, SOURCE } from './fingerprint.js';
import type { Cell } from './setup.js';

type Fingerprinted = Pick<CellSpec, 'fingerprint' | 'fingerprintParts' | 'fingerprintVersion'>;

/**
 * `record` in the terms of today's `cell`. That release hashed no loaded file, hashed a harness's outputs, took
 * `${NAME}` as text and drew the line around secrets elsewhere, so none of these counts as a change.
 */
export function inTodaysTerms<T extends Fingerprinted>(record: T, { spec, harness }: Cell): T {
  if (record.fingerprintVersion !== undefined) return record;
  const parts = { ...record.fingerprintParts };
  for (const name of harness.outputs ?? []) delete parts[SOURCE + name];
  const { envTemplates: env = {} } = harness;
  const environment = digestOf(new Redactor(releasedSecretsIn(env)).value(env));
  for (const [key, now] of Object.entries(spec.fingerprintParts)) {
    const then = parts[key];
    const isSame =
      then === undefined
        ? key.startsWith(LOADED)
        : (key === 'environment' && then === environment) ||
          fitsRedacted(then, now) ||
          fitsRedacted(now, then);
    if (isSame) parts[key] = now;
  }
  return { ...record, fingerprintParts: parts, fingerprint: digestOf(parts) };
}
