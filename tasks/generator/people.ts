/** Customers and their ids. An id is a function of the task's position, so no two tasks of a seed share one. */
import type { Customer, Passenger, PaymentMethod } from '../../adapters/airline/database.js';
import type { Random } from '../../src/util/random.js';

const words = (text: string): string[] => text.trim().split(/\s+/);

const FIRST_NAMES = words(`
  Ada Amara Anders Beatriz Bruno Callum Carmen Dalia Dmitri Edith Elias Esme Farid Freya Gideon Greta Hana
  Hugo Idris Imani Ingrid Jonas Keiko Kofi Leila Lorenzo Magnus Marisol Nadia Nikhil Odile Oskar Paloma
  Priya Quentin Rafael Rosalind Sanjay Selma Tariq Thea Tobias Ulla Vikram Wanda Xavier Yara Zoltan`);
const LAST_NAMES = words(`
  Abara Achterberg Baptiste Bergstrom Calloway Castellano Dimitrov Eriksen Fairweather Fontaine Galloway
  Haddad Halvorsen Ibarra Iwasaki Jankowski Kapoor Kowalczyk Lindqvist Mbeki Moreau Nakamura Novak Okafor
  Oyelaran Pellegrini Quintero Rahimi Rasmussen Sandoval Szabo Tanaka Thackeray Underhill Valdivia Varga
  Whitlock Yilmaz Zamora Zielinski`);
const STREETS = words('Alder Birchwood Canal Foundry Harbor Juniper Larkspur Orchard Quarry Tanner');
const TOWNS = [
  ['Boise', 'ID', '837'],
  ['Dayton', 'OH', '454'],
  ['Eugene', 'OR', '974'],
  ['Madison', 'WI', '537'],
  ['Raleigh', 'NC', '276'],
  ['Tucson', 'AZ', '857'],
] as const;

const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZ';
const DIGITS = '23456789';
const CODE_PLACES = [LETTERS + DIGITS, LETTERS, LETTERS + DIGITS, DIGITS, LETTERS + DIGITS, LETTERS];
/** Shares no factor with 9000, so multiplying by it permutes the four-digit numbers. */
const STRIDE = 5531;

/**
 * Distinct for distinct serial numbers, and never shaped like a flight number or a word. Each step shifts
 * one place by a hash of the others, which can be undone, and which hides the order of creation.
 */
export function reservationCode(serial: number, salt: number): string {
  let rest = serial;
  const places = CODE_PLACES.map(({ length }) => {
    const value = rest % length;
    rest = Math.floor(rest / length);
    return value;
  });
  const stir = (hash: number, value: number): number => Math.imul(hash ^ (hash >>> 15) ^ value, 0x2c1b3c6d);
  for (let step = 0; step < 2 * places.length; step++) {
    const at = step % places.length;
    const shift = places.with(at, step).reduce(stir, salt) >>> 16;
    places[at] = (places[at]! + shift) % CODE_PLACES[at]!.length;
  }
  return places.map((value, at) => CODE_PLACES[at]![value]).join('');
}

/** People with distinct first names, some of one family. */
export function makePeople(count: number, random: Random): Passenger[] {
  const family = random.pick(LAST_NAMES);
  const two = (high: number): string => String(random.int(1, high)).padStart(2, '0');
  return random
    .shuffle(FIRST_NAMES)
    .slice(0, count)
    .map((first_name, index) => ({
      first_name,
      last_name: index === 0 || random.int(0, 1) === 0 ? family : random.pick(LAST_NAMES),
      dob: `${random.int(1948, 2004)}-${two(12)}-${two(28)}`,
    }));
}

export function otherLastName(person: Passenger, random: Random): string {
  return random.pick(LAST_NAMES.filter((name) => name !== person.last_name));
}

function makeWallet(random: Random): PaymentMethod[] {
  const id = (source: string): string => `${source}_${random.int(4_000_000, 9_999_999)}`;
  const some = <T>(low: number, high: number, make: (index: number) => T): T[] =>
    Array.from({ length: random.int(low, high) }, (_, index) => make(index));
  const digits = random.int(3000, 6000);
  return random.shuffle<PaymentMethod>([
    ...some(1, 3, (index): PaymentMethod => {
      const brand = random.pick(['visa', 'mastercard']);
      return {
        source: 'credit_card',
        id: id('credit_card'),
        brand,
        last_four: String(digits + index * 1237),
      };
    }),
    ...some(0, 2, (): PaymentMethod => ({
      source: 'gift_card',
      id: id('gift_card'),
      amount: random.int(35, 480),
    })),
    ...some(0, 2, (): PaymentMethod => {
      return { source: 'certificate', id: id('certificate'), amount: 50 * random.int(2, 8) };
    }),
  ]);
}

export function makeCustomer(
  self: Passenger,
  saved: Passenger[],
  index: number,
  salt: number,
  random: Random,
): Customer {
  const { first_name, last_name, dob } = self;
  const number = 1000 + ((index * STRIDE + salt) % 9000) + 9000 * Math.floor(index / 9000);
  const [city, state, zip] = random.pick(TOWNS);
  return {
    user_id: `${first_name}_${last_name}_${number}`.toLowerCase(),
    name: { first_name, last_name },
    address: {
      address1: `${random.int(10, 99)} ${random.pick(STREETS)} Road`,
      address2: `Unit ${random.int(1, 40)}`,
      city,
      country: 'USA',
      state,
      zip: `${zip}0${random.int(1, 9)}`,
    },
    email: `${first_name}.${last_name}@example.com`.toLowerCase(),
    dob,
    payment_methods: Object.fromEntries(makeWallet(random).map((method) => [method.id, method])),
    saved_passengers: saved,
    membership: random.pick(['regular', 'regular', 'silver', 'gold'] as const),
    reservations: [],
  };
}
