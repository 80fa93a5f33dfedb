import { expect, test } from 'vitest';
import { partsOf } from '../../model/request.js';
import { WorkspaceTurns } from './turns.js';

test('calls with one id get their own results, also once a loop has cut its history', () => {
  const transcript = [];
  const turns = new WorkspaceTurns(transcript);
  const ask = () =>
    turns.noteReply({ parts: partsOf(null, [{ id: 'call_0', name: 'bash', arguments: '{}' }]) }, {});
  const show = (...texts) =>
    turns.noteResults({ messages: texts.map((text) => ({ role: 'tool', callId: 'call_0', text })) });
  const results = () => transcript.map(({ calls }) => calls[0].result?.content ?? null);

  ask();
  ask();
  ask();
  show('second', 'third');
  expect(results()).toEqual([null, 'second', 'third']);
  ask();
  show('second, shortened', 'third, shortened', 'fourth');
  expect(results()).toEqual([null, 'second', 'third', 'fourth']);
});
