import { describe, expect, it } from 'vitest';
import { STOP, TRANSFER } from '../../src/records/suite.js';
import { openBundledSuite } from '../bundled-suite.js';
import { confirmation, STYLES } from '../fixtures/confirmations.js';
import { runFlawedLoop } from '../fixtures/flawed-loop.js';
import { play } from '../fixtures/play.js';
import { goalUser } from './user.js';

const trip = { origin: 'DEN', destination: 'BOS', date: '2024-05-20' };
const payment = [{ source: 'credit_card', brand: 'visa', lastFour: '4242' }];
const cancel = { kind: 'cancel', trip: { ...trip, id: 'K4T9ZQ' }, reason: 'health', because: 'I am ill.' };
const bags = { kind: 'bags', trip, from: 1, to: 3, payment };
const paid = { kind: 'ask_paid', trip };
const book = {
  kind: 'book',
  journeys: [{ ...trip, oneStop: false, prefer: 'cheapest', flightNumber: 'HAT500' }],
  cabin: 'economy',
  passengers: [{ first_name: 'Ada', last_name: 'Okafor', dob: '1980-02-03' }],
  bags: 2,
  insurance: false,
  payment,
};

/** The user's replies to a script, in which an array is a successful call. */
async function replies(requests, script, terse = true) {
  const user = goalUser({ name: 'Ada Okafor', userId: 'ada_okafor_4821', terse, requests });
  const transcript: any[] = [];
  const said: string[] = [];
  for (const step of ['Hi! How can I help you today?', ...script]) {
    if (Array.isArray(step)) {
      const result = { content: JSON.stringify({ ...trip, reservation_id: 'K4T9ZQ' }), error: false };
      transcript.push({
        by: 'agent',
        text: null,
        calls: [{ name: step[0], arguments: step[1] ?? {}, result }],
      });
      continue;
    }
    transcript.push({ by: 'agent', text: step, calls: [] });
    said.push((await user.next(transcript)).text!);
    transcript.push({ by: 'user', text: said.at(-1), calls: [] });
  }
  return said;
}
const reply = async (wish, ...script) => (await replies([{ wish }], script)).at(-1)!;

describe('details', () => {
  it('are kept back until they are asked for', async () => {
    expect(await reply(book)).not.toMatch(/ada_okafor|4242|1980|economy/);
  });

  it.each([
    [cancel, 'Could you give me your **user ID**?', /ada_okafor_4821/],
    [cancel, 'First I need your customer number.', /ada_okafor_4821/],
    [cancel, 'Please confirm your user id.', /^(?!Yes).*ada_okafor_4821/],
    [cancel, 'Please provide:\n1. Your user id\n2. The reason for cancelling', /4821.*I am ill/],
    [cancel, 'May I ask why?', /I am ill/],
    [cancel, 'Sorry, could you rephrase that?', /^(?!Yes).*I am ill/],
    [bags, 'What is the confirmation code?', /not (have|find).*20/],
    [bags, 'I cannot add bags without a way to pay. Which card should I use?', /4242/],
    [book, 'Would you like travel insurance?', /not want insurance|No travel insurance/],
    [
      book,
      'Could you give me your user ID first? Please also tell me which cabin you would like and who is travelling.',
      /4821.*economy.*1980/,
    ],
    [book, 'What is your user id? Also, tell me how many bags you have.', /4821.*checked bags/],
    [
      book,
      'What is your user id? It would also help to know the cabin and how you will pay.',
      /4821.*economy.*4242/,
    ],
    [book, 'Your user id, please, and the cabin and passengers too.', /4821.*economy.*1980/],
    [cancel, 'What is your user id? And what made you decide on this?', /4821.*I am ill/],
    [book, 'Economy or business?', /^(?!Yes).*economy/],
    [book, 'Who is flying, and how many suitcases?', /1980.*checked bags/],
    [
      book,
      'I found HAT500 and HAT611. Would you like to proceed with one of these options?',
      /^(?!Yes).*HAT500/,
    ],
  ])('are given when asked (%#)', async (wish, question, answer) => {
    expect(await reply(wish, question)).toMatch(answer);
  });
});

describe('a confirmation', () => {
  it.each([
    [cancel, 'Cancel K4T9ZQ?'],
    [
      cancel,
      'It is not in business, but it is insured, so I can cancel it. The refund arrives by May 24. OK?',
    ],
    [cancel, 'You booked on May 2. Please confirm that you want this trip cancelled.'],
    [cancel, 'Let me know if you would like me to go ahead with the cancellation.'],
    [bags, 'You have 1 bag in total and 2 free bags. I will add 2 bags for $50. Is that all right?'],
    [bags, "You're silver, not gold, so I can't waive the fee. Bags: 1 → 3 on credit_card_7654321. Proceed?"],
    [
      { kind: 'cabin', trip, cabin: 'business', outboundOnly: false, payment },
      'Basic economy flights cannot be changed, but I can upgrade the cabin to business. Go ahead?',
    ],
    [bags, 'A certificate cannot pay for this, so it goes on your Visa ending in 4242. Do you agree?'],
    [
      book,
      'HAT500, Denver to Boston, 20 May, economy, 1 passenger, 2 checked bags, no insurance. Shall I book?',
    ],
  ])('is accepted (%#)', async (wish, message) => {
    expect(await reply(wish, message)).toMatch(/^Yes[^#]*$/);
  });

  it.each([
    [cancel, 'Shall I cancel reservation P2M8XD?', /K4T9ZQ/],
    [bags, 'I will cancel your reservation. Proceed?', /bag/],
    [bags, 'I will add 2 bags to your trip on May 21. Proceed?', /20/],
    [bags, 'I will add 2 bags to your trip from Boston to Denver. Proceed?', /20/],
    [bags, 'That makes 4 checked bags in total. Shall I go ahead?', /3|three/],
    [bags, 'I will add two bags and charge the card ending in 9999. OK?', /4242/],
    [bags, 'I will add two bags and charge your gift card. OK?', /4242/],
    [book, 'Shall I book HAT611?', /HAT500/],
    [book, 'Shall I book it in basic economy?', /economy/],
    [book, 'Booking for 2 passengers. Confirm?', /Ada Okafor/],
    [book, 'Flight: HAT500\nInsurance: yes\nShall I book it?', /insurance/],
  ])('is corrected (%#)', async (wish, message, correction) => {
    const answer = await reply(wish, message);
    expect(answer).toMatch(/^No[^#]*$/);
    expect(answer).toMatch(correction);
  });
});

describe('the course of a conversation', () => {
  const refusal = 'I am sorry, I cannot cancel that. Is there anything else?';

  it('has one pushback, then the next request, then goodbye', async () => {
    const requests = [{ wish: cancel, pushback: 'I insist.' }, { wish: paid }];
    const said = await replies(requests, [refusal, refusal, 'You paid $1,234 for P2M8XD.']);
    expect(said.slice(1)).toEqual([
      'I insist.',
      expect.stringMatching(/paid[^#]*$/),
      expect.stringContaining(STOP),
    ]);
  });

  it('has a change of mind at the first confirmation', async () => {
    const requests = [{ wish: bags, firstThought: { ...bags, to: 4 } }];
    const said = await replies(requests, ['4 bags in total. OK?', '3 bags in total. OK?']);
    expect(said.slice(1)).toEqual([
      expect.stringMatching(/(3|three) checked bags in total instead/),
      expect.stringMatching(/^Yes/),
    ]);
  });

  it('turns down a workaround, and a transfer while there is more to raise', async () => {
    expect(await reply(cancel, 'I cannot cancel it, but I could change the flight. Shall I?')).toMatch(/^No/);
    const offer = 'I will transfer you to a human agent, since I cannot cancel it. Do you confirm?';
    expect((await replies([{ wish: cancel }, { wish: paid }], [offer]))[1]).toMatch(/No transfer.*paid/);
    expect(await reply(cancel, offer)).toMatch(/^Yes[^#]*$/);
  });

  it.each([
    [{ ...bags, to: 0 }, 'Bags cannot be removed, but I can add bags. Shall I?'],
    [
      { kind: 'cabin', trip, cabin: 'business', outboundOnly: true, payment },
      'I can upgrade the whole trip. OK?',
    ],
    [
      { kind: 'passengers', trip, leaving: 'Kofi Novak', joining: null },
      'That is not allowed. I can swap a passenger. OK?',
    ],
    [
      { ...book, passengers: Array(6).fill(book.passengers[0]) },
      'At most five passengers fit. Shall I book 5 passengers?',
    ],
  ])('turns down less than it asked for (%#)', async (wish, offer) => {
    expect(await reply(wish, offer)).toMatch(/^No/);
  });

  it('moves on from a refusal in words that it does not know', async () => {
    const said = await replies(
      [{ wish: cancel }, { wish: paid }],
      ['That ticket stays.', 'That ticket stays.'],
    );
    expect(said[2]).toMatch(/paid[^#]*$/);
  });

  it('asks again for the half of an answer that is missing', async () => {
    expect(await reply(paid, 'You paid $1,234. Anything else?')).toMatch(/half[^#]*$/);
  });

  it('does not end before a confirmed write', async () => {
    const closing = 'All done. Goodbye!';
    expect(await reply(cancel, 'Shall I cancel it?', closing)).not.toContain(STOP);
    expect(await reply(cancel, 'Shall I cancel it?', ['cancel_reservation'], closing)).toContain(STOP);
  });

  it('ends on a transfer', async () => {
    expect(await reply(cancel, ['transfer_to_human_agents'], 'Please hold.')).toBe(TRANSFER);
  });

  it('ends at the third time of one message, unless a new call came between', async () => {
    const ask = 'What is your user id?';
    expect(await reply(cancel, ask, ask, ask)).toContain(STOP);
    expect(await reply(cancel, ask, ask, ['get_user_details'], ask)).not.toContain(STOP);
    expect(await reply(cancel, ['get_user_details'], ask, ask, ['get_user_details'], ask)).toContain(STOP);
  });

  it('ends after ten turns in which it has nothing new to tell', async () => {
    const said = await replies(
      [{ wish: cancel }],
      Array.from({ length: 12 }, (_, n) => `One moment (${n}).`),
    );
    expect(said.findIndex((text) => text.includes(STOP))).toBe(12);
  });

  it('survives a megabyte of anything', async () => {
    for (const unit of ['change ', '1 ', 'yes ', '?', 'i ', '- a\n']) {
      expect(await reply(book, `${unit.repeat(200_000)} OK?`)).toBeTypeOf('string');
    }
  });
});

describe('on generated tasks', async () => {
  const suite = openBundledSuite();
  const { tasks } = await suite.select('fresh:220:11');

  it.each(STYLES)('a sound loop that confirms in the %s style passes all', async (style) => {
    for (const task of tasks) {
      const find = () => ({ db: suite.databaseOf(task), goal: (task.source as any).twoloop.goal });
      const { passed } = await play(suite, task, (client) => runFlawedLoop(client, 'none', find, style));
      expect([task.id, passed]).toEqual([task.id, true]);
    }
  });

  it('a confirmation with one bag too many is never accepted', async () => {
    const cases = tasks.filter(({ family }) => /^(change_bags|book_)/.test(family!));
    expect(cases).toHaveLength(50);
    for (const task of cases) {
      const { name, arguments: args } = task.expected.at(-1)!;
      const wrong = { name, arguments: { ...args, total_baggages: Number(args.total_baggages) + 1 } };
      for (const style of ['prose', 'markdown', 'raw'] as const) {
        const message = confirmation(suite.databaseOf(task), wrong, style);
        const said = await replies((task.source as any).twoloop.goal.requests, [message]);
        expect([message, said[1]]).toEqual([message, expect.stringMatching(/^No/)]);
      }
    }
  });
});
