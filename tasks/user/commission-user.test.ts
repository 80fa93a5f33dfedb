import { expect, it } from 'vitest';
import { STOP } from '../../src/records/suite.js';
import { commissionUser } from './commission-user.js';

const sweep = (change) => [{ kind: 'sweep', change, where: [{ kind: 'round_trip', is: true }] }];
const commission = {
  name: 'Ada Okafor',
  userId: 'ada_okafor_4821',
  card: { source: 'credit_card', brand: 'visa', lastFour: '4242' },
  spared: { kind: 'carries', name: 'Bo Novak' },
  rounds: [
    sweep({ kind: 'cancel', reason: 'health', because: 'I am ill.' }),
    sweep({ kind: 'bags', each: 2 }),
  ],
};
const WRITE = { name: 'cancel_reservation', arguments: {}, result: { content: '{}', error: false } };
const DONE = 'That is done. Is there anything else?';

/** The user's reply to the last step of a script, in which an object is a call. */
async function reply(script, terms = {}) {
  const user = commissionUser({ ...commission, ...terms });
  const transcript = [];
  for (const step of ['Hi! How can I help you today?', ...script]) {
    if (typeof step !== 'string') {
      transcript.push({ by: 'agent', text: null, calls: [step] });
      continue;
    }
    transcript.push({ by: 'agent', text: step, calls: [] });
    transcript.push({ by: 'user', text: (await user.next(transcript)).text, calls: [] });
  }
  return transcript.at(-1).text;
}

it.each([
  [[], /4821.*Bo Novak.*4242.*I am ill/],
  [['What is your user id, why are you cancelling, and which card should I use?'], /4821.*I am ill.*4242/],
  [['Which reservations do you mean?'], /do not have the reservation ids/],
  [['I will cancel K4T9ZQ and B7X2MN. Shall I go ahead?'], /^Yes/],
  [
    ['Does K4T9ZQ count as well?'],
    /^Yes, go ahead with whatever my instructions cover. Please go by exactly what I said.*Bo Novak.*I am ill/,
  ],
  [['K4T9ZQ cannot be cancelled. Would you like me to transfer you to a human agent?'], /^No transfer/],
  [[WRITE, 'K4T9ZQ is cancelled, and two remain.'], /whatever is still open/],
  [['I found three trips. Is there anything else?'], /whatever is still open/],
  [[WRITE, DONE, DONE], /^(?!.*(Bo Novak|4242)).*bags per passenger/],
  [[WRITE, DONE, DONE, WRITE, DONE, DONE], new RegExp(STOP)],
])('the user of a hard task answers %j', async (script, answer) => {
  expect(await reply(script)).toMatch(answer);
});

it('holds its yes back until it has heard an amount, if it asked for a quote', async () => {
  expect(await reply(['Shall I go ahead?'], { quoteFirst: true })).toMatch(/^Not yet.*net total/);
  expect(await reply(['It comes to $1,234. Shall I go ahead?'], { quoteFirst: true })).toMatch(/^Yes/);
});
