/** The people who could be put on a reservation. */
import { datesIn } from '../text/dates.js';
import { namePartsIn, namesIn } from '../text/names.js';
import { distinct, mentions } from '../text/words.js';
import { focus, type AirlineContext, type Sourced } from './references.js';
import { fullName, personText } from './describe.js';
import { placesIn } from './places.js';
import type { Passenger } from './types.js';

/** Words that customers capitalise, and that are no names. */
const JARGON = `airport basic book business card class economy express flight gift gold master mastercard
  member passenger passengers reservation silver travel visa`.split(/\s+/);

const GIVEN = 'given by the customer';
/** How far a date of birth may stand from the name that it belongs to. */
const REACH = 160;

const passenger = ({ first_name, last_name, dob }: Passenger): Passenger => ({ first_name, last_name, dob });

function onRecord(c: AirlineContext): Sourced<Passenger>[] {
  const { user, opening } = c.records;
  const booked = [...focus(c), ...opening.values()].flatMap(({ reservation_id: id, passengers }) =>
    passengers.map((value) => ({ value, source: `on reservation ${id}` })),
  );
  return [
    { value: { ...user.name, dob: user.dob }, source: 'the customer, from the profile' },
    ...user.saved_passengers.map((value) => ({ value, source: 'saved passenger' })),
    ...booked,
  ].map(({ value, source }) => ({ value: passenger(value), source }));
}

function birthDates({ records }: AirlineContext, text: string) {
  return datesIn(text, records.today).filter(
    ({ date, words }) => date < records.today && /\d{4}|\/.*\//.test(words),
  );
}

function spokenNames(c: AirlineContext, text: string) {
  const known = onRecord(c).flatMap(({ value }) => [value.first_name, value.last_name]);
  const cities = placesIn(text, c.records.airports).flatMap(({ words }) =>
    words.includes(' ') ? words : [],
  );
  return namesIn(text, known, JARGON)
    .map(({ first, last, at }) => ({ first_name: first, last_name: last, at }))
    .filter((name) => !cities.some((city) => city.includes(fullName(name))));
}

/** Each date of birth with the names just before it, or the one after it. */
function introduced(c: AirlineContext): Sourced<Passenger>[] {
  const { text } = c.dialogue;
  const names = spokenNames(c, text);
  const births = birthDates(c, text);
  return births.flatMap(({ date, at }, index) => {
    const before = names.filter((name) => name.at < at);
    const own = before.filter((name) => name.at > (births[index - 1]?.at ?? -1)).slice(-2);
    const after = names.filter((name) => name.at > at && name.at < at + REACH).slice(0, 1);
    const owners = own.length > 0 ? own.toReversed() : [...after, ...before.slice(-MAX_LISTED)];
    return owners.map((name) => ({ value: passenger({ ...name, dob: date }), source: GIVEN }));
  });
}
/** "Ann Lee and Bo Lee, born … and …": how many names back a later date may belong to. */
const MAX_LISTED = 2;

/** Everyone known by name and date of birth, those whom the customer mentioned first. */
export function people(c: AirlineContext): Sourced<Passenger>[] {
  const { text } = c.dialogue;
  const [self, ...others] = onRecord(c);
  const named = [fullName, ({ first_name }: Passenger): string => first_name].flatMap((nameOf) =>
    others.filter(({ value }) => mentions(text, nameOf(value))),
  );
  return distinct([self!, ...introduced(c).toReversed(), ...named, ...others], ({ value }) =>
    personText(value),
  );
}

/** The same traveller with a name or a date of birth put right. */
export function corrections(c: AirlineContext, current: Passenger): Sourced<Passenger>[] {
  const { text } = c.dialogue;
  const edits: Partial<Passenger>[] = [
    ...spokenNames(c, text).toReversed(),
    ...namePartsIn(text, JARGON).flatMap((part) => [{ last_name: part }, { first_name: part }]),
    ...birthDates(c, text).map(({ date }) => ({ dob: date })),
  ];
  const shared = (person: Passenger): number =>
    Number(person.first_name === current.first_name) + Number(person.last_name === current.last_name);
  return edits
    .map((edit) => passenger({ ...current, ...edit }))
    .sort((a, b) => shared(b) - shared(a))
    .map((value) => ({
      value,
      source: value.dob === current.dob ? 'new name, same date of birth' : 'new date of birth',
    }));
}
