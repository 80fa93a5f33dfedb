import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, episodesIn, provider, scoresOf } from '../testing/runs.js';

/** From its second request on, it adds a hint in the episodes whose opening holds the text in `hint.txt`. */
const LOOP = `
import { readFileSync } from 'node:fs';
const { TWOLOOP_URL, OPENAI_API_KEY } = process.env;
const headers = { authorization: 'Bearer ' + OPENAI_API_KEY, 'content-type': 'application/json' };
const call = async (path, body) =>
  (await fetch(TWOLOOP_URL + path, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) })).json();
const { policy, tools, messages } = await call('/episode');
const isHinted = JSON.stringify(messages).includes(readFileSync('hint.txt', 'utf8'));
for (let turn = 0, done = false; !done; turn++) {
  const system = { role: 'system', content: policy + (isHinted && turn > 0 ? ' Be brief.' : '') };
  const { message } = (await call('/v1/chat/completions', { messages: [system, ...messages], tools })).choices[0];
  const result = await call('/act', { content: message.content, tool_calls: message.tool_calls });
  messages.push(message, ...result.messages);
  done = result.done;
}`;

async function recorded() {
  const tasks = await bundledTasks('dev3');
  const server = await provider(playing(tasks));
  const cwd = tempDir({ 'loop.mjs': LOOP, 'hint.txt': 'no such text' });
  const twoloop = (...args: string[]) => cli(args, { cwd, env: server.env });
  const flags = [...server.flags, '--harness', 'mine=node loop.mjs', '--price', '1,2'];
  const { json: first } = await twoloop('compare', ...flags, '--json');
  expect(first.cells[0].pass1).toBe(1);
  server.seen.length = 0;
  const hint = (task: string) => writeFileSync(join(cwd, 'hint.txt'), `case <${task}>`);
  return { server, twoloop, first, hint, cwd };
}

describe('--reuse', () => {
  it('makes no request for an unchanged loop, and every view says so', async () => {
    const { server, twoloop, first } = await recorded();
    const { status, json } = await twoloop('compare', '--reuse', 'latest', '--json');
    expect(status).toBe(0);
    expect(server.seen).toEqual([]);
    expect(scoresOf(json)).toEqual(scoresOf(first));
    const { requests, costUsd } = first.cells[0];
    const nothing = { agent: 0, user: 0, grader: 0 };
    expect(json).toMatchObject({ reuseOf: first.runId, preflight: null });
    expect(json.cells[0]).toMatchObject({
      requests: nothing,
      costUsd: nothing,
      reused: { episodes: 3, requests, costUsd },
    });

    const exported = async (format: string) =>
      (await twoloop('export', '--format', format, '-o', '-')).stdout;
    const drift = 'cannot show that the provider has drifted';
    expect(await exported('markdown')).toContain(drift);
    expect(await exported('junit')).toContain('reused answers');
    expect(await exported('csv')).toContain(first.runId);
    expect(readFileSync(join(json.runDir, 'report.html'), 'utf8')).toContain(drift);
    expect((await twoloop('export', '--format', 'tau2', '-o', 'run-tau2.json')).status).toBe(0);
    const audited = await twoloop('audit', 'run-tau2.json', '--out', 'audits', '--json');
    expect(audited.json).toMatchObject({ reuseOf: first.runId, cells: [{ reused: { episodes: 3 } }] });
    expect((await twoloop('history')).stdout).toContain('reuse');
    expect((await twoloop('regress', first.runId, 'latest', '--json')).json).toMatchObject({
      verdict: 'ok',
      run: { marks: expect.arrayContaining([expect.stringContaining(drift)]) },
    });
  });

  it('pays for a changed episode from its first new request, and can be reused in turn', async () => {
    const { server, twoloop, first, hint } = await recorded();
    const [changed, ...others] = first.cells[0].episodes;
    hint(changed.task);
    const { json } = await twoloop('compare', '--reuse', first.runId, '--json');
    const [cell] = json.cells;
    expect(cell.episodes).toMatchObject([
      { passed: true, requests: changed.requests - 1, reused: { requests: 1 } },
      ...others.map(({ requests }: any) => ({ requests: 0, costUsd: 0, reused: { requests } })),
    ]);
    expect(cell.reused.episodes).toBe(2);
    expect(server.seen).toHaveLength(cell.requests.agent + cell.requests.user + json.preflight.requests);
    expect(server.seen[0]!.role).toBe('check');

    server.seen.length = 0;
    expect((await twoloop('compare', '--reuse', 'latest', '--json')).json.cells[0].reused.episodes).toBe(3);
    expect(server.seen).toEqual([]);
  });

  it('loses no episode to the loop when the key is refused, and resumes from the recording', async () => {
    const { server, twoloop, first, hint } = await recorded();
    const { script } = server;
    hint(first.tasks[2]);
    server.script = () => ({ status: 401, error: 'Incorrect API key.' });
    const broken = await twoloop('compare', '--reuse', 'latest', '--concurrency', '1', '--json');
    expect(broken.status).toBe(3);
    expect(broken.json.cells[0].episodes[2].ending).toBe('not_run');
    server.script = script;
    const { status, json } = await twoloop('compare', '--resume', 'latest', '--json');
    expect({ status, ...json }).toMatchObject({ status: 0, reuseOf: first.runId, cells: [{ passed: 3 }] });
    expect(json.cells[0].episodes[2].reused.requests).toBe(1);
  });

  it('is refused across models, settings and tasks, before any request', async () => {
    const { server, twoloop, cwd } = await recorded();
    const refusals = {
      'model changed from "test-model" to "other"': ['--model', 'other'],
      temperature: ['--model-args', '{"temperature": 1}'],
      'user changed': ['--user-model', 'scripted'],
      '--seed was 0': ['--seed', '1'],
      'none of these tasks': ['--tasks', 'fresh:2:1'],
      'its harnesses were mine': ['--harness', 'reference'],
      'not both': ['--replay', 'latest'],
    };
    for (const [cause, flags] of Object.entries(refusals)) {
      const refused = await twoloop('compare', '--reuse', 'latest', ...flags);
      expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    }
    writeFileSync(join(cwd, 'twoloop.yaml'), 'model: newer');
    expect((await twoloop('compare', '--reuse', 'latest')).stderr).toContain('to "newer"');
    expect(server.seen).toEqual([]);
  });

  it("keeps a simulated model's luck when it goes live, and the seed of fresh tasks", async () => {
    const cwd = tempDir();
    const flags = [
      'compare',
      '--tasks',
      'fresh:4',
      '--harness',
      'reference',
      '--model',
      'oracle:0.6',
      '--json',
    ];
    await cli([...flags, '--max-steps', '4'], { cwd });
    const { json } = await cli([...flags, '--max-steps', '200', '--reuse', 'latest'], { cwd });
    const { json: plain } = await cli([...flags, '--tasks', json.set]);
    expect(json.cells[0].requests.agent).toBeGreaterThan(0);
    expect(json.cells[0].reused.requests.agent).toBeGreaterThan(0);
    const transcripts = (run: any) => episodesIn(run).map(({ transcript }) => transcript);
    expect(transcripts(json)).toEqual(transcripts(plain));
  });
});
