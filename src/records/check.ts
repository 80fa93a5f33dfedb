/** What `twoloop check --json` prints. */

export interface Problem {
  code: string;
  /** An error loses episodes with a sound model. A warning costs reward, time, or trust in the result. */
  severity: 'error' | 'warning';
  message: string;
  fix: string;
}

export interface ProbeResult {
  name: string;
  about: string;
  status: 'ok' | 'warning' | 'error' | 'skipped';
  problems: Problem[];
  /** The end of what the harness printed, when the probe found something. */
  output: string | null;
}

export interface CheckReport {
  formatVersion: number;
  harness: string;
  command: string;
  /** No probe found an error. */
  ok: boolean;
  probes: ProbeResult[];
  /** Why some probes were not run. */
  skipped: string | null;
  peakRssMiB: number | null;
}
