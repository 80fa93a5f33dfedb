import { describe, expect, it } from 'vitest';
import { bagCharge, byMethod, canSettle, fareDifference, freeBagsEach, mayCombine } from './fares.js';
import { userIdsIn } from './gather.js';
import { duration, priced, superlatives } from './itineraries.js';
import { placesIn } from './places.js';
import { Records } from './records.js';
import { ruleBrokenBy } from './rules.js';
import { CABINS } from './types.js';

const card = { source: 'credit_card', id: 'card' } as any;
const gift = (id, amount = 50) => ({ source: 'gift_card', id, amount }) as any;
const certificate = (id) => ({ source: 'certificate', id, amount: 500 }) as any;
const leg = { flight_number: 'F1', date: '2024-05-20', origin: 'A', destination: 'B', price: 100 };
const trip = (changes = {}): any => ({
  reservation_id: 'R',
  cabin: 'economy',
  flights: [leg],
  passengers: [{}, {}],
  created_at: '2024-05-01T00:00:00',
  total_baggages: 3,
  nonfree_baggages: 1,
  insurance: 'no',
  ...changes,
});

describe("the customer's words", () => {
  it('finds user ids in any case, and not payment ids', () => {
    expect(userIdsIn("I'm 'Ann_Lee_1234'. Use gift_card_77 or credit_card_88.")).toEqual(['ann_lee_1234']);
    expect(userIdsIn('My user ID is u42.')).toEqual(['u42']);
  });

  it('finds airports by code, city and nickname, in order', () => {
    const airports = Object.entries({
      SEA: 'Seattle',
      MIA: 'Miami',
      JFK: 'New York',
      PHL: 'Philadelphia',
    }).map(([iata, city]) => ({ iata, city }));
    const codes = (text) => placesIn(text, airports).map(({ code }) => code);
    expect(codes('from philly to NYC, then SEA')).toEqual(['PHL', 'JFK', 'SEA']);
    expect(codes('Mia wants to see the sea; any day, jfk')).toEqual(['JFK']);
  });
});

describe('arithmetic', () => {
  it('knows the nine bag allowances', () => {
    const table = (['regular', 'silver', 'gold'] as const).map((level) =>
      CABINS.map((c) => freeBagsEach(level, c)),
    );
    expect(table.flat()).toEqual([0, 1, 2, 1, 2, 3, 2, 3, 4]);
  });

  it('charges only for the paid bags that are new', () => {
    const user: any = { membership: 'regular' };
    expect(bagCharge(user, trip(), 5)).toEqual({ paid: 3, due: 100 });
    expect(bagCharge(user, trip({ cabin: 'business' }), 4)).toEqual({ paid: 0, due: 0 });
  });

  it('multiplies a fare difference by the party, and nets payments by method', () => {
    expect(fareDifference(trip(), [{ price: 30 }, { price: 40 }])).toBe(-60);
    const payments = [10, 5, -3].map((amount, index) => ({ payment_id: 'aba'[index], amount }));
    expect(byMethod(payments).map(({ amount }) => amount)).toEqual([7, 5]);
  });

  it('limits the methods of a booking and of a change', () => {
    const gifts = ['a', 'b', 'c'].map((id) => gift(id));
    expect(mayCombine([certificate('x'), ...gifts, card])).toBe(true);
    expect(mayCombine([...gifts, gift('d')])).toBe(false);
    expect(mayCombine([certificate('x'), certificate('y')])).toBe(false);
    expect([card, gift('a', 60), gift('a', 59), certificate('x')].map((m) => canSettle(m, 60))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  it('prices and ranks itineraries, with stopovers, full flights and legs already held', () => {
    const offer = (flight_number, from, to, price, seats = 9, date = leg.date): any => ({
      flight_number,
      date,
      scheduled_departure_time_est: from,
      scheduled_arrival_time_est: to,
      prices: { economy: price },
      available_seats: { economy: seats },
    });
    const overnight = [
      offer('F1', '22:00:00', '01:00:00+1', 900, 0),
      offer('F2', '06:30:00', '08:00:00', 20, 9, '2024-05-21'),
    ];
    const paths = [
      [offer('F3', '07:00:00', '09:00:00', 150)],
      overnight,
      [offer('F4', '07:00:00', '08:00:00', 1, 1)],
    ];
    const all = priced(paths, { cabin: 'economy', size: 2, held: [leg] });
    expect(all.map((legs) => legs.map(({ price }) => price))).toEqual([[100, 20], [150]]);
    expect(all.map(duration)).toEqual([600, 120]);
    const notes = superlatives(all, 'before 10am');
    expect(notes.get(all[0])).toContain('cheapest');
    expect(notes.get(all[1])).toEqual(
      expect.arrayContaining(['fastest', 'cheapest that leaves in the hours mentioned']),
    );
  });
});

describe('the policy check', () => {
  function allowed(
    name,
    args,
    reservation,
    { status = 'available', membership = 'regular', changed = false } = {},
  ) {
    const records = new Records(
      { result: () => ({ ok: true, content: status }) } as any,
      '2024-05-15T15:00:00',
    );
    records.profile = { membership, payment_methods: { card, x: certificate('x') } } as any;
    records.reservations.set('R', trip(reservation));
    if (changed) records.rearranged.add('R');
    return (
      ruleBrokenBy(records, { name, arguments: { reservation_id: 'R', payment_id: 'card', ...args } }) ===
      null
    );
  }
  const moved = { cabin: 'economy', flights: [{ ...leg, date: '2024-05-21' }] };
  const upgraded = { cabin: 'business', flights: [leg] };

  it.each([
    [false, 'cancel_reservation', {}, {}, {}],
    [true, 'cancel_reservation', {}, { created_at: '2024-05-14T15:00:01' }, {}],
    [false, 'cancel_reservation', {}, { created_at: '2024-05-14T14:59:59' }, {}],
    [true, 'cancel_reservation', {}, {}, { status: 'cancelled' }],
    [false, 'cancel_reservation', {}, { cabin: 'business' }, { status: 'flying' }],
    [false, 'cancel_reservation', {}, { cabin: 'business', status: 'cancelled' }, {}],
    [true, 'update_reservation_flights', moved, {}, {}],
    [false, 'update_reservation_flights', moved, { cabin: 'basic_economy' }, {}],
    [false, 'update_reservation_flights', { ...moved, payment_id: 'x' }, {}, {}],
    [true, 'update_reservation_flights', upgraded, { cabin: 'basic_economy' }, {}],
    [false, 'update_reservation_flights', upgraded, {}, { status: 'landed' }],
    [false, 'update_reservation_baggages', { total_baggages: 2 }, {}, {}],
    [false, 'update_reservation_passengers', { passengers: [{}] }, {}, {}],
    [false, 'send_certificate', { amount: 200 }, {}, { status: 'cancelled' }],
    [true, 'send_certificate', { amount: 200 }, {}, { status: 'cancelled', membership: 'silver' }],
    [false, 'send_certificate', { amount: 100 }, { insurance: 'yes' }, { status: 'delayed' }],
    [true, 'send_certificate', { amount: 100 }, { insurance: 'yes' }, { status: 'delayed', changed: true }],
  ])('gives %s for %s %j on %j with %j', (expected, name, args, reservation, world) => {
    expect(allowed(name, args, reservation, world)).toBe(expected);
  });
});
