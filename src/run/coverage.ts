/** Keeps a run's fingerprints true as its episodes read files. */
import { dirname } from 'node:path';
import type { Finding, Manifest } from '../records/manifest.js';
import type { Suite } from '../records/suite.js';
import { type Run, saveManifest } from '../store/runs.js';
import { listed } from '../util/format.js';
import { needsAdmission, wideSize } from './admission-status.js';
import { extendAdmission } from './admissions.js';
import { covering, isFilePart, partsOfFiles } from './fingerprint.js';
import type { Cell } from './setup.js';

const sharingAdvice = (name: string): string =>
  `If the harness writes that itself, list it in harnesses.${name}.share`;

function restsOnAdmissions({ kind, forced, replayOf, shard, tasks, trials }: Manifest): boolean {
  const isWide = wideSize((shard?.plan ?? tasks).length, trials) !== null;
  return kind === 'compare' && isWide && forced === null && replayOf === null;
}

/** Takes the files that an episode of cell `index` read. Returns why that episode must not count, or `null`. */
export function noteReads(run: Run, index: number, cell: Cell, paths: readonly string[]): string | null {
  const { manifest } = run;
  const { harness, spec } = cell;
  const edited = manifest.kind === 'gate' ? (harness.editedFiles?.() ?? []) : [];
  if (edited.length > 0) return `${listed(edited)} changed during the gate. ${sharingAdvice(harness.name)}`;
  const read = partsOfFiles(harness, paths);
  const covered = covering(manifest.cells[index]!, read);
  if (covered === manifest.cells[index]) return null;
  const isAdmitted = restsOnAdmissions(manifest) && needsAdmission(spec);
  const ungated = isAdmitted ? extendAdmission(dirname(run.dir), cell, read) : [];
  if (ungated.length > 0)
    return `The admission of ${harness.name} is void: ${listed(ungated)} changed since its gate. Run twoloop gate`;
  manifest.cells[index] = covered;
  saveManifest(run);
  return null;
}

/** What the run's fingerprints do not vouch for. */
export function coverageFindings(manifest: Manifest, cells: readonly Cell[], suite: Suite): Finding[] {
  const findings: Finding[] = [];
  const add = (code: Finding['code'], cell: Cell | null, message: string): void =>
    void findings.push({
      code,
      harness: cell?.spec.harness ?? null,
      model: cell?.spec.model ?? null,
      task: null,
      message,
    });
  for (const [index, cell] of cells.entries()) {
    const { name, editedFiles } = cell.harness;
    const { role, fingerprintParts } = manifest.cells[index]!;
    const edited = editedFiles?.() ?? [];
    if (edited.length > 0)
      add(
        'edited_mid_run',
        cell,
        `Edited during the run (${listed(edited)}), so its episodes may not all be of the same code. ${sharingAdvice(name)}.`,
      );
    if (manifest.kind === 'gate' && role === 'candidate' && !Object.keys(fingerprintParts).some(isFilePart))
      add(
        'no_code_covered',
        cell,
        `${name} read no file of its project, so editing it will not void its admission. List its files in harnesses.${name}.sources.`,
      );
  }
  const tools = suite.editedFiles?.() ?? [];
  if (tools.length > 0)
    add(
      'edited_mid_run',
      null,
      `The suite was edited during the run (${listed(tools)}), so its episodes may not all have had the same tools or tests.`,
    );
  return findings;
}
