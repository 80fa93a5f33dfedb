import { expect, test } from 'vitest';
import { withItsList } from './policy.js';

test.for(['\n', '\r\n'])('a quoted clause that opens a list comes with that list and no more', (eol) => {
  const policy = [
    'A loan is **renewed** if:',
    '',
    '- nobody waits for it.',
    '2. it is not late',
    '',
    'Fines are final.',
  ].join(eol);
  expect(withItsList('A loan is renewed if:', policy)).toBe(
    'A loan is renewed if: nobody waits for it; it is not late',
  );
  expect(withItsList('Fines are final.', policy)).toBe('Fines are final.');
});
