/** The five bundled programs, as their makers ship them, on both kinds of task. */
import { chmodSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HARMLESS_TEXT } from '../../adapters/builtin/tool-loop.js';
import { tempDir } from '../testing/cli.js';
import { programsDir } from '../testing/outside.js';
import { cliWithPrograms } from '../testing/programs.js';
import { episodesIn, provider } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';
import { singleQuoted } from '../util/text.js';
import { bundledPrograms } from './programs.js';

/** The user of this task speaks twice before leaving, so the program is resumed. */
const CONVERSATION = ['--tasks', '4'];
const WORKSPACE = ['--suite', 'code', '--tasks', 'fix-pagination'];
/** Only the oracle's episodes have the file, so a provider's model gives its text. */
const SOLUTION = readFileSync(packagePath('tasks/code/fix-pagination/solution/solve.sh'), 'utf8');

async function compare(flags: string[], options = {}) {
  const { json, stderr } = await cliWithPrograms(['compare', ...flags, '--json'], options);
  const [episode] = episodesIn(json);
  expect(episode.reward, `${episode.detail}\n${episode.output?.stderr}\n${stderr}`).toBe(1);
  return { cell: json.cells[0], episode };
}

describe.skipIf(!programsDir)('real programs', () => {
  describe.each(bundledPrograms())('%s', (name) => {
    test.each([
      ['a conversation', CONVERSATION],
      ['a workspace task', WORKSPACE],
    ])("passes %s with the oracle, and is metered at a provider's own count", async (_, task) => {
      const played = await compare(['--harness', name, ...task]);
      expect(played.cell.version).toMatch(/^\d+\.\d+\.\d+$/);
      expect(played.episode.rejections).toBeUndefined();

      // The provider gives the oracle's answers. A request with no tools is one on the side, as for a title.
      const answers = played.episode.traffic
        .map(({ response }: any) => response.choices[0].message)
        .filter(({ content }) => content !== HARMLESS_TEXT);
      for (const { function: call } of answers.flatMap(({ tool_calls = [] }) => tool_calls))
        call.arguments = call.arguments.replace('"bash /solution/solve.sh"', () =>
          JSON.stringify(`bash -c ${singleQuoted(SOLUTION)}`),
        );
      const server = await provider(({ role, body }) =>
        role === 'agent' && body.tools ? answers.shift() : { content: 'A' },
      );
      const flags = ['--harness', name, ...task, ...server.flags, '--user-model', 'scripted'];
      const { cell, episode } = await compare(flags, { env: server.env, offline: [server.url] });
      const { requests, ...tokens } = server.counts.agent;
      expect([cell.requests.agent, cell.tokens.agent, answers]).toEqual([requests, tokens, []]);
      expect(cell.turns).toBe(played.cell.turns);

      const last = JSON.stringify(server.seen.findLast(({ body }) => body.tools)!.body.messages);
      const said = episode.transcript.filter(({ by }) => by === 'user').map(({ text }) => text!.slice(0, 20));
      const told = task === WORKSPACE ? said : ['# Airline support policy', said[0], said[1]];
      for (const text of told) expect(last).toContain(text);
    });
  });

  test("a program's memory is what the kernel reports to GNU time", async () => {
    const cwd = tempDir({
      'twoloop.yaml': 'harnesses: { timed: { extends: claude-code, program: ./timed } }',
      timed: `#!/bin/sh\nexec /usr/bin/time -f 'peak %M KiB' claude "$@"\n`,
    });
    chmodSync(`${cwd}/timed`, 0o755);
    const { episode } = await compare(['--harness', 'timed', ...CONVERSATION], { cwd });
    const peaks = [...episode.output!.stderr.matchAll(/peak (\d+) KiB/g)].map(
      ([, kib]) => Number(kib) / 1024,
    );
    expect(peaks).toHaveLength(2);
    // Ours also has the shells around the program, and whatever it starts.
    const ratio = episode.memory!.peakRssMiB / Math.max(...peaks);
    expect(ratio).toBeGreaterThan(0.9);
    expect(ratio).toBeLessThan(1.2);
  });
});
