import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../../src/util/random.js';
import { packagePath } from '../../../src/util/paths.js';
import { byRules, talk } from '../fixtures/library.js';
import { numbersIn, textSpans } from './spans.js';

const ME = 'I am ada@x.org.';
const onFirst = (action) => new RegExp(`open request for loan #L101[^?]*\\? => ${action}`);

describe('finding the records', () => {
  it('asks for a way to find the customer, takes it in pieces, and follows the ids', async () => {
    const { replies, calls } = await talk([
      ['I have a question about Emma.', /ask the customer for first.*=> Ask for the email/],
      ['My email is bo@x.org'],
      ["Then it's Ada Okafor"],
      [
        '40100',
        /find a member by name"\?.*=> Yes/,
        /the (first name|last name|postcode).*=> (Ada|Okafor|40100) /,
      ],
    ]);
    expect(replies[0]).toContain('the email, or else the first name, last name and postcode');
    expect(replies[1]).toMatch(/bo@x.org failed.*not found/);
    expect(calls.map(({ args }) => Object.values(args).join(' '))).toEqual([
      'bo@x.org',
      'Ada Okafor 40100',
      'ada_1',
      '#L101',
      '#L102',
      'T2',
    ]);
  });

  it('completes an id that lacks its prefix, and reads nothing that the judge has not allowed', async () => {
    const { calls } = await talk([['About l102, and bo_9.', /get a loan.*=> Yes/]]);
    expect(calls.map(({ args }) => args)).toEqual([{ loan_id: '#L102' }]);
  });

  it('tells only the part of a record that was asked about', async () => {
    const { replies } = await talk([
      [`${ME} Is my loan open?`, /told.*=> Anything in loan #L101/, /smallest part.*=> Its state/],
    ]);
    expect(replies[0]).toMatch(/^Loan #L101: state: open\n\n/);
  });

  it('answers with counts, ranges and sums', async () => {
    const { replies } = await talk([
      [
        `${ME} What are my fees, and how many Moby Dick are there?`,
        /told.*=> Anything in (loan #L101|title)/,
      ],
    ]);
    expect(replies[0]).toContain('copies (3; fee from 2.50 to 4, 10.50 in all)');
    expect(replies[0]).toContain('editions (2 available, of 3; fee from 2.50 to 6)');
  });
});

describe('assembling a write', () => {
  it('pairs two lists, asks for what is missing, follows a change of mind, and puts a final write last', async () => {
    const { replies, writes } = await talk([
      [
        `${ME} Swap an Emma for paper and the whale book for cloth, and renew all of them.`,
        onFirst('Swap'),
        /Already noted: Swap[^;]*=> Renew/,
        /renew.*what goes in.*=> All 3/,
        /swap.*what goes in.*=> Emma/,
        /so far: Emma[^;]*=> Moby/,
        /place of number.*=> \w.* (K22|K12)/,
      ],
      ['The gold one.', /card id.*=> c2/],
      ['Yes, but keep the whale as it is.', /=> Something in it/, /so far: Emma.*=> None/],
      ['Yes', /Done already.*=> None/],
    ]);
    expect(replies[0]).toMatch(
      /K21.* becomes .*K22[^]*K11.* becomes .*K12[^]*difference \(new less old\): 2.50[^]*Which card\?\n- c1/,
    );
    expect(writes).toEqual([
      { name: 'renew_copies', args: { loan_id: '#L101', copy_ids: ['K11', 'K21', 'K21'] }, turn: 3 },
      {
        name: 'swap_copies',
        args: { loan_id: '#L101', copy_ids: ['K21'], new_copy_ids: ['K22'], card_id: 'c2' },
        turn: 3,
      },
    ]);
    expect(replies[3]).toContain('Loan #L101 now has state: swapped, renewed: yes.');
  });

  it('takes free text from the words and the records, and can put back what a write replaced', async () => {
    const { writes } = await talk([
      [
        `${ME} i moved to 17 old kiln road, same town, 40233`,
        /for member[^?]*\? => Change/,
        /=> Other values/,
        /the street.*=> 17 Old Kiln Road \[/,
        /the town.*=> Leeds \[in member/,
        /the postcode.*=> 40233/,
      ],
      ['Yes'],
      [
        'Please put my old one back.',
        /for member.*Done already \(1\).*=> Change/,
        /=> street: 4 Mill.*before it was changed/,
      ],
      ['Yes'],
    ]);
    expect(writes.map(({ args }) => Object.values(args).join('|'))).toEqual([
      'ada_1|17 Old Kiln Road|Leeds|40233',
      'ada_1|4 Mill Lane|Leeds|40100',
    ]);
  });

  it('walks references, nested objects, lists of objects, dates, numbers, flags and optional fields', async () => {
    const { writes } = await talk([
      [
        `${ME} Book a big quiet room on March 9 for two hours, for Bo Lind and Cy Park.`,
        /open request\? => Book/,
        /the day.*=> 2030-03-09/,
        /the hours.*=> 2 /,
        /the size.*=> large/,
        /the quiet.*=> yes/,
        /entry 1.*the (first name.*=> Bo|last name.*=> Lind) /,
        /want as entry 2.*=> Other values/,
        /entry 2.*the (first name.*=> Cy|last name.*=> Park) /,
      ],
      ['Yes'],
    ]);
    expect(writes.map(({ args }) => args)).toEqual([
      {
        slot: { day: '2030-03-09', hours: 2, size: 'large' },
        guests: [
          { first_name: 'Bo', last_name: 'Lind' },
          { first_name: 'Cy', last_name: 'Park' },
        ],
        quiet: true,
      },
    ]);
  });
});

describe('the words of the customer', () => {
  const idsIn = (text) =>
    textSpans({ label: 'event id', examples: [], isId: true, kind: 'event' } as any, [text], '').likely;

  it.each([
    ['Move E1 to 2027-03-05 at 18:30, with 20 chairs.', ['E1']],
    ['My id is ada, and it is about event 7.', ['ada', '7']],
    ['spring-quiz', ['spring-quiz']],
  ])('%j holds the ids %j', (text, ids) => expect(idsIn(text)).toEqual(ids));

  it('give numbers in words, and no zero unless they say so', () => {
    expect(numbersIn(['Fifteen chairs and forty-two cups for 3.'])).toEqual([3, 15, 42]);
    expect(numbersIn(['None, thanks.'])).toEqual([0]);
  });

  it('give a text of several sentences', () => {
    const { likely } = textSpans(
      { label: 'text', examples: [] } as any,
      ['Add a note: Use the front. Ask Sam.'],
      '',
    );
    expect(likely).toContain('Use the front. Ask Sam.');
  });
});

describe('a list', () => {
  it('drops what needs no replacement from both lists, and says so', async () => {
    const { replies, writes } = await talk([
      [
        `${ME} The cheapest of each, on the gold card.`,
        onFirst('Swap'),
        /=> All 3/,
        /number 1,.*=> Leave/,
        /place of.*=> Emma K22/,
        /card id.*=> c2/,
      ],
      ['Yes'],
    ]);
    expect(replies[0]).toMatch(/K11.* stays as it is/);
    expect(writes[0].args).toMatchObject({ copy_ids: ['K21', 'K21'], new_copy_ids: ['K22', 'K22'] });
  });

  it('is refused when nothing in it would change', async () => {
    const { replies, writes } = await talk([
      [`${ME} Swap if cheaper.`, onFirst('Swap'), /=> All 3/, /=> Leave/],
      ['Yes'],
    ]);
    expect([replies[0], writes]).toEqual([expect.stringMatching(/^I cannot replace Moby/), []]);
  });
});

describe('after a write that does not return its record', () => {
  const renewed = [
    [`${ME} Renew it all.`, onFirst('Renew'), /=> All 3/],
    ['Yes', /Done already.*=> None/],
  ];

  it("gives the next write's error, and does not take the earlier change for its success", async () => {
    const { replies, calls } = await talk([
      ...renewed,
      [
        'Now close it, as finished.',
        /for loan #L101.*Done already[^?]*again[^?]*=> Close/,
        /the reason.*=> finished/,
      ],
      ['Yes'],
    ]);
    expect(replies[3]).toMatch(/^I am sorry[^]*The service desk closes a renewed loan/);
    expect(calls.filter(({ turn }) => turn === 3).map(({ name }) => name)).toEqual(['close_loan']);
  });

  it('says that the record, and any other, may be out of date', async () => {
    const { replies } = await talk([
      ...renewed,
      ['What is on that loan?', /told.*=> Anything in loan #L101/],
      ['And what is on my account?', /told.*=> Anything in member/],
    ]);
    expect(replies[2]).toMatch(/^This may not show my last change:\nLoan #L101/);
    expect(replies[3]).toMatch(/^This may not show my last change:\nMember/);
  });
});

describe('the policy', () => {
  it('names the value that is at fault', async () => {
    const { replies } = await talk([
      [
        `${ME} The whale in spiral, on the gold card.`,
        onFirst('Swap'),
        /goes in.*=> Moby/,
        /place of.*=> Moby Dick K13/,
        /card id.*=> c2/,
        /=> No, a rule/,
        /at fault.*=> Moby/,
      ],
    ]);
    expect(replies[0]).toMatch(/in the way is this: .*K13 .*available: no/);
  });

  const closing = [`${ME} Close my loan of Ulysses.`, /for loan #L102[^?]*\? => Close/];
  const forbidden = [/=> No, a rule forbids/, /Which rule.*=> Only an open/];

  it.each([
    ['before asking for details', []],
    ['of a whole write', [/the reason.*=> lost/]],
  ])('names the clause behind a refusal, %s', async (_, more) => {
    const { replies, writes } = await talk([[...closing, ...forbidden, ...more], ['Yes']]);
    expect(replies[0]).toMatch(
      /^I cannot close a loan, .*state: closed.*"Only an open loan can be closed or changed"/,
    );
    expect(writes).toEqual([]);
  });

  it('lets no write through on a doubt', async () => {
    const judge = (question, rules) =>
      /policy allow it/.test(question.question) ? [0.55, 0.45] : byRules(question, rules);
    const { replies, writes } = await talk([[...closing, /the reason.*=> lost/], ['Yes']], judge);
    expect([replies[0], writes]).toEqual([expect.stringContaining('could not make sure'), []]);
  });

  it('refuses what no tool does, and hands over in the words that it gives', async () => {
    const { replies, writes } = await talk([
      [`${ME} Sell me the building.`, /these sentences[^?]*\?[^?]*not count\. => "Sell/],
      ['Get me a person.', /open request\? => A transfer/],
      ['Yes'],
    ]);
    expect(replies[0]).toMatch(/^I cannot do what you ask in "Sell me the building."/);
    expect([replies[2], writes[0].args.summary]).toEqual([
      'A LIBRARIAN WILL BE WITH YOU.',
      expect.stringContaining('Sell me'),
    ]);
  });
});

it('offers a hand-off beside an answer, whatever the customer calls the person', async () => {
  const { replies } = await talk([
    [
      `${ME} Is my loan open? And fetch a librarian.`,
      /told.*=> Anything in loan #L101/,
      /open request\? => A transfer/,
    ],
  ]);
  expect(replies[0]).toMatch(/^Loan #L101[^]*I will transfer you/);
});

describe('whatever the judge answers', () => {
  it('refuses a request that was named by its number once, and asks no more about the others', async () => {
    const judge = (question, rules) => {
      const sure = byRules(question, rules);
      const isHard = /open request for loan #L102/.test(question.question);
      return isHard ? sure.map((p) => (1 + p / 5) / (sure.length + 0.2)) : sure;
    };
    const { replies } = await talk(
      [
        [`${ME} I am done with Ulysses.`, /for loan #L102[^?]*\? => Close/, /=> No, a rule forbids/],
        ['1'],
        ['Thank you.'],
      ],
      judge,
    );
    expect(replies.map((reply) => [/I cannot close/.test(reply), /with a number/.test(reply)])).toEqual([
      [false, true],
      [true, false],
      [false, false],
    ]);
  });

  it('is driven by numbers when the judge is unsure of the request and its values', async () => {
    const judge = (question, rules) => {
      const sure = byRules(question, rules);
      const isHard = /open request for loan #L101[^?]*\?$|the reason/.test(question.question);
      return isHard ? sure.map((p) => (1 + p / 5) / (sure.length + 0.2)) : sure;
    };
    const { replies, writes } = await talk(
      [[`${ME} I am done with it.`, onFirst('Close'), /the reason.*=> lost/], ['1'], ['2'], ['Yes']],
      judge,
    );
    expect(replies[0]).toMatch(/\n1\. Loan #L101 \(.*Moby Dick.*Close a loan/);
    expect(replies[1]).toContain('Which reason?\n1. lost\n2. finished\n3. None of these');
    expect(writes).toEqual([{ name: 'close_loan', args: { loan_id: '#L101', reason: 'finished' }, turn: 3 }]);
  });

  it('writes only what it has read out and got a yes for, repeats no call, and keeps its questions short', async () => {
    const lines = ['Yes', 'No.', 'Yes', 'Hmm, 3 March, Bo Lind, 9 Elm St.', 'Yes', 'Why?'];
    const leaves = (value) =>
      typeof value === 'object'
        ? Object.values(value).flatMap(leaves)
        : typeof value === 'string' && value
          ? [value]
          : [];
    let made = 0;
    for (let seed = 0; seed < 25; seed++) {
      const random = seeded(seed);
      const turns = [[ME], ...Array.from({ length: 14 }, () => [random.pick(lines)])];
      const judge = (question, rules) => {
        const choice = random.int(0, question.options.length - 1);
        return random.next() < 0.3
          ? byRules(question, rules)
          : question.options.map((_, index) => Number(index === choice));
      };
      const { replies, calls, writes, requests } = await talk(turns, judge);
      for (const { name, args, turn } of writes) {
        expect(turns[turn][0]).toBe('Yes');
        for (const part of ['Do you confirm?', ...(name === 'call_librarian' ? [] : leaves(args))])
          expect(replies[turn - 1]).toContain(part);
      }
      expect(new Set(calls.map(({ name, args }) => JSON.stringify([name, args]))).size).toBe(calls.length);
      expect(new Set(replies).size).toBe(replies.length);
      expect(
        Math.max(...requests.flatMap(({ questions }) => questions.map(({ options }) => options.length))),
      ).toBeLessThanOrEqual(20);
      made += writes.length;
    }
    expect(made).toBeGreaterThan(10);
  });
});

it('holds no word of a bundled or tested domain', () => {
  const words =
    /\b(airline|airport|flight|reservation|cabin|passenger|retail|product|variant|refund|shipping|zip|payment|entity|observation)s?\b/i;
  const files = globSync('harnesses/elm/{general,text}/*.ts', {
    cwd: packagePath(),
    absolute: true,
    ignore: ['**/*.test.ts'],
  });
  expect(files.length).toBeGreaterThan(10);
  expect(files.flatMap((file) => words.exec(readFileSync(file, 'utf8'))?.[0] ?? [])).toEqual([]);
});
