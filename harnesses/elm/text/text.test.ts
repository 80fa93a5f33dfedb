import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { datesIn, hoursIn, shiftsIn } from './dates.js';
import { namePartsIn, namesIn } from './names.js';
import { amountsIn, countsOf, expressionsIn } from './numbers.js';
import { dollars, listed } from './words.js';

const TODAY = '2024-05-15';

describe('dates', () => {
  it.each([
    ['on May 20', ['2024-05-20']],
    ['may 20th, please', ['2024-05-20']],
    ['the 20th of May', ['2024-05-20']],
    ['20 May 2024', ['2024-05-20']],
    ['May twenty-first', ['2024-05-21']],
    ['out 5/20, back 05/27/2024', ['2024-05-20', '2024-05-27']],
    ['20/5', ['2024-05-20']],
    ['May 20-25', ['2024-05-20', '2024-05-25']],
    ['May 20 and 2 bags', ['2024-05-20']],
    ['May 20 and 2 checked bags', ['2024-05-20']],
    ['May 20, returning on the 24th', ['2024-05-20', '2024-05-24']],
    ['born 1990-04-05', ['1990-04-05']],
    ['born Sept. 3, 1985', ['1985-09-03']],
    ['DOB 4/5/90', ['1990-04-05']],
    ['tomorrow or the day after tomorrow', ['2024-05-16', '2024-05-17']],
    ['in two weeks', ['2024-05-29']],
    ['next Friday', ['2024-05-17', '2024-05-24']],
    ['February 30', []],
    ['the first passenger may go, user ann_lee_2024', []],
  ])('reads %j', (text, dates) => {
    expect(datesIn(text, TODAY).map(({ date }) => date)).toEqual(dates);
  });

  it.each([
    ['the day after my original flight', [1]],
    ['push it back by two days', [2]],
    ['a week later', [7]],
    ['a couple of days earlier', [2]],
    ['the same day', []],
  ])('reads the move in %j', (text, days) => expect(shiftsIn(text)).toEqual(days));

  it.each([
    ['after 8am and before 9 p.m.', [8, 21]],
    ['I do not want to fly before 11am', [11, 24]],
    ['no later than 14:30', [0, 14.5]],
    ['in the afternoon', [12, 18]],
    ['before noon', [0, 12]],
    ['Good morning! Move it by 2 days', null],
  ])('reads the hours in %j', (text, hours) => {
    expect(hoursIn(text)).toEqual(hours && { from: hours[0] * 60, to: hours[1] * 60 });
  });
});

describe('numbers', () => {
  it.each([
    ['add 3 checked bags', 3],
    ['one more checked bag', 1],
    ['a couple of suitcases', 2],
    ['no bags', 0],
    ['bring the bags up to four', 4],
  ])('counts %j', (text, count) => expect(countsOf(text, 'bag|suitcase')).toContain(count));

  it('does not count money or other things as bags', () => {
    expect(countsOf('2 passengers', 'bag')).toEqual([]);
    expect(countsOf('$50 per bag', 'bag')).toEqual([]);
  });

  it('finds a sum to work out, and not a date or a range', () => {
    expect(expressionsIn('What is 3 x $1,245 plus (30 - 5)?')).toEqual(['3 * 1245 + (30 - 5)']);
    expect(expressionsIn('2024-05-20, 5/20, May 20-25 or 08:00 - 09:00')).toEqual([]);
  });

  it('reads and writes sums of money', () => {
    expect(amountsIn('$1,250.50, 40 dollars and card 7447')).toEqual([1250.5, 40]);
    expect([0, 12.5, 1628, -1234567].map(dollars)).toEqual(['$0', '$12.50', '$1,628', '-$1,234,567']);
    expect(listed(['a', 'b', 'c'])).toBe('a, b and c');
  });
});

describe('names', () => {
  const names = (text, known?) => namesIn(text, known).map(({ first, last }) => `${first} ${last}`);

  it.each([
    ['Please change Mei Lee to Mei Garcia.', ['Mei Lee', 'Mei Garcia']],
    ["Add José O'Brien and Anne-Marie McDonald", ["José O'Brien", 'Anne-Marie McDonald']],
    ["it is Ann Lee's ticket", ['Ann Lee']],
    ['kevin smith, born 2001-04-12', ['Kevin Smith']],
    ['First name: Bo, last name: Chen', ['Bo Chen']],
    ['My Visa card, in May', []],
  ])('finds those in %j', (text, expected) => expect(names(text)).toEqual(expected));

  it('finds a lower-case name beside a known one, and a surname alone', () => {
    expect(names('change it to mei garcia', ['Mei'])).toEqual(['Mei Garcia']);
    expect(namePartsIn('Her last name should be Garcia.')).toEqual(['Garcia']);
  });
});

it('reads any text without throwing, and gives only real dates', () => {
  const piece = fc.oneof(
    fc.constantFrom('May', '31', '/', '-', '0000', 'th', ' ', 'in', 'days', '$'),
    fc.string(),
  );
  const property = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
    const text = pieces.join('');
    [hoursIn, shiftsIn, amountsIn, namePartsIn, namesIn].forEach((read) => read(text));
    return datesIn(text, TODAY).every(({ date }) => new Date(date).toISOString().startsWith(date));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
