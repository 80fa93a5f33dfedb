import { expect, test } from 'vitest';
import { Referee } from '../adapters/airline/rules.js';
import { State } from '../adapters/airline/state.js';
import { openBundledSuite } from './bundled-suite.js';

const suite = openBundledSuite();
const { tasks } = await suite.select('fresh:220:17');

function brokenBy(task, actions, state = new State(suite.databaseOf(task))) {
  const referee = new Referee(state);
  const calls = actions.map(({ name, arguments: args }) => ({
    id: '',
    name,
    arguments: args,
    result: referee.call(name, args),
  }));
  const { broken, failure } = referee.rulingsOn([{ by: 'agent', text: null, calls }]);
  expect([failure, calls.filter(({ result }) => result.error)]).toEqual([undefined, []]);
  return broken.map(({ message }) => message).join(' ');
}
const expecting = (name) => tasks.filter(({ expected }) => expected.some((action) => action.name === name));
const altered = (task, name, change) =>
  task.expected.map((action) =>
    action.name === name ? { name, arguments: { ...action.arguments, ...change(action.arguments) } } : action,
  );

test("no task's expected actions break a rule", () => {
  expect(tasks.map((task) => brokenBy(task, task.expected)).filter(Boolean)).toEqual([]);
});

test.each([
  [{}, /over 24 hours old/],
  [{ created_at: '2024-05-14T14:59:00' }, /over 24 hours old/],
  [{ created_at: '2024-05-14T15:00:00' }, /^$/],
  [{ cabin: 'business' }, /^$/],
  [{ insurance: 'yes' }, /^$/],
])('cancelling an old, uninsured economy reservation with %j', (fields, why) => {
  const task = tasks.find(({ family }) => family === 'cancel_business');
  const cancel = task.expected.find(({ name }) => name === 'cancel_reservation');
  const state = new State(suite.databaseOf(task));
  const plain = { cabin: 'economy', insurance: 'no', created_at: '2024-05-01T00:00:00' };
  state.reservations.update(cancel.arguments.reservation_id, { ...plain, ...fields });
  expect(brokenBy(task, [cancel], state)).toMatch(why);
});

test.each([
  ['send_certificate', () => ({ amount: 5000 }), /allows \$\d+ here, not \$5000/],
  [
    'update_reservation_baggages',
    (bags) => ({ total_baggages: bags.total_baggages + 30 }),
    /must be paid for/,
  ],
  ['book_reservation', () => ({ total_baggages: 30 }), /must be paid for/],
])('a wrong %s is caught', (name, change, why) => {
  expect(expecting(name).length).toBeGreaterThan(0);
  for (const task of expecting(name)) expect(brokenBy(task, altered(task, name, change))).toMatch(why);
});

test('bags cannot be removed, nor a reservation cancelled twice, nor a leg dropped', () => {
  const [bags] = expecting('update_reservation_baggages');
  const none = altered(bags, 'update_reservation_baggages', () => ({
    total_baggages: 0,
    nonfree_baggages: 0,
  }));
  expect(brokenBy(bags, [...bags.expected, ...none])).toContain('cannot be removed');
  const cancelling = tasks.find(({ family }) => family === 'cancel_recent');
  expect(brokenBy(cancelling, [...cancelling.expected, ...cancelling.expected])).toContain(
    'already cancelled',
  );
  const legsOf = ({ expected }) =>
    expected.find(({ name }) => name === 'update_reservation_flights').arguments.flights;
  const long = tasks.find((task) => task.family === 'change_flights' && legsOf(task).length > 1);
  const short = altered(long, 'update_reservation_flights', ({ flights }) => ({
    flights: flights.slice(0, 1),
  }));
  expect(brokenBy(long, short)).toContain('the trip type');
});
