/** Helpers for tests that run episodes through the real CLI. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openSuite } from '../app/suites.js';
import { packagePath } from '../util/paths.js';
import { episodesOf, openRun } from '../store/runs.js';
import { cli, tempDir } from './cli.js';
import { type Script, startProvider } from './provider.js';

export const KEY = 'sk-test-0123456789abcdef';
export const fixture = (name: string) => packagePath('src/testing/fixtures', name);

/** `--harness` for one of the ways in misbehave.mjs. */
export const misbehave = (how: string, folder = '') => [
  '--harness',
  `${how}=node --expose-gc ${fixture('misbehave.mjs')} ${how} ${folder}`,
];

/** `--harness` for loop.mjs. */
export const loop = (name: string, options: object = {}) => [
  '--harness',
  `${name}=node ${fixture('loop.mjs')} '${JSON.stringify(options)}'`,
];

export const episodesIn = (summary: { runDir: string }) => [...episodesOf(openRun(summary.runDir))];
export const cellOf = (summary: any, harness: string) =>
  summary.cells.find((cell: any) => cell.harness === harness);
export const scoresOf = (summary: any) =>
  summary.cells.map(({ harness, planned, passed, lost, actions, turns, episodes }: any) => ({
    harness,
    planned,
    passed,
    lost,
    actions,
    turns,
    episodes: episodes.map(({ task, trial, reward, ending, matched }: any) => [
      task,
      trial,
      reward,
      ending,
      matched,
    ]),
  }));

export async function bundledTasks(spec: string) {
  const suite = await openSuite({ suite: 'airline' });
  return (await suite.select(spec)).tasks;
}

/** A provider that lives as long as the test, with the flags and environment that reach it. */
export async function provider(script: Script) {
  const server = await startProvider(script);
  onTestFinished(() => server.close());
  const flags = ['--model', 'test-model', '--base-url', server.url];
  return Object.assign(server, { flags, env: { OPENAI_API_KEY: KEY } });
}

/**
 * A data folder on the bundled world with seven plain tasks. The first three are its `dev3` and expect five
 * actions: two sums, a list of airports, a profile and a reservation. Task 3 names a reservation.
 */
export async function plainData() {
  const dir = join(tempDir(), 'data');
  const exported = await cli(['tasks', '--tasks', 'dev3', '--export', dir]);
  if (exported.status !== 0) throw new Error(exported.stderr);
  const domain = join(dir, 'tau2/domains/airline');
  const db = JSON.parse(readFileSync(join(domain, 'db.json'), 'utf8'));
  const { reservation_id, user_id } = Object.values<any>(db.reservations).find(
    (r) => r.status !== 'cancelled',
  );
  const sum = (n: number) => ['calculate', { expression: `${n} + 1` }];
  const actions: any[][] = [
    [sum(0), ['list_all_airports', {}]],
    [sum(1), ['get_user_details', { user_id }]],
    [['get_reservation_details', { reservation_id }]],
    [['cancel_reservation', { reservation_id }]],
    [sum(4)],
    [sum(5)],
    [sum(6)],
  ];
  const tasks = actions.map((list, id) => ({
    id: String(id),
    user_scenario: { instructions: `Errand number ${id}, about reservation ${reservation_id}.` },
    evaluation_criteria: {
      actions: list.map(([name, args], i) => ({ action_id: `${id}_${i}`, name, arguments: args })),
      communicate_info: [],
      reward_basis: ['DB', 'COMMUNICATE'],
    },
  }));
  const ids = tasks.map(({ id }) => id);
  writeFileSync(join(domain, 'tasks.json'), JSON.stringify(tasks));
  writeFileSync(
    join(domain, 'split_tasks.json'),
    JSON.stringify({ train: ids.slice(0, 6), test: ids.slice(6), base: ids }),
  );
  return ['--data', dir];
}

export const pidsIn = (folder: string) =>
  readdirSync(folder).flatMap((name) => (name.endsWith('.pid') ? [Number.parseInt(name)] : []));

/** The text of every file under a folder. */
export function allText(dir: string) {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return entries.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')).join('\n');
}
