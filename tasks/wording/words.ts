/** Phrases for dates, places, trips and the like, each with several wordings that a seed picks from. */
import { AIRPORTS, type Cabin } from '../../adapters/airline/database.js';
import { own } from '../../src/util/json.js';
import type { Random } from '../../src/util/random.js';
import { fullName, type Journey, type Person, type PaymentChoice, type Trip } from '../goal.js';

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten'.split(' ');

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const say = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

export function listed(items: string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
}

function ordinal(day: number): string {
  const suffix = day >= 11 && day <= 13 ? undefined : ['th', 'st', 'nd', 'rd'][day % 10];
  return `${day}${suffix ?? 'th'}`;
}

export class Words {
  constructor(private readonly random: Random) {}

  any(...choices: string[]): string {
    return this.random.pick(choices);
  }

  count(count: number, noun: string): string {
    return `${this.any(String(count), NUMBER_WORDS[count] ?? String(count))} ${noun}${count === 1 ? '' : 's'}`;
  }

  /** New York has three airports here, so its name never stands alone. */
  place(code: string): string {
    const city = own(AIRPORTS, code) ?? code;
    return this.any(code, `${city} (${code})`, ...(code === 'JFK' ? [] : [city, city]));
  }

  route({ origin, destination }: Pick<Trip, 'origin' | 'destination'>): string {
    const [from, to] = [this.place(origin), this.place(destination)];
    return this.any(`from ${from} to ${to}`, `from ${from} to ${to}`, `to ${to} from ${from}`);
  }

  date(date: string): string {
    const [month, day] = [MONTHS[Number(date.slice(5, 7)) - 1], Number(date.slice(8))];
    return this.any(`${month} ${day}`, `${month} ${ordinal(day)}`, `the ${ordinal(day)} of ${month}`, date);
  }

  cabin(cabin: Cabin): string {
    return cabin === 'basic_economy' ? 'basic economy' : this.any(cabin, `${cabin} class`);
  }

  /** `briefly` leaves out what tells near-duplicates apart, so that the agent has to ask. */
  trip(trip: Trip, briefly: boolean = false): string {
    if (!trip.id) return this.describedTrip(trip, briefly);
    return this.any(
      `reservation ${trip.id}`,
      `booking ${trip.id}`,
      `my reservation ${trip.id}`,
      `my trip ${trip.id}`,
    );
  }

  describedTrip(trip: Trip, briefly: boolean = false): string {
    const noun = this.any('trip', 'booking', 'reservation', trip.returnDate ? 'round trip' : 'flight');
    if (briefly) return `my ${noun} ${this.route(trip)}`;
    const cabin = trip.cabin ? `${this.cabin(trip.cabin)} ` : '';
    const when = `${this.any('on', 'leaving on', 'dated')} ${this.date(trip.date)}`;
    return `my ${cabin}${noun} ${this.route(trip)} ${when}${trip.companion ? ` with ${trip.companion}` : ''}`;
  }

  flight({ flightNumber, oneStop, prefer, afterNoon }: Journey): string {
    if (flightNumber) return `flight ${flightNumber}`;
    const best = {
      cheapest: this.any('cheapest', 'least expensive', 'lowest-priced'),
      earliest: this.any('earliest', 'first'),
      latest: this.any('latest', 'last'),
    }[prefer];
    const kind = oneStop
      ? this.any('one-stop connection', 'itinerary with one stop')
      : this.any('nonstop flight', 'direct flight');
    return `the ${best} ${kind}${afterNoon ? ` that leaves ${this.any('after noon', 'after 12 pm')}` : ''}`;
  }

  person(person: Person): string {
    const { dob } = person;
    if (!dob)
      return `${fullName(person)} (${this.any('saved in my profile', 'a saved passenger on my account')})`;
    const spelled = `${MONTHS[Number(dob.slice(5, 7)) - 1]} ${Number(dob.slice(8))}, ${dob.slice(0, 4)}`;
    return `${fullName(person)} (${this.any('born', 'date of birth', 'DOB')} ${this.any(dob, dob, spelled)})`;
  }

  choice(choice: PaymentChoice): string {
    if (choice.source === 'credit_card') {
      const card = this.any(capital(choice.brand), 'credit card', 'card');
      return `my ${card} ${this.any('ending in', 'that ends in', 'with the last digits')} ${choice.lastFour}`;
    }
    const noun = choice.source === 'gift_card' ? 'gift card' : this.any('certificate', 'travel certificate');
    if (choice.which === 'only') return `my ${noun}`;
    const size = choice.which === 'larger' ? this.any('larger', 'higher') : this.any('smaller', 'lower');
    return `my ${noun} with the ${size} balance`;
  }
}
