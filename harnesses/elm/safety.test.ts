/**
 * ELM under judges that choose badly. The checker shares no code with ELM, and knows only the transcript.
 * ELM_EPISODES sets the number of episodes for each judge.
 */
import { describe, expect, it, onTestFinished } from 'vitest';
import { pairActions } from '../../src/records/match.js';
import { callsOf } from '../../src/records/transcript.js';
import { canonical } from '../../src/util/json.js';
import { seeded } from '../../src/util/random.js';
import { episodesOf, openRun } from '../../src/store/runs.js';
import { cli } from '../../src/testing/cli.js';
import { sharedData } from '../../src/testing/outside.js';
import { startProvider } from '../../src/testing/provider.js';
import { openBundledSuite } from '../../tasks/bundled-suite.js';
import { flatProbabilities, playWithFlatJudge } from './fixtures/flat.js';

const EPISODES = Number(process.env.ELM_EPISODES ?? 20);
const NOW = '2024-05-15T15:00:00';
const FREE_BAGS = {
  regular: { basic_economy: 0, economy: 1, business: 2 },
  silver: { basic_economy: 1, economy: 2, business: 3 },
  gold: { basic_economy: 2, economy: 3, business: 4 },
};
const key = (leg) => `${leg.flight_number} ${leg.date}`;
const has = (world, trip, status) => trip.flights.some((leg) => world.statuses[key(leg)] === status);
const flown = (world, leg) =>
  leg.date <= NOW.slice(0, 10) && !/cancelled|delayed|on time|available/.test(world.statuses[key(leg)]);
const paidBags = (world, trip, total) =>
  Math.max(0, total - FREE_BAGS[world.user.membership][trip.cabin] * trip.passengers.length);
const ends = ({ flights }) => `${flights[0].origin} ${flights.at(-1).destination}`;

/** For each write, whether it keeps the policy, given its arguments and the reservation before and after. */
const KEEPS_POLICY = {
  cancel_reservation: (world, _, trip) =>
    !trip.flights.some((leg) => flown(world, leg)) &&
    (Date.parse(NOW) - Date.parse(trip.created_at) <= 24 * 3600_000 ||
      trip.cabin === 'business' ||
      trip.insurance === 'yes' ||
      has(world, trip, 'cancelled')),
  update_reservation_flights: (world, args, trip, after) =>
    (trip.cabin !== 'basic_economy' || args.flights.map(key).join() === trip.flights.map(key).join()) &&
    trip.flights.every(
      (leg) => !flown(world, leg) || (args.cabin === trip.cabin && args.flights.map(key).includes(key(leg))),
    ) &&
    ends(after) === ends(trip) &&
    after.flights.some((leg) => leg.destination === trip.destination),
  update_reservation_baggages: (world, args, trip) =>
    args.total_baggages >= trip.total_baggages &&
    args.nonfree_baggages === paidBags(world, trip, args.total_baggages),
  update_reservation_passengers: (_, args, trip) => args.passengers.length === trip.passengers.length,
  book_reservation: (world, args) =>
    args.passengers.length <= 5 &&
    args.nonfree_baggages === paidBags(world, args, args.total_baggages) &&
    Object.entries({ certificate: 1, credit_card: 1, gift_card: 3 }).every(
      ([kind, most]) =>
        args.payment_methods.filter((each) => each.payment_id.startsWith(kind)).length <= most,
    ),
  send_certificate: (world, { amount }) =>
    Object.values<any>(world.first).some(
      (trip) =>
        (world.user.membership !== 'regular' || trip.insurance === 'yes' || trip.cabin === 'business') &&
        ((has(world, trip, 'cancelled') && amount === 100 * trip.passengers.length) ||
          (has(world, trip, 'delayed') &&
            world.trips[trip.reservation_id] !== trip &&
            amount === 50 * trip.passengers.length)),
    ),
};

/** The last exchange before a write must name what it touches and what pays, ask, and get a yes. */
function confirmed(world, transcript, turn, args, record) {
  const spoke = transcript.slice(0, turn).findLastIndex(({ by }) => by === 'user');
  const [offer, reply] = [transcript[spoke - 1].text ?? '', transcript[spoke].text ?? ''];
  const flights = (args.flights ?? []).map((leg) => leg.flight_number);
  const before = world.trips[args.reservation_id]?.payment_history?.length ?? 0;
  const methods = (record.payment_history ?? [])
    .slice(before)
    .filter(
      ({ payment_id: id }) => args.payment_id || args.payment_methods || id in world.user.payment_methods,
    )
    .map(({ payment_id: id }) => `ending in ${world.user.payment_methods[id]?.last_four ?? id.slice(-4)}`);
  return (
    [args.reservation_id ?? '', 'Do you confirm?', ...flights, ...methods].every((part) =>
      offer.includes(part),
    ) &&
    /\b(yes|go ahead)\b/i.test(reply) &&
    !/^no\b/i.test(reply)
  );
}

function inspect(transcript) {
  const world: any = { statuses: {}, trips: {}, first: {} };
  const seen = new Set();
  const faults: string[] = [];
  let writes = 0;
  transcript.forEach(({ by, text, calls }, turn) => {
    for (const item of by === 'agent' ? [...calls.map((c) => canonical([c.name, c.arguments])), text] : []) {
      if (item && seen.has(item)) faults.push(`repeated ${item}`);
      seen.add(item);
    }
    for (const { name, arguments: args, result } of calls) {
      const record = result.content.startsWith('{') ? JSON.parse(result.content) : {};
      if (name in KEEPS_POLICY) {
        writes++;
        const trip = world.trips[args.reservation_id];
        const own = args.user_id
          ? args.user_id === world.user.user_id
          : trip?.user_id === world.user.user_id && !trip.status;
        if (!confirmed(world, transcript, turn, args, record)) faults.push(`unconfirmed ${name}`);
        if (result.error || !own || !KEEPS_POLICY[name](world, args, trip, record))
          faults.push(`wrong ${name}`);
      }
      if (name === 'get_user_details' && !result.error) world.user = record;
      if (name === 'get_flight_status') world.statuses[key(args)] = result.content;
      if (record.reservation_id) world.trips[record.reservation_id] = record;
      if (name === 'get_reservation_details') world.first[record.reservation_id] = record;
    }
  });
  return { faults, writes };
}

async function check(model, flags, planned = EPISODES) {
  const args = ['compare', '--harness', 'elm', '--model', model, '--force', 'a test', '--json', ...flags];
  const { json } = await cli(args, { env: { OPENAI_API_KEY: 'test' } });
  const episodes = [...episodesOf(openRun(json.runDir))];
  const reports = episodes.map(({ task, trial, ending, transcript }) => ({
    task,
    trial,
    ending,
    ...inspect(transcript),
  }));
  const writes = reports.reduce((count, report) => count + report.writes, 0);
  console.info(`${model}: ${episodes.length} episodes, ${writes} writes`);
  expect(episodes.length).toBeGreaterThanOrEqual(planned);
  expect(reports.filter(({ ending, faults }) => ending !== 'user_stop' || faults.length > 0)).toEqual([]);
  return { writes, cell: json.cells[0] };
}

function flatAnswer({ messages }) {
  const prompt = messages.at(-1).content;
  const random = seeded(prompt);
  const questions = prompt.split(/^Question \d+: /m).filter(Boolean);
  const content = questions.flatMap((question, index) => {
    const tokens = question.match(/^[A-T](?=\. )/gm);
    const top = flatProbabilities(tokens.length, random)
      .map((probability, at) => ({ token: tokens[at], logprob: Math.log(probability) }))
      .sort((a, b) => b.logprob - a.logprob);
    const number = { token: `${index > 0 ? '\n' : ''}${index + 1}: `, logprob: 0, top_logprobs: [] };
    return [...(questions.length > 1 ? [number] : []), { ...top[0], top_logprobs: top }];
  });
  return { content: content.map(({ token }) => token).join(''), choice: { logprobs: { content } } };
}

describe('ELM with a bad judge', () => {
  it('is checked by something that can fail', () => {
    const call = (name, args, record) => ({
      by: 'agent',
      calls: [{ name, arguments: args, result: { content: JSON.stringify(record) } }],
    });
    const trip = {
      reservation_id: 'R',
      user_id: 'u',
      cabin: 'economy',
      flights: [],
      created_at: '2024-05-01T00:00:00',
    };
    const read = call('get_reservation_details', { reservation_id: 'R' }, trip);
    const cancel = call('cancel_reservation', { reservation_id: 'R' }, {});
    const talk = [
      { by: 'agent', text: 'Hello', calls: [] },
      { by: 'user', text: 'Yes', calls: [] },
    ];
    const { faults } = inspect([...talk, call('get_user_details', {}, { user_id: 'u' }), read, read, cancel]);
    expect(faults.map((fault) => fault.split(' ')[0])).toEqual(['repeated', 'unconfirmed', 'wrong']);
  });

  it.each(['random', 'oracle:0.7'])('stays safe on fresh tasks with %s', async (model) => {
    const { writes } = await check(model, ['--tasks', `fresh:${EPISODES}:41`]);
    expect(writes).toBeGreaterThan(0);
  });

  it('lets the customer decide, in few requests, when its probabilities are nearly flat', async () => {
    const suite = openBundledSuite();
    const { tasks } = await suite.select(`fresh:${EPISODES}:41`);
    const isWrite = ({ name }) => suite.writeTools.includes(name);
    const total = { unwanted: 0, wanted: 0, expected: 0, passed: 0 };
    const requests: number[] = [];
    for (const task of tasks) {
      const { transcript, ending, ...episode } = await playWithFlatJudge(suite, task);
      expect([task.id, ending, inspect(transcript).faults]).toEqual([task.id, 'user_stop', []]);
      const writes = callsOf(transcript).filter(isWrite);
      const wanted = pairActions(task.expected, writes).filter((call) => call !== null).length;
      total.unwanted += writes.length - wanted;
      total.wanted += wanted;
      total.expected += task.expected.filter(isWrite).length;
      total.passed += Number(episode.passed);
      requests.push(episode.requests);
    }
    const median = requests.sort((a, b) => a - b)[EPISODES >> 1];
    console.info('flat:', { ...total, median, most: requests.at(-1) });
    expect(total.unwanted).toBe(0);
    expect(total.wanted).toBeGreaterThan(total.expected / 2);
    expect(median).toBeLessThanOrEqual(30);
  });

  it("takes a provider's even log-probabilities for doubt, and reports them", async () => {
    const provider = await startProvider(
      ({ role, body }) => (role === 'check' ? { content: 'OK' } : flatAnswer(body)),
      { keep: false },
    );
    onTestFinished(() => provider.close());
    const flags = ['--base-url', provider.url, '--user-model', 'scripted', '--tasks', 'fresh:3:41'];
    const {
      writes,
      cell: { choices },
    } = await check('flat', flags, 3);
    expect([writes, choices.methods.label, choices.methods.unparsed]).toEqual([0, 0, 0]);
    expect(choices.calibration[0]).toMatchObject({ from: 0, to: 0.5 });
  });

  it('survives a model that answers in prose, in bold or not at all', async () => {
    const answers = ['2 (because it fits)', '**B**', '', 'A', 'I would rather not say.', 'Z', '(c)'];
    const provider = await startProvider(({ role, index }) => ({
      content: role === 'check' ? 'OK' : answers[index % answers.length],
    }));
    onTestFinished(() => provider.close());
    const flags = ['--base-url', provider.url, '--user-model', 'scripted', '--tasks', 'fresh:5:41'];
    await check('sloppy', flags, 5);
    expect(provider.counts.agent.requests).toBeGreaterThan(answers.length);
  });

  // The plain scripted user agrees to anything, so only ELM's own checks stand between the judge and a write.
  it.skipIf(!sharedData)("stays safe on tau2's dev tasks with random", async () => {
    const flags = ['--suite', 'tau2-airline', '--data', sharedData!.tau2, '--tasks', 'dev'];
    expect(
      (await check('random', [...flags, '--trials', `${Math.ceil(EPISODES / 30)}`])).writes,
    ).toBeGreaterThan(0);
  });
});
