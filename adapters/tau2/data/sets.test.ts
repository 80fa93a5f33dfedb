import { expect, it } from 'vitest';
import { resolveSpec } from '../../common/sets.js';
import { namedSets } from './sets.js';

const ids = ['a', 'b', 'c', 'd', 'e'];
const sets = namedSets(ids, { ' Test': ['b', 'gone'], smoke: ['e'] }, false);
const catalogue = { suite: 'mine', sets, ids };

it('keeps held-out tasks out of dev and of the control set, however the split is spelled', () => {
  expect(Object.fromEntries(sets)).toEqual({
    dev3: ['a', 'c', 'd'],
    dev: ['a', 'c', 'd', 'e'],
    heldout: ['b'],
    full: ids,
    smoke: ['e'],
  });
});

it('takes each listed id once, and names the choices for one that is unknown', () => {
  expect(resolveSpec('C, a,c,', catalogue)).toEqual({ set: null, ids: ['c', 'a'] });
  expect(() => resolveSpec('a,z', catalogue)).toThrow(/no task or set "z".*smoke.*a, b, c, d, e/);
});
