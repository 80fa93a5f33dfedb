import { describe, expect, it } from 'vitest';
import type { Episode } from '../records/episode.js';
import type { Manifest } from '../records/manifest.js';
import type { Turn } from '../records/transcript.js';
import {
  action,
  calls,
  cell,
  episode,
  hears,
  making,
  says,
  spent,
  summaryOf,
  summaryOfPasses,
  talk,
  task,
} from './fixtures/records.js';

const cancel = calls('cancel', { id: 'A' });
const codesOf = ({ findings }: ReturnType<typeof summaryOf>) => [
  ...new Set(findings.map(({ code }) => code)),
];
/** The findings on a sound episode with these changes. */
const found = (changes: Partial<Episode>, plan: Partial<Manifest> = {}) =>
  codesOf(summaryOf(plan, [episode({ transcript: talk(cancel), ...changes })]));
const after = (...turns: Turn[]) => found({ transcript: talk(cancel, ...turns) });
const spoken = (letters: string) => [...letters].flatMap((letter) => [says(letter), hears('Well?')]);
const copies = (count: number, turn: Turn) => Array.from({ length: count }, () => turn);

describe('findings of one episode', () => {
  it('has none for a sound one', () => expect(found({})).toEqual([]));

  it.each([['AAA'], ['ABAB'], ['xABCABCy'], ['ABCDABCD']])('sees the cycle %s', (letters) => {
    expect(after(...spoken(letters))).toEqual(['message_cycle']);
  });

  it.each([['AA'], ['ABA'], ['ABCDEABCDE'], ['ABAC']])('sees no cycle in %s', (letters) => {
    expect(after(...spoken(letters))).toEqual([]);
  });

  it('sees no cycle where calls come between the messages', () => {
    expect(after(...[1, 2, 3, 4].flatMap((id) => [calls('look', { id }), ...spoken('A')]))).toEqual([]);
  });

  it('tells a storm from a retry, and from copies that the task expects', () => {
    expect(after(...copies(3, calls('look')))).toEqual([]);
    expect(after(...copies(4, calls('look')))).toEqual(['repeat_storm']);
    const tasks = [task('0', [action('cancel', { id: 'A' }), ...[1, 2, 3, 4].map(() => action('look'))])];
    expect(found({ transcript: talk(cancel, ...copies(4, calls('look'))) }, { tasks })).toEqual([]);
  });

  it('sees a hand-off storm whatever its summaries say', () => {
    expect(after(...[1, 2].map((summary) => calls('transfer', { summary })))).toEqual([]);
    expect(after(...[1, 2, 3].map((summary) => calls('transfer', { summary })))).toEqual(['handoff_storm']);
  });

  it('blames the user only for hanging up on a yes', () => {
    const hangsUp = (answer: string, question = 'Shall I cancel A?') =>
      found({ reward: 0, transcript: talk(says(question), hears(answer)) }).includes('early_hangup');
    expect(hangsUp('Yes, please. ###STOP###')).toBe(true);
    expect(hangsUp("No, don't go ahead. ###STOP###")).toBe(false);
    expect(hangsUp('Yes, that is all. ###STOP###', 'Is that all?')).toBe(false);
  });

  const grade = { reward: null, checks: [], stateDiff: null, orderOnly: false };
  const decision = { turn: 2, question: '?', options: [{ text: 'a' }], probabilities: [1], choice: 0 };
  it.each<[string, Partial<Episode>]>([
    ['passed_with_missed_actions', { transcript: talk(says('Done.')) }],
    ['unexpected_write', { transcript: talk(cancel, calls('book')) }],
    ['order_only', { reward: 0, grade: { ...grade, orderOnly: true } }],
    ['not_checked', { reward: null, grade: { ...grade, checks: [{ name: 'NL', ok: null, detail: null }] } }],
    ['replay_diverged', { divergence: 'request 2 differs' }],
    ['unparsed_choice', { decisions: [{ ...decision, method: 'unparsed' }] }],
    ['no_model_requests', { spend: spent(0, 0) }],
    ['unanswered_requests', { spend: { ...spent(1, 0), user: { ...spent(1, 0).agent, unanswered: 1 } } }],
    ['model_changed', { served: ['a', 'b'].map((model) => ({ model, systemFingerprint: null })) }],
    ['model_changed', { served: ['a', 'b'].map((systemFingerprint) => ({ model: 'm', systemFingerprint })) }],
    ['lost_episodes', { ending: 'memory_limit', reward: null }],
    ['incomplete', { ending: 'user_error', reward: null }],
  ])('names %s', (code, changes) => {
    expect(found(changes).filter((other) => other !== 'no_better_than_noop')).toEqual([code]);
  });

  it('does not report what noop does by design', () => {
    const idle = { transcript: talk(...spoken('AAAA')), spend: spent(0, 0) };
    expect(found(idle, { cells: [cell('noop')] })).toEqual([]);
  });
});

describe('findings of a cell or a run', () => {
  it('gives the totals first, then each task once', () => {
    const episodes = [0, 1].map((trial) =>
      episode({ trial, transcript: talk(cancel, ...copies(4 + trial, calls('look'))) }),
    );
    expect(summaryOf({ trials: 2 }, episodes).findings).toMatchObject([
      { harness: 'mine', task: null, message: expect.stringContaining('in 2 episodes: 7 of all 11 calls') },
      { harness: 'mine', task: '0', message: expect.stringMatching(/5 times in all.*2 trials/) },
    ]);
  });

  it('says when a loop is no better than noop', () => {
    const cells = [cell('mine'), cell('noop')];
    expect(
      codesOf(
        summaryOfPasses(
          [
            [1, 0],
            [0, 1],
          ],
          { cells },
        ),
      ),
    ).toEqual(['no_better_than_noop']);
    expect(
      codesOf(
        summaryOfPasses(
          [
            [1, 1],
            [0, 1],
          ],
          { cells },
        ),
      ),
    ).toEqual([]);
  });

  it('judges by actions where doing nothing passes everything, and warns of such a control set', () => {
    const plan = { tasks: [task('0', [action('look')], { passesIdle: true })] };
    expect(found({ transcript: talk(calls('look')) }, plan)).toEqual(['control_set_without_write']);
    expect(found({ transcript: talk() }, plan)).toContain('no_better_than_noop');
  });

  it("sees a dialogue over three times the reference's", () => {
    const reference = episode({ cell: 1, transcript: making([action('cancel', { id: 'A' })]) });
    const beside = (letters: string) =>
      codesOf(
        summaryOf({ cells: [cell('mine'), cell('reference')] }, [
          episode({ transcript: talk(cancel, ...spoken(letters)) }),
          reference,
        ]),
      );
    expect(beside('ABCDE')).toEqual([]);
    expect(beside('ABCDEF')).toEqual(['long_dialogue']);
  });

  it('names uncommitted code', () => {
    expect(found({}, { git: { commit: 'abcdef012', dirty: true } })).toEqual(['uncommitted_code']);
    expect(found({}, { git: { commit: 'abcdef012', dirty: false } })).toEqual([]);
  });
});
