/** A model's review in words. Every line says whose opinion it is. */
import type { Evidence, Reading } from '../../records/reading.js';
import type { Review } from '../../records/review.js';
import { dollars, whole } from '../../util/format.js';
import { groupBy } from '../../util/group.js';
import { clip, counted } from '../../util/text.js';
import { totalOf } from '../../analysis/tally.js';
import { type Document, type Item, listBlock } from '../document.js';

type Entry = Review['episodes'][number];

const TITLES = {
  policy: 'Where the agent broke the policy',
  assertion: 'Assertions not met',
  user: 'Where the simulated user went wrong',
};

export interface ReviewRemark {
  kind: keyof typeof TITLES;
  turn: number;
  text: string;
}

export function remarksOfReview({ policy, user, assertions }: Reading): ReviewRemark[] {
  const complaint = (
    kind: ReviewRemark['kind'],
    { turn, quote, reason }: Evidence,
    lead = '',
  ): ReviewRemark => ({
    kind,
    turn,
    text: `${lead}${reason} "${quote}"`.trim(),
  });
  return [
    ...policy.map((evidence) => complaint('policy', evidence)),
    ...assertions.flatMap(({ text, met, evidence }) =>
      met === false && evidence
        ? complaint('assertion', evidence, `Not met: ${text.replace(/\.?$/, '.')} `)
        : [],
    ),
    ...user.map((evidence) => complaint('user', evidence)),
  ];
}

function rowOf(entries: readonly Entry[]): string[] {
  const read = entries.flatMap(({ reading, passed }) => (reading ? { ...reading, passed } : []));
  const verdicts = read.flatMap(({ assertions }) => assertions.map(({ met }) => met));
  const count = (test: (one: (typeof read)[number]) => boolean | number): string =>
    whole(read.length === 0 ? null : totalOf(read, test));
  return [
    entries[0]!.label,
    `${read.length}/${entries.length}`,
    count(({ policy }) => policy.length > 0),
    count(({ policy, passed }) => passed && policy.length > 0),
    count(({ user }) => user.length > 0),
    `${totalOf(verdicts, (met) => met === true)}/${verdicts.length}`,
    whole(totalOf(verdicts, (met) => met === null)),
    count(({ dropped }) => dropped),
  ];
}

const HEAD = [
  'harness',
  'episodes\nread',
  'policy\nbroken',
  'of those,\npassed',
  'user went\nwrong',
  'assertions\nmet',
  'assertions\nundecided',
  'claims\ndropped',
];

const placeOf = ({ label, task, trial }: Entry): string =>
  `${label}, task ${clip(task, 200)}${trial > 0 ? `, trial ${trial}` : ''}`;

function unreadItems({ episodes, stopped }: Review): Item[] {
  const unread = episodes.filter(({ reading }) => reading === null);
  return [...groupBy(unread, ({ failure }) => failure ?? stopped ?? 'Not started')].map(([why, alike]) => ({
    subject: `${placeOf(alike[0]!)}${alike.length > 1 ? ` and ${alike.length - 1} more` : ''}`,
    text: why,
  }));
}

export function reviewDocument(review: Review): Document {
  const { runId, labelledBy, usage, reused, episodes } = review;
  const remarks = episodes.flatMap((entry) =>
    (entry.reading ? remarksOfReview(entry.reading) : []).map((complaint) => ({ ...complaint, entry })),
  );
  const lists = Object.entries(TITLES).flatMap(([kind, title]) =>
    listBlock(
      `${title}, says ${labelledBy}`,
      remarks
        .filter((complaint) => complaint.kind === kind)
        .map(({ entry, turn, text }) => ({ subject: `${placeOf(entry)}, turn ${turn}`, text })),
    ),
  );
  const cost = usage.costUsd === null ? 'an unknown amount' : dollars(usage.costUsd);
  const saved = reused > 0 ? ` An earlier review had read ${counted(reused, 'episode')}.` : '';
  return {
    title: `Review of run ${runId}`,
    blocks: [
      {
        lines: [`These labels are a model's (${labelledBy}). They can be wrong, and they change no reward.`],
      },
      {
        grid: {
          head: HEAD,
          rows: [...groupBy(episodes, ({ cell }) => cell).values()].map(rowOf),
          textColumns: 1,
        },
      },
      {
        lines: [
          "A claim is dropped when its quote is not in the transcript, or is the other party's.",
          `The review made ${counted(usage.requests ?? 0, 'request')} and cost ${cost}.${saved}`,
        ],
      },
      ...lists,
      ...listBlock('Not read (run the same command again to read only these)', unreadItems(review)),
    ],
  };
}
