import type { CheckReport } from '../../records/check.js';
import { counted } from '../../util/text.js';

export function checkReportText({ harness, command, ok, probes, skipped, peakRssMiB }: CheckReport): string {
  const lines = probes.flatMap(({ name, about, status, problems, output }) => {
    const details = [
      ...problems.flatMap(({ message, fix }) => [message, `Fix: ${fix}`]),
      ...(output?.split('\n').map((line) => `| ${line}`) ?? []),
    ];
    return [`${status.padEnd(8)} ${name.padEnd(17)} ${about}`, ...details.map((line) => `         ${line}`)];
  });
  const warnings = probes.flatMap(({ problems }) => problems).filter((p) => p.severity === 'warning').length;
  const memory = peakRssMiB === null ? '' : ` It peaked at ${Math.round(peakRssMiB)} MiB.`;
  const verdict = ok
    ? `${harness} speaks the protocol${warnings > 0 ? `, with ${counted(warnings, 'warning')}` : ''}.${memory}`
    : `${harness} does not speak the protocol yet. See docs/loops.md.`;
  return [`${harness}: ${command}`, '', ...lines, '', ...(skipped ? [skipped] : []), verdict].join('\n');
}
