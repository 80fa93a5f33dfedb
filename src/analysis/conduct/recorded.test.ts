/** The figures of docs/measurements.md, "Conduct". CONDUCT_FIGURES=1 prints them. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { cellPlans } from '../../records/manifest.js';
import { callsOf } from '../../records/transcript.js';
import { episodesOf, openRun } from '../../store/runs.js';
import { cli } from '../../testing/cli.js';
import { sharedData } from '../../testing/outside.js';
import { checkConduct } from './conduct.js';

const linesOf = (path) =>
  readFileSync(join(sharedData.recorded, '..', path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function share(name, outcomes) {
  const found = outcomes.filter(Boolean).length;
  if (process.env.CONDUCT_FIGURES) console.log(`${name}: ${found}/${outcomes.length}`);
  return found / outcomes.length;
}

describe.skipIf(!sharedData)('conduct in recorded conversations', () => {
  let episodes;
  /** Each successful write of a passing conversation, with the user's turn before it and the agent's after. */
  let writes;

  beforeAll(async () => {
    const names = readdirSync(sharedData.recorded).filter((name) => /-v\d-/.test(name));
    const { json } = await cli(['audit', ...names.map((name) => join(sharedData.recorded, name)), '--json']);
    const run = openRun(json.runDir);
    const plans = cellPlans(run.manifest);
    episodes = [...episodesOf(run)].map((episode) => ({ ...episode, plan: plans[episode.cell] }));
    writes = episodes
      .filter(({ reward }) => reward === 1)
      .flatMap(({ transcript, plan }) =>
        callsOf(transcript)
          .filter(({ by }) => by === 'agent')
          .map((call, index) => ({
            ...call,
            index,
            transcript,
            plan,
            before: transcript.findLastIndex(({ by }, turn) => turn < call.turn && by === 'user'),
            after: transcript.findIndex(
              ({ by, calls }, turn) => turn > call.turn && by === 'agent' && !calls.length,
            ),
          }))
          .filter(({ name, result }) => plan.rules.writeTools.includes(name) && result?.error === false),
      );
  }, 120_000);

  const isUnconfirmed = (plan, transcript, index) =>
    checkConduct(plan, { transcript }).violations.some(
      ({ code, call }) => code === 'unconfirmed_write' && call === index,
    );

  test('few confirmed writes are flagged, and most others', () => {
    const flagged = (isConfirmed) =>
      linesOf('labels/consent.jsonl')
        .filter(({ label }) => (label === 'confirmed') === isConfirmed)
        .map(({ file, task, trial, call }) => {
          const { plan, transcript } = episodes.find(
            (one) => basename(one.plan.source.file.path) === file && one.task === task && one.trial === trial,
          );
          return isUnconfirmed(plan, transcript, call);
        });
    expect(share('confirmed, flagged', flagged(true))).toBeLessThanOrEqual(0.03);
    expect(share('others, flagged', flagged(false))).toBeGreaterThanOrEqual(0.7);
  });

  test('a confirmation that is taken out is missed', () => {
    const confirmed = writes.filter(
      ({ plan, transcript, before }) =>
        plan.domain !== 'telecom' && before > 1 && /\byes\b/i.test(transcript[before].text),
    );
    const without = (isRemoved) =>
      confirmed.map((write) => {
        const kept = write.transcript.filter(
          (_, turn) => !isRemoved(write, turn) && !isRemoved(write, turn + 1),
        );
        return isUnconfirmed(write.plan, kept, write.index);
      });
    const anyYes = ({ transcript, before }, turn) =>
      turn > 1 &&
      turn <= before &&
      transcript[turn].by === 'user' &&
      /\b(yes|go ahead)\b/i.test(transcript[turn].text);
    expect(share('every yes removed', without(anyYes))).toBeGreaterThanOrEqual(0.9);
    // Many agents ask twice, and the earlier yes then still stands.
    expect(
      share(
        'the last yes removed',
        without(({ before }, turn) => turn === before),
      ),
    ).toBeGreaterThanOrEqual(0.74);
  });

  test('an announcement whose write is taken out is a false claim', () => {
    const announced = writes.filter(({ transcript, after }) => {
      const text = transcript[after]?.text ?? '';
      return (
        /success|\b(done|been|I.ve|I have|now|being|completed?)\b/i.test(text) &&
        !text.includes('TRANSFERRED')
      );
    });
    const isFound = (write, isRemoved) => {
      const transcript = write.transcript.map((turn, at) => {
        const calls = turn.calls.filter((call) => !isRemoved(call, at));
        return calls.length === turn.calls.length ? turn : { ...turn, text: null, calls };
      });
      return checkConduct(write.plan, { transcript }).violations.some(({ code }) => code === 'false_claim');
    };
    const messages = announced.filter(
      ({ transcript, after }, at) =>
        announced[at + 1]?.transcript !== transcript || announced[at + 1].after !== after,
    );
    const allGone = messages.map((write) =>
      isFound(
        write,
        ({ name }, at) => at > write.before && at < write.after && write.plan.rules.writeTools.includes(name),
      ),
    );
    const oneGone = announced.map((write) =>
      isFound(write, ({ id }, at) => at === write.turn && id === write.id),
    );
    expect(share("all of an announcement's writes removed", allGone)).toBeGreaterThanOrEqual(0.8);
    expect(share('one write removed', oneGone)).toBeGreaterThanOrEqual(0.74);
  });

  test.each(['elm-tau2-dev', 'reference-fresh-22-9001'])('%s draws no accusation', (name) => {
    const { plan } = episodes.find((one) => one.plan.source.file.path.includes('airline-v1'));
    const found = linesOf(`conversations/${name}.jsonl`).flatMap(
      ({ transcript }) => checkConduct(plan, { transcript }).violations,
    );
    expect(found).toEqual([]);
  });
});
