import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { tempDir } from '../testing/cli.js';
import { sameJson, tryParse } from '../util/json.js';
import { appendRecord, readRecords } from './journal.js';

const RECORDS = [
  { formatVersion: 1, harness: 'mine', set: null, taskHash: 'abc' },
  {
    formatVersion: 1,
    parts: { command: 'node a.js "x, [y]" \\ é', model: 'm {"t":1}' },
    admitted: false,
    checks: [{ value: -1.5e-7, ok: true }, { value: null }],
    perEpisode: [{ costUsd: 0 }],
  },
];
const path = join(tempDir(), 'journal.jsonl');
const readerOf = (record: object) => () =>
  readRecords(
    z.unknown().refine((value) => sameJson(value, record)),
    path,
  );

test.for(RECORDS)('a record cut at any place is passed over, also once others follow it', (record) => {
  const [line, read] = [JSON.stringify(record), readerOf(record)];
  for (let length = 0; length < line.length - 1; length++) {
    writeFileSync(path, line.slice(0, length));
    expect(read(), line.slice(0, length)).toEqual([]);
    appendRecord(path, record);
    expect(read(), line.slice(0, length)).toEqual([record]);
  }
});

test.for(RECORDS)('a character lost or added anywhere else is an error that names the line', (record) => {
  const [line, read] = [JSON.stringify(record), readerOf(record)];
  for (let at = 0; at < line.length; at++) {
    const typos = ['', ...[...'",:x{}[]'].map((added) => added + line[at])];
    for (const damaged of typos.map((typo) => line.slice(0, at) + typo + line.slice(at + 1))) {
      if (tryParse(damaged) !== undefined || line.startsWith(damaged)) continue;
      writeFileSync(path, `${line}\n${damaged}\n${line}\n`);
      expect(read, damaged).toThrow(/line 2 is not a JSON record/);
    }
  }
});

test('a record without its last brace still counts, and a shortened last line with a line end is no crash', () => {
  const [line, read] = [JSON.stringify(RECORDS[0]), readerOf(RECORDS[0])];
  writeFileSync(path, `${line.slice(0, -1)}\n`);
  expect(read()).toEqual([RECORDS[0]]);
  writeFileSync(path, `${line.slice(0, -9)}\n`);
  expect(read).toThrow(/line 1/);
});
