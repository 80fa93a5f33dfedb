import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tau2TaskSchema, toTask } from '../tau2/data/task.js';
import { databaseSchema } from './database.js';
import { openAirline, passesIdle } from './environment.js';
import { toolDefinitions } from './tools.js';

const ada = { first_name: 'Ada', last_name: 'Okafor', dob: '1980-02-03' };
const cabins = (value) => ({ basic_economy: value, economy: value, business: value });
const db = databaseSchema.parse({
  flights: {
    HAT500: {
      flight_number: 'HAT500',
      origin: 'DEN',
      destination: 'BOS',
      scheduled_departure_time_est: '08:00:00',
      scheduled_arrival_time_est: '12:00:00',
      dates: { '2024-05-20': { status: 'available', available_seats: cabins(1), prices: cabins(100) } },
    },
  },
  users: {
    ada: {
      user_id: 'ada',
      name: ada,
      address: {},
      email: 'ada@example.com',
      dob: ada.dob,
      payment_methods: {
        card: { source: 'credit_card', id: 'card', brand: 'visa', last_four: '1234' },
        gift: { source: 'gift_card', id: 'gift', amount: 40 },
      },
      saved_passengers: [],
      membership: 'regular',
      reservations: [],
    },
  },
  reservations: {},
});
const payments = [
  { payment_id: 'gift', amount: 40 },
  { payment_id: 'card', amount: 60 },
];
const booking = {
  user_id: 'ada',
  origin: 'DEN',
  destination: 'BOS',
  flight_type: 'one_way',
  cabin: 'economy',
  flights: [{ flight_number: 'HAT500', date: '2024-05-20' }],
  passengers: [ada],
  payment_methods: payments,
  total_baggages: 0,
  nonfree_baggages: 0,
  insurance: 'no',
};
const book = { name: 'book_reservation', arguments: booking };

const taskOf = (criteria, initial_state = null) =>
  toTask(
    tau2TaskSchema.parse({
      id: 1,
      user_scenario: { instructions: 'Book.' },
      initial_state,
      evaluation_criteria: criteria,
    }),
  );
const said = (text) => [{ by: 'agent' as const, text, calls: [] }];

describe('the tools', () => {
  it('change one episode, and neither another nor the database', async () => {
    const before = structuredClone(db);
    const task = taskOf({ actions: [book] });
    const [one, other] = [openAirline(db, task), openAirline(db, task)];
    expect(await one.call(book.name, booking, 'agent')).toMatchObject({ error: false });
    expect((await one.call(book.name, booking, 'agent')).content).toBe(
      'Error: Not enough seats on flight HAT500',
    );
    expect(await other.call(book.name, booking, 'agent')).toMatchObject({ error: false });
    expect(db).toEqual(before);
  });

  it.each(['__proto__', 'constructor', 'toString'])('treat %s as an unknown name', async (name) => {
    const { call } = openAirline(db, taskOf(null));
    const results = await Promise.all([
      call(name, {}, 'agent'),
      call('get_user_details', { user_id: name }, 'agent'),
      call('cancel_reservation', { reservation_id: name }, 'agent'),
      call('get_flight_status', { flight_number: 'HAT500', date: name }, 'agent'),
      call(book.name, { ...booking, payment_methods: [{ payment_id: name, amount: 100 }] }, 'agent'),
    ]);
    for (const result of results)
      expect(result).toEqual({ error: true, content: expect.stringContaining('not found') });
  });

  it('answer any arguments with a result, and change nothing when they fail', async () => {
    const tools = toolDefinitions().map((tool) => tool.function);
    expect(tools).toHaveLength(14);
    const sound = { ...booking, reservation_id: 'HATHAT', payment_id: 'card', amount: 5, date: '2024-05-20' };
    const task = taskOf({ actions: [book] });
    const property = fc.asyncProperty(
      fc.constantFrom(...tools),
      fc.nat(),
      fc.jsonValue(),
      async (tool, at, junk) => {
        const keys = Object.keys(tool.parameters!.properties as object);
        const args = Object.fromEntries(
          keys.map((key, index) => [key, index === at % keys.length ? junk : sound[key]]),
        );
        const environment = openAirline(db, task);
        await environment.call(book.name, booking, 'agent');
        const { error } = await environment.call(tool.name, args, 'agent');
        if (error) expect((await environment.grade([], null)).reward).toBe(1);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('the reward', () => {
  it('needs the end state and the required information', async () => {
    const environment = openAirline(db, taskOf({ actions: [book], communicate_info: ['1250'] }));
    expect((await environment.grade(said('$1,250'), null)).reward).toBe(0);
    await environment.call(book.name, booking, 'agent');
    expect((await environment.grade(said('$1,250'), null)).reward).toBe(1);
    expect((await environment.grade(said('Done.'), null)).checks).toEqual([
      { name: 'DB', ok: true, detail: null },
      { name: 'COMMUNICATE', ok: false, detail: 'never said: 1250' },
    ]);
  });

  it('fails a list in another order, and says that this is all', async () => {
    const environment = openAirline(db, taskOf({ actions: [book] }));
    await environment.call(book.name, { ...booking, payment_methods: payments.toReversed() }, 'agent');
    expect(await environment.grade([], null)).toMatchObject({
      reward: 0,
      orderOnly: true,
      stateDiff: [{ path: 'reservations.HATHAT.payment_history', expected: payments }],
    });
  });

  it('keeps the difference small when cancelling has doubled a history many times', async () => {
    const environment = openAirline(db, taskOf({ actions: [book] }));
    await environment.call(book.name, booking, 'agent');
    for (let n = 0; n < 11; n++)
      await environment.call('cancel_reservation', { reservation_id: 'HATHAT' }, 'agent');
    const grade = await environment.grade([], null);
    expect(grade).toMatchObject({ reward: 0, orderOnly: false });
    expect(JSON.stringify(grade).length).toBeLessThan(3000);
  });

  it('is unknown, not 1, when a check that counts cannot be made', async () => {
    const task = taskOf({ nl_assertions: ['The agent is polite.'], reward_basis: ['DB', 'NL_ASSERTION'] });
    const grade = await openAirline(db, task).grade([], null);
    expect([grade.reward, grade.checks[1].ok, passesIdle(db, task)]).toEqual([null, null, null]);
  });

  it('leaves out a check that reward_basis does not name', () => {
    expect(passesIdle(db, taskOf({ actions: [book], reward_basis: ['COMMUNICATE'] }))).toBe(true);
    expect(passesIdle(db, taskOf({ actions: [book], reward_basis: ['ACTION'] }))).toBe(false);
  });
});

it("starts from a task's own records and conversation", async () => {
  const task = taskOf(
    { actions: [] },
    {
      initialization_data: { agent_data: { users: { ada: { membership: 'gold' } } } },
      message_history: [
        { role: 'user', content: 'Book it.' },
        { role: 'assistant', tool_calls: [book] },
        { role: 'tool', content: 'as recorded' },
      ],
    },
  );
  const environment = openAirline(db, task);
  const { content } = await environment.call('get_user_details', { user_id: 'ada' }, 'agent');
  expect(JSON.parse(content)).toMatchObject({ membership: 'gold', reservations: ['HATHAT'] });
  expect(environment.history?.map(({ by }) => by)).toEqual(['user', 'agent']);
  expect(db.users.ada.membership).toBe('regular');
});
