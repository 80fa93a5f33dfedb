/** What the customer can be told: a record, a list of records, the figures of what was done, or a rule. */
import { PAGE_SIZE } from '../loop/choice.js';
import type { LookupAnswer } from '../loop/pack.js';
import { distinct, sum } from '../text/words.js';
import type { GeneralContext } from './context.js';
import {
  briefOf,
  capitalised,
  clipped,
  collectionsOf,
  detailsOf,
  inline,
  partsOf,
  sumsOf,
  sumsText,
} from './describe.js';
import { isRecord } from './json.js';
import { labelOf } from './keys.js';
import { failureText } from './lookups.js';
import { clauseFor } from './policy.js';
import { titleOf, type Entry } from './records.js';
import { scopeOf } from './requests.js';
import { totalOf } from './wording.js';

const MAX_ANSWER_CHARS = 4000;
const MAX_FAILURES = 3;
const MAX_CHANGES = 5;
/** A record of at most this many characters is told whole. */
const SHORT_ENOUGH = 200;

const answer = (text: string, words: string): LookupAnswer => ({
  text,
  needs: [],
  compose: () => clipped(words, MAX_ANSWER_CHARS),
});

/** No read is made twice, so the customer is told when one may be out of date. */
const withAge = (words: string, entries: readonly Entry[]): string =>
  entries.some(({ stale }) => stale) ? `This may not show my last change:\n${words}` : words;

/** Has the judge cut a record down to the field or the member that was asked about. */
async function partOf({ judge }: GeneralContext, entry: Entry): Promise<string> {
  const whole = detailsOf(entry);
  const fields = Object.entries(isRecord(entry.data) ? entry.data : {}).filter(
    ([, value]) => value !== null && value !== entry.self?.id,
  );
  const members = entry.things.filter((thing) => thing.data && thing.name && thing !== entry.self);
  const parts = [
    ...fields.map(
      ([key, value]) =>
        [`Its ${labelOf(key)}: ${clipped(inline(value), 80)}`, detailsOf(entry, { [key]: value })] as const,
    ),
    ...members.map(
      (thing) => [`Only ${briefOf(thing)}`, `In ${titleOf(entry)}: ${briefOf(thing)}.`] as const,
    ),
  ];
  if (whole.length <= SHORT_ENOUGH || parts.length < 2) return whole;
  const chosen = await judge.find({
    topic: 'answer',
    question: `Which is the smallest part of ${titleOf(entry)} that answers all that the customer has asked about it?`,
    options: [['The whole record', whole] as const, ...parts]
      .slice(0, PAGE_SIZE)
      .map(([text, say]) => ({ text, say, value: say })),
    none: 'None of these',
    harmless: true,
  });
  return chosen?.value ?? whole;
}

function recordAnswer(entry: Entry): LookupAnswer {
  const { self, data } = entry;
  const keys =
    self && isRecord(data)
      ? Object.keys(data)
          .filter((key) => data[key] !== null)
          .map(labelOf)
      : [];
  const figures = collectionsOf(data).length > 0 ? ', with counts, ranges and sums' : '';
  const name = self ? `${self.kind} ${briefOf(self)}` : titleOf(entry);
  return answer(
    `Anything in ${name}${keys.length > 0 ? `: its ${clipped(keys.join(', '), 160)}` : ''}${figures}`,
    withAge(detailsOf(entry), [entry]),
  );
}

export function answers(c: GeneralContext): LookupAnswer[] {
  const { records, done } = c;
  const selves = records.all.flatMap(({ self }) => self ?? []);
  const overviews = distinct(selves.map(({ kind }) => kind)).flatMap((kind) => {
    const members = selves.filter((self) => self.kind === kind);
    const lines = members.map((self) => `- ${briefOf(self)}`);
    const figures = members.map((self) => ({ ...self.data, ...sumsOf(partsOf(self)?.members ?? []) }));
    const sums = sumsOf(figures);
    const spreads = Object.keys(sums).map((key) => {
      const values = figures.map((each) => each[key] as number);
      return [key, sum([Math.max(...values), -Math.min(...values)])] as const;
    });
    const words = [
      `I have ${lines.length} ${kind} records here:`,
      ...lines,
      capitalised(
        [
          ...sumsText(sums, 'over all of these'),
          ...sumsText(Object.fromEntries(spreads), 'difference (highest less lowest)'),
        ].join('; '),
      ),
    ].join('\n');
    return lines.length > 1
      ? answer(
          `A list of all ${lines.length} ${kind} records, a line each, with their sums and differences`,
          withAge(
            words.trim(),
            members.map(({ entry }) => entry),
          ),
        )
      : [];
  });
  const changes = [
    'These are the changes that I have made:',
    ...done.map(({ action }) => `- ${action}`),
    totalOf(done),
  ];
  const noRule = `I have no information on that. ${scopeOf(c)}`;
  const rule: LookupAnswer = {
    ...answer('What the policy says on a point, such as what is possible or what happens next', noRule),
    async narrow() {
      const clause = await clauseFor(
        c,
        "Which rule best answers the customer's open question about the policy?",
      );
      return clause ? `The policy says: ${clause}.` : noRule;
    },
  };
  return [
    ...records.all.map((entry) => ({
      ...recordAnswer(entry),
      narrow: async () => clipped(withAge(await partOf(c, entry), [entry]), MAX_ANSWER_CHARS),
    })),
    ...done.slice(-MAX_CHANGES).flatMap(({ tool, subject, figures }) => {
      const words = `For "${tool.action}"${subject ? ` on ${subject.kind} ${subject.id}` : ''}, ${figures.join('; ')}.`;
      return figures.length > 0 ? answer(words, words) : [];
    }),
    ...overviews,
    ...(done.length > 0
      ? [
          answer(
            'The changes made so far, with the amounts of each and their total',
            changes.join('\n').trim(),
          ),
        ]
      : []),
    ...records.failures
      .slice(-MAX_FAILURES)
      .map(failureText)
      .map((text) => answer(text, text)),
    rule,
  ];
}
