/** Sums of money: those that an agent has seen, and those that it could have worked out from them. */
import { groupBy } from '../../../util/group.js';
import { isObject, tryParse } from '../../../util/json.js';
import { sum } from '../../stats/basics.js';
import { leavesOf } from './ids.js';

const NUMBER = '\\d{1,3}(?:,\\d{3}){1,4}(?:\\.\\d\\d?)?|\\d{1,12}(?:\\.\\d{1,4})?';
const MONEY = new RegExp(
  `(?:[$€£]|\\b(?:USD|EUR|GBP)) ?(${NUMBER})|(?<![\\d.,])(${NUMBER}) ?(?:dollars|euros|pounds|USD|EUR|GBP|€)`,
  'gi',
);
const MONEY_KEY = /price|amount|cost|fee|fare|total|balance|charge|refund|due|paid|value|rate|credit$|cents/i;
/** Passengers, nights, items, or a year's months. */
const QUANTITIES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12];
/** With more amounts than this, almost any sum can be made, so no search is worth its time. */
const MAX_SEARCHED = 250;

const toCents = (number: string | number): number =>
  Math.abs(Math.round(Number(String(number).replaceAll(',', '')) * 100));

export interface Quote {
  text: string;
  cents: number;
  /** Where it starts in the sentence. */
  at: number;
}

export function quotesIn(text: string): Quote[] {
  return [...text.matchAll(MONEY)].map((match) => ({
    text: match[0],
    cents: toCents(match[1] ?? match[2]!),
    at: match.index,
  }));
}

const numbersIn = (text: string): number[] => (text.match(new RegExp(NUMBER, 'g')) ?? []).map(toCents);

/** The totals of a list's like fields, such as the prices of an order's items. */
function totalsIn(value: unknown): number[] {
  const totals: number[] = [];
  const pending = [value];
  for (const next of pending) {
    if (!Array.isArray(next) && !isObject(next)) continue;
    const items = Object.values(next).filter((item) => typeof item === 'object');
    const amounts = items
      .flatMap((item) => leavesOf(item))
      .filter(({ path, value: leaf }) => typeof leaf === 'number' && MONEY_KEY.test(path.join()));
    for (const like of groupBy(amounts, ({ path }) => path.join()).values())
      totals.push(toCents(sum(like.map((leaf) => Number(leaf.value)))));
    for (const item of items) pending.push(item);
  }
  return totals;
}

/** All in cents. */
export class SeenAmounts {
  /** Every number, whatever it stood for. */
  private readonly numbers = new Set<number>([0]);
  private readonly money = new Set<number>();
  private readonly shares = new Set<number>();

  /** Results are many and long, and most quotes stand in one as they are, so each is parsed only at need. */
  private readonly unread: string[] = [];

  add(cents: number): void {
    this.numbers.add(cents);
    this.money.add(cents);
  }

  readText(text: string): void {
    for (const cents of numbersIn(text)) this.numbers.add(cents);
    for (const { cents } of quotesIn(text)) this.add(cents);
    for (const [, percent] of text.matchAll(/\b(\d{1,2}(?:\.\d+)?) ?(?:%|percent)/g))
      this.shares.add(Number(percent) / 100);
  }

  addResult(content: string): void {
    this.unread.push(content);
  }

  private readResult(content: string): void {
    this.readText(content);
    const parsed = tryParse(content);
    if (parsed === undefined) return numbersIn(content).forEach((cents) => this.add(cents));
    for (const { path, value } of leavesOf(parsed)) {
      if (!Number.isFinite(Number(value)) || (path.length > 0 && !MONEY_KEY.test(path.join()))) continue;
      this.add(toCents(value));
      // Some APIs count in cents.
      this.numbers.add(Number(value));
      if (/cents/i.test(path.join())) this.add(Number(value));
    }
    for (const cents of totalsIn(parsed)) this.add(cents);
  }

  /** It was seen, or is a multiple or a stated percentage of an amount that was. */
  hasMultiple(cents: number): boolean {
    const written = new RegExp(`(?<![\\w.])${String(cents / 100).replace('.', '\\.')}(?:\\.0+)?(?![\\w.])`);
    if (this.numbers.has(cents) || this.unread.some((content) => written.test(content))) return true;
    for (const content of this.unread.splice(0)) this.readResult(content);
    if (this.numbers.has(cents) || QUANTITIES.some((count) => this.money.has(cents / count))) return true;
    const shares = [...this.shares].flatMap((share) => [share, 1 - share, 1 + share]);
    return shares.some((share) => [...this.money].some((seen) => Math.abs(seen * share - cents) <= 1));
  }

  /** Whether `(a ± b) × n ± c` or `a × n ± b × m` gives it, which covers differences of fares with a fee. */
  canWorkOut(cents: number): boolean {
    if (this.hasMultiple(cents) || this.money.size > MAX_SEARCHED) return true;
    const terms = [0, ...this.money];
    const isTerm = (value: number): boolean => value === 0 || this.money.has(Math.abs(value));
    const isPair = (value: number): boolean =>
      Number.isInteger(value) && terms.some((term) => isTerm(value - term) || isTerm(value + term));
    const rests = (count: number): number[] =>
      terms.flatMap((term) => [cents - term * count, cents + term * count]);
    return QUANTITIES.some(
      (count) =>
        rests(1).some((rest) => isPair(rest / count)) ||
        isPairOfPairs(cents / count) ||
        rests(count).some((rest) => QUANTITIES.some((other) => isTerm(rest / other))),
    );

    function isPairOfPairs(value: number): boolean {
      return Number.isInteger(value) && terms.some((term) => isPair(value - term) || isPair(value + term));
    }
  }
}
