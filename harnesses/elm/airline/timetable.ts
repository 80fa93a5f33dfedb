/** Questions about flights that the customer has not booked: what flies, at what fare, and its status. */
import type { Answer } from '../loop/pack.js';
import { datesIn, shortDate } from '../text/dates.js';
import { distinct, dollars, listed } from '../text/words.js';
import { searches, status } from './calls.js';
import { directionsOf, focus, shiftedDates, travelDates, type Case } from './clues.js';
import { CUES } from './cues.js';
import { cabinName } from './describe.js';
import { fare } from './fares.js';
import { duration, priced, scheduleText, searched } from './itineraries.js';
import { placesIn } from './places.js';
import type { Records } from './records.js';
import { CABINS, type Route } from './types.js';

type Day = Route & { date: string };

const MAX_DAYS = 12;
const MAX_LISTED = 6;

/** The nonstops, the fastest, and the cheapest in each cabin, each with its fares. */
function listing(records: Records, day: Day): string {
  const where = `from ${day.origin} to ${day.destination} on ${shortDate(day.date)}`;
  const paths = searched(records, day);
  if (paths.length === 0) return `I find no flights ${where}.`;
  const byCabin = CABINS.map((cabin) => ({ cabin, all: priced(paths, { cabin, size: 1, held: [] }) }));
  const nonstops = paths.filter((path) => path.length === 1);
  const fastest = paths.toSorted((a, b) => duration(a) - duration(b)).slice(0, 1);
  const shown = distinct(
    [...byCabin.flatMap(({ all }) => all.slice(0, 1)), ...nonstops, ...fastest].map(scheduleText),
  );
  const lines = shown.slice(0, MAX_LISTED).map((schedule) => {
    const fares = byCabin.flatMap(({ cabin, all }) => {
      const legs = all.find((each) => scheduleText(each) === schedule);
      return legs
        ? [`${cabinName(cabin)} ${dollars(fare(legs))}${legs === all[0] ? ' (the cheapest)' : ''}`]
        : [];
    });
    return `- ${schedule}: ${listed(fares) || 'sold out'}`;
  });
  return `Flights ${where}, with fares for one passenger${nonstops.length === 0 ? ' (there is no nonstop)' : ''}:\n${lines.join('\n')}`;
}

/** A route and a day that stand together in one message. */
function spokenDays({ records, dialogue }: Case): Day[] {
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

function bookedDays(c: Case): Day[] {
  return focus(c)
    .flatMap(directionsOf)
    .flatMap(({ origin, destination, date }) =>
      [date, ...[...shiftedDates(c, date), ...travelDates(c)].map(({ value }) => value)]
        .filter((day) => day >= c.records.today)
        .map((day) => ({ origin, destination, date: day })),
    );
}

export function timetableAnswers(c: Case): Answer[] {
  const { records, dialogue } = c;
  const spoken = spokenDays(c).slice(0, MAX_DAYS / 2);
  const asksFare = /\b(how much|what)\b[^.!?\n]{0,60}\b(fare|cheapest|price|cost|flights?|options?)\b/i.test(
    dialogue.text,
  );
  const days = distinct([...spoken, ...bookedDays(c)], (day) => JSON.stringify(day)).slice(0, MAX_DAYS);
  const flights = days.map((day) => ({
    text: `A list of the flights and fares from ${day.origin} to ${day.destination} on ${shortDate(day.date)}`,
    cued: asksFare && spoken.includes(day),
    needs: searches(day),
    compose: () => listing(records, day),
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
