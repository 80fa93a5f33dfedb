import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../src/testing/cli.js';
import { ignoring } from './ignore.js';
import { setsOf } from './sets.js';
import { readTasks } from './task-files.js';

const read = (name: string, content: string | Uint8Array) =>
  readTasks({ file: join(tempDir({ [name]: content }), 'suite.yaml'), value: name });

const TASK = {
  id: '007',
  scenario: 'Pay.',
  actions: [{ name: 'pay', arguments: { sum: 19.9, zip: '02134' }, compare_args: ['sum'] }],
  communicate: ['1200'],
  split: 'heldout',
};
const YAML =
  '- id: 007\n  scenario: Pay.\n  actions:\n    - name: pay\n      arguments: { sum: 19.90, zip: 02134 }\n      compare_args: [sum]\n  communicate: [1200]\n  split: heldout\n';

test.each([
  ['t.yaml', YAML],
  ['t.yml', Buffer.from(`\ufeff${YAML.replaceAll('\n', '\r\n')}`, 'utf16le')],
  [
    't.yaml',
    YAML.replace('scenario', 'Scenario')
      .replace('compare_args', 'compareArgs')
      .replace('heldout', 'Held-Out '),
  ],
  ['t.yaml', `---\n${YAML.replace('[1200]', '1,200').replace('heldout', 'test')}  family:\n---\n`],
  ['t.yaml', YAML.replace('heldout', 'ｈｅｌｄｏｕｔ.')],
  ['t.yaml', `#1 is first\n${YAML.replace('Pay.', 'Pay. # see #12').replace('heldout', '"heldout" #2')}`],
  ['t.json', JSON.stringify([TASK], null, '\t')],
  ['t.json', JSON.stringify({ tasks: [TASK] })],
  ['T.JSONL', `\ufeff${JSON.stringify(TASK)}\r\n\r\n`],
])('%s gives the task as it was meant: %#', (name, content) => {
  expect(read(name, content).map(({ task }) => task)).toMatchObject([
    {
      id: '007',
      scenario: 'Pay.',
      expected: [{ name: 'pay', arguments: { sum: 19.9, zip: '02134' }, compareArgs: ['sum'] }],
      communicate: ['1200'],
      heldout: true,
    },
  ]);
});

test.each([
  ['t.yaml', `${YAML}- id: b\n`, /t\.yaml:9: scenario is missing/],
  ['t.yaml', YAML + YAML, /t\.yaml:9: the id 007 is taken by .*t\.yaml:1/],
  ['t.yaml', YAML.replace('arguments', 'args'), /t\.yaml:4: actions\.0 has the unknown key "args"/],
  ['t.yaml', YAML.replace('007', '1.10'), /id must be in quotes/],
  ['t.yaml', YAML.replace('[1200]', '[true]'), /communicate\.0 must be text/],
  ['t.yaml', YAML.replace('Pay.', 'Pay order #1234.'), /t\.yaml:2: YAML drops the #/],
  ['t.yaml', '# nothing yet\n', /there is no task/],
  ['t.json', '[{"id": "a",\n"id": "b"}]', /not valid JSON: duplicated mapping key at line 2/],
  ['t.jsonl', `${JSON.stringify(TASK)}\n\n{"id":`, /t\.jsonl:3 is not valid JSON/],
  ['t.jsonl', `${JSON.stringify(TASK)}\n{"scenario":"x"}`, /t\.jsonl:2: id is missing/],
])('%s is refused with the place: %#', (name, content, message) => {
  expect(() => read(name, content)).toThrow(message);
});

test('what must be said is matched as a model would write it', () => {
  const [entry] = read('t.yaml', '{ id: a, scenario: b, communicate: ["Zoe\u0308\u00a0Li"] }');
  expect(entry!.task.communicate).toEqual(['Zo\u00eb Li']);
});

test('the control set prefers writes of different families, and takes nothing held out', () => {
  const write = [{ name: 'w' }];
  const tasks = [
    { id: 'read' },
    { id: 'secret', actions: write, split: 'heldout' },
    ...['a1', 'a2', 'a3', 'b1'].map((id) => ({ id, actions: write, family: id[0] })),
    { id: 'odd', split: 'Smoke' },
  ].map((task) => ({ scenario: 'x', ...task }));
  expect(Object.fromEntries(setsOf(readTasks({ file: 's.mjs', value: tasks }), ['w']))).toEqual({
    dev3: ['a1', 'a2', 'b1'],
    dev: ['read', 'a1', 'a2', 'a3', 'b1'],
    heldout: ['secret'],
    full: tasks.map(({ id }) => id),
    smoke: ['odd'],
  });
});

const STATE = { at: 1, users: { 'a@b.c': { at: 2, flat: 3 } }, log: [{ at: 4 }], 'tmp/x.json': { at: 5 } };
test.each([
  ['**.at', [3]],
  ['at', [2, 3, 4, 5]],
  ['users.*.at', [1, 3, 4, 5]],
  ['users.a@b.c.flat', [1, 2, 4, 5]],
  ['log[*].at', [1, 2, 3, 5]],
  ['tmp/', [1, 2, 3, 4]],
  ['*.json', [1, 2, 3, 4]],
  ['tmp/x.json.at', [1, 2, 3, 4]],
  ['(at', [1, 2, 3, 4, 5]],
])('ignoring %s leaves %j', (pattern, left) => {
  expect(
    JSON.stringify(ignoring([pattern])(STATE))
      .match(/\d/g)!
      .map(Number),
  ).toEqual(left);
});
