/**
 * What users stored with a release still opens whole. `fixtures/format-1` and `format-1-later` are project folders
 * written by commits 658bc89 and a00adbb, less their reports and logs. Never regenerate them.
 */
import { appendFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { sharedData } from '../testing/outside.js';
import { provider, scoresOf } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';

const OWN = packagePath('src/app/fixtures/format-1');
const FOLDERS = [
  { name: "the project's own runs", folder: OWN, env: {}, seenBefore: 6 },
  { name: 'its later runs', folder: `${OWN}-later`, env: {}, seenBefore: 3 },
  {
    name: 'the shared runs',
    folder: sharedData?.released,
    env: { TAU2_DATA_DIR: sharedData?.tau2 },
    seenBefore: 6,
  },
];

function copyOf(folder: string, env = {}) {
  const cwd = tempDir();
  cpSync(folder, cwd, { recursive: true });
  const read = (...path: string[]) => readFileSync(join(cwd, ...path), 'utf8');
  const runs: Record<string, string> = JSON.parse(read('runs.json'));
  return {
    cwd,
    runs,
    read,
    storedSummary: (name: string) => JSON.parse(read('results', runs[name], 'summary.json')),
    twoloop: (...args: string[]) => cli([...args, '--json'], { cwd, env }),
  };
}

/** Later versions may move a run, reword a finding and add findings or fields. Every stored figure stays. */
async function expectStoredFigures(project: ReturnType<typeof copyOf>, name: string) {
  const { runDir: _, findings, ...figures } = project.storedSummary(name);
  rmSync(join(project.cwd, 'results', project.runs[name], 'summary.json'));
  const { status, json } = await project.twoloop('report', project.runs[name]);
  expect(status).toBe(0);
  expect(json).toMatchObject(figures);
  expect(json.findings).toEqual(
    expect.arrayContaining(findings.map(({ message: _, ...rest }: any) => expect.objectContaining(rest))),
  );
}

for (const { name, folder, env, seenBefore } of FOLDERS) {
  describe.skipIf(!folder)(`format 1: ${name}`, () => {
    const open = () => copyOf(folder!, env);

    it.for(['gate', 'compare', 'recorded'])('the %s run gives the figures that it stored', (run) =>
      expectStoredFigures(open(), run),
    );

    it('the recorded run replays with no request', async () => {
      const { runs, storedSummary, twoloop } = open();
      const server = await provider(() => ({ status: 400, error: 'A replay asks nothing.' }));
      const { status, json } = await twoloop('compare', '--replay', runs.recorded, '--base-url', server.url);
      expect({ status, ...json }).toMatchObject({ status: 0, complete: true, replayOf: runs.recorded });
      expect(scoresOf(json)).toEqual(scoresOf(storedSummary('recorded')));
      expect(server.seen).toEqual([]);
    });

    it('the unfinished run resumes, and keeps its finished episodes', async () => {
      const { runs, twoloop } = open();
      const before = (await twoloop('report', runs.unfinished)).json;
      const finished = before.cells[0].episodes.filter(({ ending }: any) => ending !== 'not_run');
      expect(before.complete).toBe(false);
      expect(finished.length).toBeGreaterThan(0);

      const { status, json } = await twoloop('compare', '--resume', runs.unfinished);
      expect({ status, ...json }).toMatchObject({ status: 0, complete: true, runId: runs.unfinished });
      expect(json.cells).toMatchObject([{ planned: 6, passed: 6, lost: 0 }]);
      expect(json.cells[0].episodes).toEqual(expect.arrayContaining(finished));
    });

    it('the admission is kept but gated anew, and the exposure record still counts', async () => {
      const { runs, read, twoloop } = open();
      const admissions = read('results/admissions.jsonl');
      const { set } = (await twoloop('report', runs.unfinished)).json;
      const { status, json } = await twoloop('compare', '--tasks', set, '--harness', 'mine');
      expect(status).toBe(0);
      const now = read('results/admissions.jsonl');
      expect(now.slice(0, admissions.length)).toBe(admissions);
      expect(JSON.parse(now.slice(admissions.length))).toMatchObject({
        admitted: true,
        fingerprintVersion: 3,
      });
      expect(json.exposure).toMatchObject([{ harness: 'mine', heldout: 6, seenBefore }]);
    });

    it("a stored summary is still a baseline, at the settings file's tolerance", async () => {
      const { runs, twoloop } = open();
      const { status, json } = await twoloop('regress', `results/${runs.gate}/summary.json`, runs.gate);
      expect({ status, ...json }).toMatchObject({ status: 0, verdict: 'ok' });
      expect(json.cells[0].checks).toContainEqual(expect.objectContaining({ name: 'turns', ok: true }));
    });

    it('history lists the stored runs', async () => {
      const { runs, twoloop } = open();
      const { json } = await twoloop('history');
      expect(json.probes.map(({ runId }: any) => runId)).toEqual(
        expect.arrayContaining([runs.gate, runs.compare, runs.recorded]),
      );
    });
  });
}

it('format 1: an unfinished run does not resume once a file that it recorded is edited', async () => {
  const { cwd, runs, twoloop } = copyOf(`${OWN}-later`);
  appendFileSync(join(cwd, 'steps.mjs'), '// edited\n');
  expect(await twoloop('compare', '--resume', runs.unfinished)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('steps.mjs changed'),
  });
});

it('format 1: an audit gives the figures that it stored', () => expectStoredFigures(copyOf(OWN), 'audit'));
