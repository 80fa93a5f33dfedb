import { existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { audit, results, say, simulation, task } from './fixtures/results.js';

const text = JSON.stringify(results(), null, 2);

describe('the forms that a result file comes in', () => {
  it('give the same figures', async () => {
    const { simulations, ...head } = results();
    const files = {
      'plain.json': text,
      'packed.json.gz': gzipSync(text),
      'windows.json': `\ufeff${text.replaceAll('\n', '\r\n')}`,
      'wide.json': Buffer.from(`\ufeff${text}`, 'utf16le'),
      'wide-big.json': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
      'sorted.json': { info: head.info, simulations, tasks: head.tasks },
      'numbers.json': text.replace(/"(task_id|id)": "(\d)"/g, '"$1": $2'),
      'folder/results.json': head,
      'folder/simulations/a.json': simulations[0],
      'folder/simulations/b.json.gz': gzipSync(JSON.stringify(simulations[1])),
    };
    const paths = [...Object.keys(files).slice(0, -2), 'folder'];
    const { json, status } = await audit(files, [], paths);
    expect(status).toBe(0);
    expect(json.cells).toHaveLength(paths.length);
    expect(new Set(json.cells.map(({ harness }) => harness)).size).toBe(paths.length);
    for (const cell of json.cells) {
      expect(cell).toMatchObject({
        planned: 2,
        passed: 2,
        toolCalls: 4,
        actions: { matched: 4, expected: 4 },
      });
    }
  });
});

describe('an unusable input', () => {
  const changed = (changes) => results({ simulations: [simulation(0), simulation(1, changes)] });
  it.each([
    ['truncated', text.slice(0, -200)],
    ['truncated: its gzip', gzipSync(text).subarray(0, 300)],
    ['is empty', ''],
    ['no simulations', results({ simulations: [] })],
    ['no task ids', changed({ task_id: undefined })],
    ['no task ids', results({ tasks: [{ ...task(0), id: undefined }] })],
    ['task "9" is not among', changed({ task_id: '9' })],
    ['two different tasks', results({ tasks: [task(0), { ...task(1), id: '0' }] })],
    ['voice run', changed({ messages: null, ticks: [{ tick_id: 0 }] })],
    ['not a tau2 result file: it has no "info"', { name: 'a package' }],
    ['not a tau2 result file: it is a JSON list', [task(0)]],
    ['not a JSON object', '<html>Not found</html>'],
    ['Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\n'],
    ['JSON Lines', `${JSON.stringify(results())}\n${JSON.stringify(results())}\n`],
    ['nested deeper', `{"simulations": [${'['.repeat(100_000)}`],
    ['limit of 200000 episodes', results({ info: { num_trials: 1e9 } })],
    ['reward_info.reward', changed({ reward_info: { reward: 'yes' } })],
  ])('is refused, leaving nothing behind: %s', async (cause, content) => {
    const { status, stdout, stderr, cwd } = await audit({ 'good.json': text, 'bad.json': content });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(cause);
    expect(stderr).toContain('bad.json');
    expect(existsSync(join(cwd, 'results'))).toBe(false);
  });

  it('is refused when it is missing, a folder of something else, or too large', async () => {
    const cwd = tempDir({ 'many/a.json': text, 'huge.json': text });
    truncateSync(join(cwd, 'huge.json'), 5 * 1024 ** 3);
    for (const [path, cause] of [
      ['none.json', 'no such file'],
      ['many', 'such as many/a.json'],
      ['huge.json', 'size limit of 4 GiB'],
    ]) {
      expect(await cli(['audit', path], { cwd })).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(cause),
      });
    }
  });
});

describe('keys in llm_args', () => {
  const secrets = ['sk-live-0123456789', 'hunter2hunter', 'Zk3P9qLm27Xw81Rt55aB', 'pw93kd01x', 'short1'];
  const llm_args = {
    api_key: secrets[0],
    extra_headers: { Authorization: `Bearer ${secrets[1]}`, list: [{ innocent: secrets[2] }] },
    api_base: `https://me:${secrets[3]}@proxy.example/v1`,
    other: secrets[4],
    tool_choice: 'cancelled',
  };
  const error = `Incorrect key: ${secrets.slice(0, 4).join(' ')}`;
  const file = results({
    agent: { llm_args },
    user: { llm_args },
    simulations: [
      simulation(0, { messages: [...simulation(0).messages, say('assistant', error)] }),
      simulation(1, { termination_reason: 'infrastructure_error', reward_info: null, info: { error } }),
    ],
  });

  it('reach no output, even where an error message repeats them', async () => {
    const { stdout, stderr, cwd, json } = await audit({ 'a.json': file });
    const stored = readdirSync(json.runDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
    const shown = await cli(['report', 'latest', '--task', '1'], { cwd });
    const all = [stdout, stderr, shown.stdout, ...stored].join('\n');
    expect(shown.stdout).toContain('Incorrect key: [redacted]');
    expect(all).toContain('It is cancelled.');
    for (const secret of secrets) expect(all).not.toContain(secret);
  });

  it('are not quoted when the JSON around them is broken', async () => {
    const { status, stderr } = await audit({
      'a.json': JSON.stringify(file).replace('"api_key":', '"api_key"'),
    });
    expect(status).toBe(2);
    expect(stderr).toContain('not valid JSON');
    expect(stderr).not.toContain('sk-');
  });
});
