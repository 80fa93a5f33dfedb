/** Questions about flights that the customer has not booked: what flies, at what fare, and its status. */
import type { LookupAnswer } from '../loop/pack.js';
import { datesIn, shortDate } from '../text/dates.js';
import { countsOf } from '../text/numbers.js';
import { distinct, dollars, mentions } from '../text/words.js';
import { searches, status } from './calls.js';
import { directionsOf, focus, shiftedDates, travelDates, type AirlineContext } from './references.js';
import { CUES } from './cues.js';
import { cabinName } from './describe.js';
import { fare, MAX_PASSENGERS } from './fares.js';
import { duration, itineraryText, priced, searched, superlatives } from './itineraries.js';
import { placesIn } from './places.js';
import { CABINS, type Cabin, type Route } from './types.js';

type Day = Route & { date: string };

const MAX_DAYS = 12;
const MAX_LISTED = 6;
const PARTY = 'tickets|seats|passengers|people|travell?ers|adults|of us';

/** The cabins and the size of party that the customer last spoke of. */
function wishes({ dialogue }: AirlineContext): { cabins: readonly Cabin[]; size: number } {
  const newestFirst = dialogue.heard.toReversed();
  const cabinsIn = (message: string): Cabin[] =>
    CABINS.filter((cabin) => mentions(message.replace(/basic[ -]economy/gi, 'basic'), cabin.split('_')[0]!));
  const counts = newestFirst.flatMap((message) => countsOf(message, PARTY));
  return {
    cabins: newestFirst.map(cabinsIn).find((cabins) => cabins.length > 0) ?? CABINS,
    size: counts.find((count) => count > 1 && count <= MAX_PASSENGERS) ?? 1,
  };
}

/** In each cabin: the cheapest way, the fastest, and the nonstops. */
function listing(c: AirlineContext, day: Day): string {
  const { cabins, size } = wishes(c);
  const lists = cabins.map((cabin) => {
    const all = priced(searched(c.records, day), { cabin, size, held: [] });
    const notes = superlatives(all, '');
    const nonstops = all.filter((legs) => legs.length === 1);
    const fastest = all.toSorted((a, b) => duration(a) - duration(b)).slice(0, 1);
    const lines = distinct([...all.slice(0, 1), ...nonstops, ...fastest])
      .slice(0, Math.ceil(MAX_LISTED / cabins.length))
      .map((legs) => {
        const total = size > 1 ? `, ${dollars(fare(legs) * size)} for ${size}` : '';
        const best = notes.get(legs)!.filter((note) => /^(cheapest|fastest)/.test(note));
        return `\n- ${itineraryText(legs)}${total}${best.length > 0 ? ` (${best.join(', ')})` : ''}`;
      });
    const remark = all.length === 0 ? ' no seats.' : nonstops.length === 0 ? ' no nonstop.' : '';
    return `In ${cabinName(cabin)}:${remark}${lines.join('')}`;
  });
  return `Flights from ${day.origin} to ${day.destination} on ${shortDate(day.date)}. ${lists.join('\n')}`;
}

/** A route and a day that stand together in one message. */
function spokenDays({ records, dialogue }: AirlineContext): Day[] {
  return dialogue.heard.toReversed().flatMap((message) => {
    const codes = placesIn(message, records.airports).map(({ code }) => code);
    const dates = datesIn(message, records.today).filter(({ date }) => date >= records.today);
    const routes = codes.flatMap((origin, index) =>
      codes.slice(index + 1).map((destination) => ({ origin, destination })),
    );
    const back = routes.map(({ origin, destination }) => ({ origin: destination, destination: origin }));
    return [...routes, ...back].flatMap((route) => dates.map(({ date }) => ({ ...route, date })));
  });
}

function bookedDays(c: AirlineContext): Day[] {
  return focus(c)
    .flatMap(directionsOf)
    .flatMap(({ origin, destination, date }) =>
      [date, ...[...shiftedDates(c, date), ...travelDates(c)].map(({ value }) => value)]
        .filter((day) => day >= c.records.today)
        .map((day) => ({ origin, destination, date: day })),
    );
}

export function timetableAnswers(c: AirlineContext): LookupAnswer[] {
  const { records, dialogue } = c;
  const spoken = spokenDays(c).slice(0, MAX_DAYS / 2);
  const asksFare =
    /\b(how much|what|know|tell me|find out)\b[^.!?\n]{0,60}\b(fare|cheapest|price|cost|flights?|options?)\b/i.test(
      dialogue.text,
    );
  const days = distinct([...spoken, ...bookedDays(c)], (day) => JSON.stringify(day)).slice(0, MAX_DAYS);
  const flights = days.map((day) => ({
    text: `A list of the flights and fares from ${day.origin} to ${day.destination} on ${shortDate(day.date)}`,
    cued: asksFare && spoken.includes(day),
    needs: searches(day),
    compose: () => listing(c, day),
  }));

  const booked = records.all.flatMap((trip) => trip.flights.map((leg) => leg.flight_number));
  const numbers = distinct(dialogue.text.toUpperCase().match(/\b[A-Z]{3}\d{3}\b/g) ?? []).filter(
    (number) => booked.some((known) => known.startsWith(number.slice(0, 3))) && !booked.includes(number),
  );
  const dates = distinct(datesIn(dialogue.text, records.today).map(({ date }) => date));
  const near = dates.filter((date) => date.startsWith(records.today.slice(0, 4)));
  const statuses = numbers
    .flatMap((flight_number) =>
      (near.length > 0 ? near : [records.today]).map((date) => ({ flight_number, date })),
    )
    .slice(0, 3)
    .map((flight) => ({
      text: `The status of flight ${flight.flight_number} on ${shortDate(flight.date)}`,
      cued: CUES.status.test(dialogue.text),
      needs: [status(flight)],
      compose: () =>
        `The status of flight ${flight.flight_number} on ${shortDate(flight.date)} is: ${records.statusOf(flight) ?? 'unknown'}.`,
    }));
  return [...statuses, ...flights];
}
