import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { splitObject } from './split.js';

async function read(text: string, size: number) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
  const members = new Map<string, any>();
  for await (const piece of splitObject(chunks, 'file', 'list')) {
    if (piece.kind === 'item') members.get('list').push(piece.value);
    else members.set(piece.key, piece.value);
  }
  return Object.fromEntries(members);
}

const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', 'é', '✈', 'a', '\n') });
const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), tricky, fc.dictionary(tricky, fc.array(tricky)));
const documents = fc.record(
  { before: value, list: fc.array(value), other: fc.array(value), after: value },
  { requiredKeys: [] },
);
const sizes = fc.integer({ min: 1, max: 40 });

describe('splitObject', () => {
  it('agrees with JSON.parse wherever the chunks are cut', () =>
    fc.assert(
      fc.asyncProperty(documents, sizes, fc.nat(2), async (document, size, indent) => {
        const text = JSON.stringify(document, null, indent);
        expect(await read(text, size)).toEqual(JSON.parse(text));
      }),
      { seed: 1, numRuns: 200 },
    ));

  it('calls every proper prefix truncated', async () => {
    const text = JSON.stringify({ a: 'x\\"}', list: [{ b: [1, '}'] }, 2], c: {} });
    for (let length = 1; length < text.length; length++) {
      await expect(read(text.slice(0, length), 3)).rejects.toThrow('truncated');
    }
  });

  it('accepts exactly what JSON.parse does when a character is changed', () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(47),
        fc.constantFrom('', ...'{}[],":\\ x'),
        sizes,
        async (at, character, size) => {
          const whole = '{"a":[1,{}],"list":[{"b":"c"},[2],3],"d":{"e":4}}';
          const text = whole.slice(0, at) + character + whole.slice(at + 1);
          const expected = await Promise.resolve(text)
            .then(JSON.parse)
            .catch(() => 'UsageError');
          expect(await read(text, size).catch((error) => error.name)).toEqual(expected);
        },
      ),
      { seed: 2, numRuns: 1500 },
    ));

  it("reads Python's NaN and Infinity as null, outside strings only", async () => {
    expect(await read('{"list": [{"a": NaN, "b": "\\"NaN", "c": -Infinity}]}', 7)).toEqual({
      list: [{ a: null, b: '"NaN', c: null }],
    });
  });

  it('stops at an endless value without reading on', async () => {
    let sent = 0;
    const endless = function* () {
      yield Buffer.from('{"list": ["');
      for (const megabyte = Buffer.alloc(1024 ** 2, 'a'); ; sent++) yield megabyte;
    };
    const pieces = splitObject(endless(), 'file', 'list');
    await pieces.next();
    await expect(pieces.next()).rejects.toThrow('size limit of 64 MiB');
    expect(sent).toBeLessThanOrEqual(64);
  });
});
