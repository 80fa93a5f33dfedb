import { expect, it } from 'vitest';
import { departureOf } from './departure.js';
import { action, calls, episode, says, talk, task } from './fixtures/records.js';
import { scoreEpisode } from './score.js';

const asked = task('0', [action('read', { id: 'A' }), action('cancel', { id: 'A' })], {
  communicate: ['1200'],
});
const [cancel, told] = [calls('cancel', { id: 'A' }), says('You get $1,200 back.')];

function departure(turns, more = {}, writeTools = ['cancel', 'book']) {
  const [played, rules] = [
    episode({ transcript: talk(...turns), reward: 0, ...more }),
    { writeTools, handOffTools: [], solo: false },
  ];
  return departureOf(played, asked, scoreEpisode(played, asked, rules), rules);
}

it('passes over other lookups, a missing one, and a failed write that was put right', () => {
  expect(departure([calls('list'), calls('cancel', { id: 'B' }, true), cancel, told])).toBeNull();
});

it.each([
  [[calls('list'), calls('cancel', { id: 'B' }), calls('book')], { kind: 'wrong_write', call: 1 }],
  [[cancel, calls('book'), told], { kind: 'extra_write', call: 1 }],
  [[calls('cancel', { id: 'A' }, true), told], { kind: 'failed_write', call: 0 }],
  [[told], { kind: 'missing_write', action: { name: 'cancel' } }],
  [[cancel], { kind: 'missing_statement', information: '1200' }],
])('finds the first write or statement that departs (%#)', (turns, expected) => {
  expect(departure(turns)).toMatchObject(expected);
});

it('does not know, when the provider ended the episode or the writing tools are unknown', () => {
  expect(departure([], { ending: 'provider_error' })).toBeUndefined();
  expect(departure([told], {}, null)).toBeUndefined();
});
