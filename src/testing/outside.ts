import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const tau2 = resolve(process.env.TAU2_DATA_DIR ?? '');
const paths = {
  tau2,
  conformance: resolve(tau2, '../conformance/airline.jsonl'),
  recorded: resolve(tau2, '../recorded'),
  released: resolve(tau2, '../released/format-1'),
};

/** Data that is not in the repository. Use with `describe.skipIf(!sharedData)`. */
export const sharedData = process.env.TAU2_DATA_DIR && Object.values(paths).every(existsSync) ? paths : null;

/** A Python that has tau2 installed. Use with `describe.skipIf(!tau2Python)`. */
export const tau2Python = process.env.TAU2_PYTHON || null;

/** A Python that has Harbor, from `scripts/install-harbor.sh`. Use with `describe.skipIf(!harborPython)`. */
export const harborPython = process.env.HARBOR_PYTHON || null;

/** The folder that `scripts/install-programs.sh` filled. Use with `describe.skipIf(!programsDir)`. */
export const programsDir = process.env.TWOLOOP_TEST_PROGRAMS
  ? resolve(process.env.TWOLOOP_TEST_PROGRAMS)
  : null;
