import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readErrorBody } from './error-body.js';
import { classify } from './failure.js';

test.each([
  [{ error: { message: 'Why' } }],
  [{ error: 'Why' }],
  [{ type: 'error', error: { type: 'invalid_request_error', message: 'Why' } }],
  [[{ error: { code: 400, message: 'Why' } }]],
  [{ object: 'error', message: 'Why' }],
  [{ detail: 'Why' }],
  [{ detail: [{ loc: ['body'], msg: 'Why' }] }],
  [{ object: 'error', message: { detail: [{ msg: 'Why' }] } }],
  [{ error: { message: 'Provider returned error', metadata: { raw: 'Why' } } }],
  [{ error: { message: 'Provider returned error', metadata: { raw: '{"problem": "Why"}' } } }],
  [{ error: { message: '{"error": {"message": "Why"}}' } }],
  [{ unheard: { of: 'Why' } }],
])('the reason in %j is found', (body) => {
  expect(readErrorBody(JSON.stringify(body)).message).toContain('Why');
});

test('any body gives a reason, and a verdict', () => {
  const property = fc.property(
    fc.oneof(fc.json(), fc.string()),
    fc.integer({ min: 400, max: 599 }),
    (text, status) => {
      const error = readErrorBody(text);
      expect(error.message.trim()).not.toBe('');
      expect(['failed', 'refused']).toContain(classify(status, error).kind);
    },
  );
  fc.assert(property, { seed: 1 });
});
