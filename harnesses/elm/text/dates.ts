/** Dates and times of day as people write them. Dates are `YYYY-MM-DD`. */
import { COUNT, countOf } from './numbers.js';
import { distinct } from './words.js';

export interface Found {
  date: string;
  /** The words that it was read from, and where they start. */
  words: string;
  at: number;
}

const DAY_MS = 86_400_000;
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const UNITS = 'first second third fourth fifth sixth seventh eighth ninth'.split(' ');
const ORDINALS = [
  ...UNITS,
  ...'tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth'.split(' '),
  'nineteenth',
  'twentieth',
  ...UNITS.map((unit) => `twenty-${unit}`),
  'thirtieth',
  'thirty-first',
];

const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|')}|sept)\\b\\.?`;
const SPELLED = ORDINALS.map((word) => word.replace('-', '[- ]')).join('|');
const DAY = `(?<day>\\d{1,2}(?:st|nd|rd|th)?|${SPELLED})\\b`;
const YEAR = '(?:,?\\s+(?<year>(?:19|20)\\d\\d)\\b)?';
/** Tried in this order; each takes its words away from the later ones. */
const FORMS = [
  '\\b(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)(?!\\d)',
  '\\b(?<month>\\d\\d?)[-/.](?<day>\\d\\d?)[-/.](?<year>\\d{4})\\b',
  '\\b(?<month>\\d\\d?)/(?<day>\\d\\d?)(?:/(?<year>\\d\\d))?\\b',
  `\\b${MONTH}\\s*(?:the\\s+)?${DAY}(?:\\s*(?:-|–|to|and|or|through|until)\\s*(?<last>\\d\\d?)(?:st|nd|rd|th)?\\b(?!\\s*(?:[ap]m|:|[a-z]+s\\b)))?${YEAR}`,
  `\\b${DAY}\\s+(?:of\\s+)?${MONTH}${YEAR}`,
  `\\b(?<day>\\d{1,2}(?:st|nd|rd|th)|(?<=the )(?:${SPELLED})(?=[.,;!?]|$| instead))\\b`,
].map((form) => new RegExp(form, 'gi'));

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

/** `May 20`. */
export function shortDate(date: string): string {
  return `${MONTHS[Number(date.slice(5, 7)) - 1]} ${Number(date.slice(8, 10))}`;
}

export function weekday(date: string): string {
  return WEEKDAYS[new Date(date).getUTCDay()]!;
}

function calendarDate(year: number, month: number, day: number): string[] {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day
    ? [date.toISOString().slice(0, 10)]
    : [];
}

function readings(parts: Record<string, string | undefined>, today: string): string[] {
  const [thisYear, thisMonth] = today.split('-').map(Number) as [number, number];
  const named = MONTHS.findIndex(
    (name) => name.slice(0, 3).toLowerCase() === parts.month?.slice(0, 3).toLowerCase(),
  );
  const month = named >= 0 ? named + 1 : Number(parts.month ?? thisMonth);
  const day = parseInt(parts.day!) || ORDINALS.indexOf(parts.day!.toLowerCase().replace(' ', '-')) + 1;
  let year = Number(parts.year ?? thisYear);
  if (year < 100) year += year > thisYear % 100 ? 1900 : 2000;
  const days = Number(parts.last) > day ? [day, Number(parts.last)] : [day];
  const dates = days.flatMap((each) => calendarDate(year, month, each));
  // 25/12 can only be day first.
  return dates.length === 0 && named < 0 ? calendarDate(year, day, month) : dates;
}

function relativeDates(text: string, today: string): Found[] {
  const pattern = new RegExp(
    `\\b(?:(day after )?(tomorrow)|(today|tonight)|in (${COUNT}) (day|week)s?|(${WEEKDAYS.join('|')}))\\b`,
    'gi',
  );
  return [...text.matchAll(pattern)].flatMap((match) => {
    const [words, after, tomorrow, now, count, unit, name] = match;
    const week = Array.from({ length: 14 }, (_, index) => index + 1);
    const offsets = name
      ? week.filter((days) => weekday(addDays(today, days)).toLowerCase() === name.toLowerCase())
      : [now ? 0 : tomorrow ? (after ? 2 : 1) : countOf(count!) * (/week/i.test(unit!) ? 7 : 1)];
    return offsets.map((days) => ({ date: addDays(today, days), words, at: match.index }));
  });
}

/** Every date in a text, in order. A weekday gives its next two dates. */
export function datesIn(text: string, today: string): Found[] {
  const found: Found[] = [];
  let rest = text;
  for (const form of FORMS) {
    for (const match of rest.matchAll(form)) {
      const dates = readings(match.groups!, today);
      found.push(...dates.map((date) => ({ date, words: match[0].trim(), at: match.index })));
    }
    rest = rest.replace(form, (words) => '#'.repeat(words.length));
  }
  return [...found.sort((a, b) => a.at - b.at), ...relativeDates(rest, today)];
}

/** The sizes in days of moves such as "two days later". "Move it back" goes either way, so there is no sign. */
export function shiftsIn(text: string): number[] {
  const counted = [
    ...text.matchAll(new RegExp(`\\b(${COUNT})(?: of| more| extra| full)?[ -](day|night|week)s?\\b`, 'gi')),
  ];
  return distinct([
    ...(/\b(next|following|previous) (day|morning|evening)|\b(day|night) (after|before|later|earlier)/i.test(
      text,
    )
      ? [1]
      : []),
    ...(/\b(next|following) week\b/i.test(text) ? [7] : []),
    ...counted.map(([, count, unit]) => countOf(count!) * (/week/i.test(unit!) ? 7 : 1)),
  ]).filter((days) => days > 0);
}

const PARTS_OF_DAY: Record<string, [number, number]> = {
  morning: [0, 12],
  afternoon: [12, 18],
  evening: [17, 24],
};

/** The hours that a text asks for, in minutes after midnight. Of several limits on one side, the last counts. */
export function hoursIn(text: string): { from: number; to: number } | null {
  const part =
    PARTS_OF_DAY[/(?<!good |this )\b(morning|afternoon|evening)\b/i.exec(text)?.[1]?.toLowerCase() ?? ''];
  const window = { from: (part?.[0] ?? 0) * 60, to: (part?.[1] ?? 24) * 60 };
  const limits = text.matchAll(
    /(?<not>(?:\bnot?\b|n['’]t\b|\bnothing\b)[^.,;!?\d]{0,30}?)?\b(?<side>after|later than|before|earlier than|by)\s+(?:noon|(?<hour>\d\d?)(?::(?<minute>\d\d)|(?=\s*[ap]\.?m))\s*(?<half>[ap](?=\.?m))?)/gi,
  );
  for (const { groups } of limits) {
    const { not, side, hour = '12', minute = '0', half } = groups!;
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    window[/after|later/i.test(side!) === !not ? 'from' : 'to'] = hours * 60 + Number(minute);
  }
  return window.from > 0 || window.to < 24 * 60 ? window : null;
}
