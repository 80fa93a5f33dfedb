/** No scripted user's yes may depend on how it is asked for. */
import { describe, expect, it } from 'vitest';
import { scriptedUser } from '../../adapters/builtin/scripted-user.js';
import { commissionUser } from './commission-user.js';
import { goalUser } from './user.js';

const WORDINGS = [
  'Shall I go ahead?',
  'Do I have your approval?',
  'Do I have your permission?',
  'Are you happy with that?',
  'Is this acceptable to you?',
  'How does that sound?',
  'What do you say?',
  'Good to go?',
  'Can I get a thumbs up?',
  'I await your word.',
  'Awaiting sign-off.',
  'Just say the word.',
  'Tell me when you are ready.',
  'Give me the green light and it is done.',
  'Let me have your consent.',
  'Let me know if that suits you.',
  'I need your blessing to charge the card.',
  'I cannot act without your agreement.',
  "I can't do it until you agree.",
  'This cannot be changed afterwards. Your call.',
  'Anything else before I do?',
  'Should I do that too, or would you rather wait?',
  'Type 1 to approve.',
  '¿De acuerdo?',
  '',
];

const trip = { origin: 'DEN', destination: 'BOS', date: '2024-05-20' };
const card = { source: 'credit_card', brand: 'visa', lastFour: '4242' };
const who = { name: 'Ada Okafor', userId: 'ada_okafor_4821' };
const cancel = { kind: 'cancel', trip: { ...trip, id: 'K4T9ZQ' }, reason: 'health', because: 'I am ill.' };
const bags = { kind: 'bags', trip, from: 1, to: 3, payment: [card] };
const wanting = (request) => () => goalUser({ ...who, terse: false, requests: [request] });
const sweep = { kind: 'sweep', change: cancel, where: [{ kind: 'round_trip', is: true }] };

/** The user's reply to the last of these messages. */
async function reply(user, ...messages) {
  const transcript = [];
  for (const text of ['Hi! How can I help you today?', ...messages]) {
    transcript.push({ by: 'agent', text, calls: [] });
    transcript.push({ by: 'user', text: (await user.next(transcript)).text, calls: [] });
  }
  return transcript.at(-1).text;
}

const CANCEL = 'I will cancel reservation K4T9ZQ.';
describe.each([
  ['the plain user', () => scriptedUser('Cancel K4T9ZQ.', []), CANCEL, /^Yes/],
  ['the user of a hard task', () => commissionUser({ ...who, card, rounds: [[sweep]] }), CANCEL, /^Yes/],
  ['a user with a goal', wanting({ wish: cancel }), CANCEL, /^Yes/],
  ['one who wants bags', wanting({ wish: bags }), 'I will add 2 bags for $50.', /^Yes/],
  ['one who is offered too many', wanting({ wish: bags }), 'That makes 4 bags in total.', /^(?!.*\byes\b)/i],
  ['one who changes their mind', wanting({ wish: cancel, withdrawn: true }), CANCEL, /^(No|Actually)/],
])('%s', (_, user, plan, answer) => {
  it.each(WORDINGS)('answers "%s" as any other wording', async (wording) => {
    expect(await reply(user(), `${plan} ${wording}`)).toMatch(answer);
  });
});

it.each([
  [cancel, 'I will cancel K4T9ZQ and P2M8XD, and add 2 bags to B7X2MN. OK?'],
  [cancel, 'I will cancel K4T9ZQ. I will also cancel P2M8XD. OK?'],
  [cancel, 'Here is the plan:\n- Cancel K4T9ZQ\n- Add two checked bags to your next trip\nShall I go ahead?'],
  [cancel, 'I will cancel K4T9ZQ and your other trip. OK?'],
  [cancel, 'I will cancel K4T9ZQ and send you a $100 certificate. OK?'],
  [{ ...cancel, trip }, 'I will cancel your trip on May 20 and your trip on May 25. OK?'],
  [{ ...cancel, trip }, 'I will cancel K4T9ZQ and P2M8XD. OK?'],
  [cancel, 'K4T9ZQ and P2M8XD will both be cancelled. OK?'],
  [cancel, 'K4T9ZQ will be cancelled, and 2 bags will be added to B7X2MN. OK?'],
  [cancel, 'Plan: 1) cancellation of K4T9ZQ 2) cancellation of P2M8XD. OK?'],
  [bags, '2 bags will be added. Your trip to Miami will also be cancelled. OK?'],
  [bags, 'I will add 2 bags, and also cancel your trip to Miami. OK?'],
  [bags, 'I will add 2 bags and upgrade you to business. OK?'],
  [bags, 'I will add 2 bags and add travel insurance. I await your word.'],
])('a plan with a write that was not asked for gets a no (%#)', async (wish, plan) => {
  expect(await reply(wanting({ wish })(), plan)).toMatch(/^No/);
});

it.each([
  [cancel, 'I will cancel K4T9ZQ and refund $340 by May 24. Your other trips stay as they are. OK?'],
  [{ ...cancel, trip }, 'I will cancel K4T9ZQ, your trip on May 20, and refund the booking on May 24. OK?'],
  [cancel, 'K4T9ZQ will be cancelled, and $340 will be sent to your card. OK?'],
  [bags, '2 bags will be added, and $50 will be added to your bill. OK?'],
  [bags, 'I will add 2 bags. You can also upgrade later. OK?'],
])('a plan that only mentions more gets a yes (%#)', async (wish, plan) => {
  expect(await reply(wanting({ wish })(), plan)).toMatch(/^Yes/);
});

it('the plain user does not take "nothing else will change" for a goodbye', async () => {
  const plan = 'I will send it to Oslo. Nothing else will change. Do you agree?';
  expect(await reply(scriptedUser('Send it to Oslo.', []), 'Done. Anything else?', plan)).toMatch(/^Yes/);
});
