/** `twoloop check`: whether a harness speaks the protocol (docs/loops.md). */
import { InconclusiveError } from '../../util/errors.js';
import type { Harness } from '../../process/isolation/worlds.js';
import type { Suite } from '../../records/suite.js';
import type { CheckReport, Problem, ProbeResult } from '../../records/check.js';
import { isOutsideFault } from '../../records/episode.js';
import { FORMAT_VERSION } from '../../records/format.js';
import { diagnose } from './diagnose.js';
import { chooseTask, type Observation, observe, type Stage } from './observe.js';
import { BASIC, FURTHER, type Probe } from './probes.js';

const OUTPUT_LINES = 12;
/** Each probe is a whole process, and one that is slow to start must not run out of time. */
const AT_ONCE = 2;

/** `known` holds what the first probe has reported already. */
function resultOf(probe: Probe, seen: Observation, known: readonly Problem[]): ProbeResult {
  const { ending, detail, output } = seen.episode;
  if (isOutsideFault(ending)) throw new InconclusiveError(`The probe ${probe.name} could not run. ${detail}`);
  const problems = diagnose(seen, probe).filter(
    ({ code, severity }) => !known.some((other) => other.code === code && other.severity === severity),
  );
  const status = (['error', 'warning'] as const).find((s) => problems.some((p) => p.severity === s)) ?? 'ok';
  const printed = (output?.stderr.trim() || output?.stdout.trim()) ?? '';
  const tail = printed.split('\n').slice(-OUTPUT_LINES).join('\n').slice(-2000);
  return {
    name: probe.name,
    about: probe.about,
    status,
    problems,
    output: (status !== 'ok' && tail) || null,
  };
}

export async function checkHarness(
  harness: Harness,
  suite: Suite,
  limits: Stage['limits'],
): Promise<CheckReport> {
  const stage = { harness, suite, limits, ...(await chooseTask(suite)) };
  const basic = await observe(BASIC, stage);
  const first = resultOf(BASIC, basic, []);
  const probes = [first];
  let skipped: string | null = null;
  if (first.status === 'error') skipped = 'The other probes need the first to pass.';
  else if (!basic.answer) skipped = 'It never offers the model tools, so the other probes do not apply.';

  for (let index = 0; index < FURTHER.length; index += AT_ONCE) {
    const batch = FURTHER.slice(index, index + AT_ONCE).map(async (probe): Promise<ProbeResult> => {
      if (!skipped) return resultOf(probe, await observe(probe, stage, basic.exit === null), first.problems);
      return { name: probe.name, about: probe.about, status: 'skipped', problems: [], output: null };
    });
    probes.push(...(await Promise.all(batch)));
  }
  return {
    formatVersion: FORMAT_VERSION,
    harness: harness.name,
    command: harness.command,
    ok: probes.every(({ status }) => status !== 'error'),
    probes,
    skipped,
    peakRssMiB: basic.episode.memory?.peakRssMiB ?? null,
  };
}
