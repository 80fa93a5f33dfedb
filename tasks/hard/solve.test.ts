import { describe, expect, it } from 'vitest';
import { RejectedDraw } from '../generator/resolve.js';
import { bestPacking, bestWithin } from './optimum.js';
import { writesFor } from './solve.js';

const ada = { first_name: 'Ada', last_name: 'Okafor', dob: '1980-02-03' };
const bo = { first_name: 'Bo', last_name: 'Novak', dob: '1975-06-07' };
const open = {
  status: 'available',
  available_seats: { basic_economy: 9, economy: 9, business: 2 },
  prices: { basic_economy: 50, economy: 100, business: 300 },
};
const flight = (flight_number, leaves, lands) => ({
  flight_number,
  origin: 'DEN',
  destination: 'BOS',
  scheduled_departure_time_est: leaves,
  scheduled_arrival_time_est: lands,
  dates: { '2024-05-10': { status: 'landed' }, '2024-05-20': open, '2024-05-21': open },
});
const card = { source: 'credit_card', brand: 'visa', lastFour: '1234' };
const sweep = (change, where = [], unless?) => ({ kind: 'sweep', change, where, unless });
const upgrade = { kind: 'cabin', cabin: 'business' };

/** Each write as its trip, its kind and its price. */
function solved(trips, rounds, terms = {}) {
  const reservation = ([id, { number = 'HAT500', date = '2024-05-20', price = 100, ...rest }]) => ({
    reservation_id: id,
    user_id: 'ada',
    origin: 'DEN',
    destination: 'BOS',
    flight_type: 'one_way',
    cabin: 'economy',
    flights: [{ flight_number: number, origin: 'DEN', destination: 'BOS', date, price }],
    passengers: [ada],
    payment_history: [{ payment_id: 'visa', amount: price }],
    created_at: '2024-05-02T09:30:00',
    total_baggages: 0,
    nonfree_baggages: 0,
    insurance: 'no',
    ...rest,
  });
  const payment_methods = { visa: { source: 'credit_card', id: 'visa', brand: 'visa', last_four: '1234' } };
  const db = {
    flights: {
      HAT500: flight('HAT500', '08:00:00', '10:00:00'),
      HAT600: flight('HAT600', '09:00:00', '12:00:00'),
    },
    users: {
      ada: { user_id: 'ada', membership: 'regular', payment_methods, reservations: Object.keys(trips) },
    },
    reservations: Object.fromEntries(Object.entries(trips).map((entry) => [entry[0], reservation(entry)])),
  };
  const writes = writesFor(db, { name: 'Ada Okafor', userId: 'ada', card, rounds, ...terms });
  return writes.map(({ trip, wish, due }) => `${trip.reservation_id} ${wish.kind} ${due}`);
}

describe('a sweep', () => {
  it('leaves out what is flown, excepted, spared or short of seats', () => {
    const trips = {
      A: {},
      FLOWN: { date: '2024-05-10' },
      INSURED: { insurance: 'yes' },
      SPARED: { passengers: [bo] },
      CROWD: { passengers: [ada, ada, ada] },
    };
    const rounds = [[sweep(upgrade, [], { kind: 'insured', is: true })]];
    expect(solved(trips, rounds, { spared: { kind: 'carries', name: 'Bo Novak' } })).toEqual(['A cabin 200']);
  });

  it('takes "before" and "more than" strictly', () => {
    const picked = (condition) => solved({ A: {}, B: { number: 'HAT600' } }, [[sweep(upgrade, [condition])]]);
    expect(picked({ kind: 'leaves_before', hour: 9 })).toEqual(['A cabin 200']);
    expect(picked({ kind: 'longer_than', hours: 2 })).toEqual(['B cabin 200']);
    expect(picked({ kind: 'paid_over', dollars: 100 })).toEqual([]);
  });

  it('cancels only what the policy allows for the reason given', () => {
    const trips = { A: {}, INSURED: { insurance: 'yes' }, NEW: { created_at: '2024-05-14T15:02:00' } };
    const cancelled = (reason) => solved(trips, [[sweep({ kind: 'cancel', reason, because: '' })]]);
    expect(cancelled('plans')).toEqual(['NEW cancel -100']);
    expect(cancelled('health')).toEqual(['INSURED cancel -100', 'NEW cancel -100']);
  });
});

describe('a plan', () => {
  it('upgrades before the bags that this makes free', () => {
    expect(solved({ A: {} }, [[sweep({ kind: 'bags', each: 2 }), sweep(upgrade)]])).toEqual([
      'A cabin 200',
      'A bags 0',
    ]);
  });

  it('rejects the draw when two charges to one trip could come in either order', () => {
    const round = [sweep({ kind: 'bags', each: 2 }), sweep({ kind: 'postpone', prefer: 'earliest' })];
    expect(() => solved({ A: { price: 80 } }, [round])).toThrow(RejectedDraw);
  });

  it('spends a budget where it buys most, and gives the other trips the fallback', () => {
    const budget = { dollars: 400, most: 'seats', fallback: { kind: 'bags', each: 2 } };
    const trips = { CHEAP: { price: 200 }, PAIR: { passengers: [ada, bo] } };
    expect(solved(trips, [[sweep({ ...upgrade, budget })]])).toEqual(['PAIR cabin 400', 'CHEAP bags 50']);
  });

  it('packs charges onto gift cards as tightly as they go', () => {
    expect(bestPacking([60, 45, 50, 28], [100, 30])).toEqual([null, 0, 0, 1]);
  });

  it('rejects the draw when two choices are equally good', () => {
    expect(() => bestPacking([40, 40], [50])).toThrow(RejectedDraw);
    expect(() =>
      bestWithin(
        [
          { cost: 5, worth: 1 },
          { cost: 5, worth: 1 },
        ],
        6,
      ),
    ).toThrow(RejectedDraw);
  });
});
