import { execFileSync } from 'node:child_process';
import { hasBuilder, hasSandbox } from './isolation.js';
import { harborPython, programsDir, sharedData, tau2Python } from './outside.js';

/** Builds what the tests start, and says what they will skip. */
export default function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs', '--if-stale'], { stdio: 'inherit' });
  if (!sharedData) {
    const fact =
      'the tests on tau2 data (conformance, recorded results, released runs, tau2-airline): TAU2_DATA_DIR does not name a ' +
      'data folder with conformance/, recorded/ and released/ beside it';
    if (process.env.TWOLOOP_REQUIRE_SHARED) throw new Error(`Cannot run ${fact}.`);
    console.warn(`Skipping ${fact}.`);
  }
  if (!hasSandbox) {
    const fact = 'the tests of the sandbox: bubblewrap does not work here';
    if (process.env.TWOLOOP_REQUIRE_SANDBOX) throw new Error(`Cannot run ${fact}.`);
    console.warn(`Skipping ${fact}.`);
  }
  if (!hasBuilder) {
    const fact = "the test of a task's image: it needs buildah and bubblewrap";
    if (process.env.TWOLOOP_REQUIRE_SANDBOX) throw new Error(`Cannot run ${fact}.`);
    console.warn(`Skipping ${fact}.`);
  }
  if (!programsDir) {
    const fact = 'the tests of real agent programs: TWOLOOP_TEST_PROGRAMS is not set';
    if (process.env.TWOLOOP_REQUIRE_PROGRAMS) throw new Error(`Cannot run ${fact}.`);
    console.warn(`Skipping ${fact}.`);
  }
  if (!harborPython) {
    const fact = "the checks by Harbor's own models: HARBOR_PYTHON is not set";
    if (process.env.TWOLOOP_REQUIRE_HARBOR) throw new Error(`Cannot run ${fact}.`);
    console.warn(`Skipping ${fact}.`);
  }
  if (!tau2Python) console.warn('Skipping the tests that run tau2 itself: TAU2_PYTHON is not set.');
}
