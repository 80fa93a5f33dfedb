import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cell, episode, manifest, task } from '../analysis/fixtures/records.js';
import { createRun, saveEpisode } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';

const NASTY = '<script>alert(1)</script> ]]> "a" & [x](http://x.test) | *b* \u001b[2J \u0000 \ud800';

const cwd = tempDir();
const { dir } = createRun(
  join(cwd, 'results'),
  manifest({
    tasks: [task('=1+1'), task(' @SUM(A1)'), task('never')],
    cells: [cell('mine', { model: 'oracle', builtInModel: true }), cell('noop')],
    forced: NASTY,
  }),
);
saveEpisode(dir, episode({ task: '=1+1' }));
saveEpisode(dir, episode({ task: '=1+1', cell: 1, reward: 0 }));
saveEpisode(
  dir,
  episode({
    task: ' @SUM(A1)',
    ending: 'harness_exit',
    reward: null,
    detail: '-2+3',
    output: { stdout: '', stderr: `\`\`\`\n${NASTY}` },
  }),
);

const exported = (...args: string[]) => cli(['export', ...args], { cwd });
const printed = async (format: string, ...more: string[]) =>
  (await exported('--format', format, '-o', '-', ...more)).stdout;
// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\u0000-\u0008\u000b-\u001f]/;

describe('twoloop export', () => {
  it('writes a CSV row per planned episode, with formulas as text and unknowns empty', async () => {
    const csv = await printed('CSV');
    const lines = csv.split('\n');
    expect(lines).toHaveLength(7);
    expect(lines[0]).toMatch(
      /^runId,suite,harness,model,task,trial,reward,passed,ending,.*builtInModel,user,forced/,
    );
    expect(lines[1]).toMatch(/^run,shop,mine,oracle,'=1\+1,0,1,true,user_stop,.*,true,m,"<script>/);
    expect(lines[2]).toMatch(/,'@SUM\(A1\),0,,false,harness_exit,.*,'-2\+3,/);
    expect(lines[3]).toContain(',never,0,,false,not_run,true,');
    expect(csv).not.toMatch(CONTROLS);
  });

  it('writes JUnit in which a lost episode is an error and no text is markup', async () => {
    const xml = await printed('junit');
    expect(xml).toContain('tests="6" failures="1" errors="4">');
    expect(xml).toContain('<testsuite name="mine (oracle, built-in model, forced)"');
    expect(xml).toContain('&lt;script&gt;alert(1)&lt;/script&gt; ]]&gt; &quot;a&quot; &amp; ');
    expect(xml).not.toMatch(CONTROLS);
    expect(new Set(xml.match(/(?<=<)\w+/g))).toEqual(
      new Set(['testsuites', 'testsuite', 'properties', 'property', 'testcase', 'error', 'failure']),
    );
  });

  it('writes Markdown in which outside text is neither markup nor a link', async () => {
    const markdown = await printed('md', '--harness', 'mine');
    const [before, traceback, after] = markdown.split(/^ {2}````(?:text)?$/m);
    expect(traceback).toContain('```\n  <script>');
    expect(before + after).not.toContain('<');
    expect(before).toContain('FORCED past the admission gate: &lt;script&gt;');
    expect(before).toContain('\\[x\\](http\\://x.test) \\| \\*b\\*');
    expect(before).toContain('oracle (built in)');
    expect(before).toContain('| mine | 0.333 |');
    expect(markdown).not.toMatch(/\| noop|noop:/);
    expect(markdown).not.toMatch(CONTROLS);
  });

  it('writes into the run folder, or where it is told, and takes the format from the extension', async () => {
    expect((await exported('run', '--format', 'csv')).stdout).toBe(join(dir, 'episodes.csv'));
    expect((await exported('-o', 'new/folder/out.XML', '--json')).json).toMatchObject({ format: 'junit' });
    expect(readFileSync(join(cwd, 'new/folder/out.XML'), 'utf8')).toMatch(/^<\?xml/);
  });

  it.each([
    [[], 'Valid formats: tau2, atif, csv, junit, markdown'],
    [['--format', 'pdf'], 'no format "pdf"'],
    [['--format', 'csv', '--harness', 'other'], 'Valid choices: mine, noop'],
    [['--format', 'tau2', '-o', 'both.json'], '2 are selected'],
    [['--format', 'tau2', '--harness', 'mine', '-o', join(dir, 'run.json')], "run's own files"],
    [['--format', 'csv', '-o', join(dir, 'run.json', 'below')], 'Choose another path'],
  ])('refuses %j', async (args, message) => {
    expect(await exported(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  it("writes a tau2 file per cell, and each audits to the cell's scores", async () => {
    const ran = await cli(['compare', '--json', '--harness', 'reference', '--harness', 'noop']);
    const { files } = (await cli(['export', '--format', 'tau2', '--json'], ran)).json;
    const audited = await cli(['audit', ...files, '--json'], ran);
    const scores = ({ cells }: any) =>
      cells.map(({ passed, actions, turns }: any) => ({ passed, actions, turns }));
    expect(scores(audited.json)).toEqual(scores(ran.json));
  });
});
