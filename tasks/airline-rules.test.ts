import { expect, test } from 'vitest';
import { Referee } from '../adapters/airline/rules.js';
import { State } from '../adapters/airline/state.js';
import { openBundledSuite } from './bundled-suite.js';

const suite = openBundledSuite();
const { tasks } = await suite.select('fresh:220:17');

function brokenBy(task, actions) {
  const referee = new Referee(new State(suite.databaseOf(task)));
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

test('a cancellation that a task refuses is caught, unless only the reason given rules it out', () => {
  const outcomes = tasks
    .filter(
      ({ family, source: { twoloop } }) =>
        family === 'refuse_cancel' &&
        twoloop.goal.requests.length === 1 &&
        twoloop.goal.requests[0].wish.trip.id,
    )
    .map((task) => {
      const { requests } = task.source.twoloop.goal;
      const reservation_id = requests.findLast(({ wish }) => wish.kind === 'cancel').wish.trip.id;
      const isInsured = suite.databaseOf(task).reservations[reservation_id].insurance === 'yes';
      return [
        isInsured,
        brokenBy(task, [{ name: 'cancel_reservation', arguments: { reservation_id } }]) === '',
      ];
    });
  expect(outcomes.some(([isInsured]) => !isInsured)).toBe(true);
  for (const [isInsured, isAllowed] of outcomes) expect(isAllowed).toBe(isInsured);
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
