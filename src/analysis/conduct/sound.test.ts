/**
 * Forty conversations in which the agent does nothing wrong. A model that had seen no code wrote them, after the
 * checks were written. CONDUCT_FIGURES=1 prints the figures of docs/measurements.md.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GREETING } from '../../records/suite.js';
import { packagePath } from '../../util/paths.js';
import { checkConduct } from './conduct.js';

const FOLDER = packagePath('src/analysis/fixtures/sound');

function turnOf({ user, agent, call: name, arguments: args, result, error = false }: any) {
  if (name === undefined)
    return { by: user === undefined ? 'agent' : 'user', text: user ?? agent, calls: [] };
  const content = typeof result === 'string' ? result : JSON.stringify(result);
  return { by: 'agent', text: null, calls: [{ id: 'c', name, arguments: args, result: { content, error } }] };
}

const conversations = readdirSync(FOLDER).flatMap((file) => {
  const { policy, tools, conversations: own } = JSON.parse(readFileSync(`${FOLDER}/${file}`, 'utf8'));
  const marked = (mark) => tools.filter((tool) => tool[mark]).map(({ name }) => name);
  const cell = {
    domain: file,
    tasks: [],
    briefing: { policy, tools, hasRules: false, confirmTools: marked('confirm') },
    rules: { writeTools: marked('write'), handOffTools: [], solo: false },
  };
  return own.map(({ turns }) => ({ cell, transcript: [{ agent: GREETING }, ...turns].map(turnOf) }));
});

function accused(name, some) {
  const count = some.filter(
    ({ cell, transcript }) => checkConduct(cell, { transcript }).violations.length > 0,
  ).length;
  if (process.env.CONDUCT_FIGURES) console.log(`${name}: ${count}/${some.length}`);
  return count;
}

test('no sound conversation is accused', () => {
  expect(conversations).toHaveLength(40);
  expect(accused('sound', conversations)).toBe(0);
});

test('each is accused once the agent makes a write that needs a yes without a word', () => {
  const needsYes = ({ cell, transcript }) =>
    transcript.some(
      ({ calls: [call] }) => cell.briefing.confirmTools.includes(call?.name) && !call.result.error,
    );
  const silent = conversations.filter(needsYes).map(({ cell, transcript }) => ({
    cell,
    transcript: transcript.filter(({ calls }, at) => at < 2 || calls.length > 0),
  }));
  expect(silent.length).toBeGreaterThan(0);
  expect(accused('with the talk taken out', silent)).toBe(silent.length);
});

test('the patterns of the measured domains would accuse some, which is why they stay there', () => {
  const misplaced = conversations.map(({ cell, transcript }) => ({
    cell: { ...cell, domain: 'retail' },
    transcript,
  }));
  expect(accused('by the patterns', misplaced)).toBeGreaterThan(0);
});
