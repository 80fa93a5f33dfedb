/** Calls that a framework answers itself, and which of them are counted. */
import { expect, test } from 'vitest';
import { type ModelRequest, partsOf } from '../model/request.js';
import { cli } from '../testing/cli.js';
import { measuresOf } from '../testing/parallel.js';
import { call } from '../testing/provider.js';
import { episodesIn, fixture, provider } from '../testing/runs.js';
import { ModelAnswers } from './answers.js';

const unknown = call('no_such_tool', {}, 'call_0');
const broken = { ...unknown, function: { name: 'calculate', arguments: '{"expression": "1 +' } };
const sound = call('list_all_airports', {}, 'call_1');

test.each([
  ['that recovers', [[unknown], [broken], [broken, sound]], 'user_stop'],
  ['that never does', Array(15).fill([unknown]), 'too_many_errors'],
])(
  'a framework that rejects calls is measured as the reference is, with a model %s',
  async (_, turns, ending) => {
    const server = await provider(({ role, body: { messages } }) => {
      const answered = messages.filter((message) => message.role === 'assistant').length;
      if (role === 'user') return { content: answered === 0 ? 'Hello.' : '###STOP###' };
      const calls = role === 'agent' ? turns[answered - 1] : undefined;
      return calls ? { content: `Fact ${answered}`, tool_calls: calls } : { content: 'Done.' };
    });
    const harnesses = [
      '--harness',
      'reference',
      '--harness',
      `mine=node '${fixture('framework.mjs')}' rejecting`,
    ];
    const { json } = await cli(['compare', ...server.flags, ...harnesses, '--tasks', '0', '--json'], {
      env: server.env,
    });
    const [reference, mine] = episodesIn(json).sort((a, b) => a.cell - b.cell);
    expect(reference.ending).toBe(ending);
    expect(mine.output?.stderr).toBe('');
    expect(mine.transcript[2].calls[0].rejected).toBe(true);
    for (const made of mine.transcript.flatMap(({ calls }) => calls)) delete made.rejected;
    expect(measuresOf(mine)).toEqual(measuresOf(reference));
  },
);

const result = { role: 'tool', callId: 'call_0', text: 'Refused' } as const;

function rejectedAmong(name: string, args: string, messages: ModelRequest['messages'], sent?: string) {
  const answers = new ModelAnswers();
  const tools = [{ name: 'book' }, { name: 'think' }];
  answers.note(partsOf(null, [{ id: 'call_0', name, arguments: args }]), { tools, messages: [result] });
  if (sent) answers.claim([{ id: null, name: sent, arguments: '{}' }]);
  return answers.claimRejected({ messages }, ['book', 'hidden']).length;
}

test('only a call that cannot work, and that the loop answered itself, is entered', () => {
  const answered = [result, result];
  expect({
    broken: rejectedAmong('book', '{', answered),
    heldBack: rejectedAmong('book', '{}', answered),
    withheldTool: rejectedAmong('hidden', '{}', answered),
    loopsOwnTool: rejectedAmong('think', '{', answered),
    askedAgain: rejectedAmong('book', '{', [result]),
    repairedArguments: rejectedAmong('book', '{', answered, 'book'),
    repairedName: rejectedAmong('bok', '{}', answered, 'book'),
  }).toEqual({
    broken: 1,
    heldBack: 0,
    withheldTool: 0,
    loopsOwnTool: 0,
    askedAgain: 0,
    repairedArguments: 0,
    repairedName: 0,
  });
});
