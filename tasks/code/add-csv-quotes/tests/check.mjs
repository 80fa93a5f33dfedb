import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from '/app/csv.mjs';

const CASES = [
  ['', []],
  [
    'a,b\r\nc,d\r\n',
    [
      ['a', 'b'],
      ['c', 'd'],
    ],
  ],
  ['a\n\n b ,', [['a'], [''], [' b ', '']]],
  ['"a,b",c', [['a,b', 'c']]],
  [
    '"one\r\ntwo",x\ny,"z"\n',
    [
      ['one\r\ntwo', 'x'],
      ['y', 'z'],
    ],
  ],
  ['"say ""hi""",""""', [['say "hi"', '"']]],
  ['a\n""', [['a'], ['']]],
  ['5" disk,it is "new"', [['5" disk', 'it is "new"']]],
];

for (const [text, rows] of CASES) test(JSON.stringify(text), () => assert.deepEqual(parse(text), rows));

test('a field that is never closed', () => {
  assert.throws(() => parse('a,"b\nc'), SyntaxError);
  assert.throws(() => parse('"b""'), SyntaxError);
});
