/** The airline, as the loop sees it. */
import type { EpisodeStart } from '../../client.js';
import type { Pack, PackContext } from '../loop/pack.js';
import { weekday } from '../text/dates.js';
import { distinct } from '../text/words.js';
import { answers, cabinQuotes, ledgerText } from './answers.js';
import { inPlay, type AirlineContext } from './references.js';
import { CUES } from './cues.js';
import { factLine, fullName, methodText, tripText } from './describe.js';
import { gather } from './gather.js';
import { HAND_OFF } from './hand-off.js';
import { questionGroups } from './requests.js';
import { pay } from './payment.js';
import { overall, quote, type Intent } from './plan.js';
import { readBack } from './read-back.js';
import { receipt } from './receipts.js';
import { Records } from './records.js';
import { remarks } from './remarks.js';
import { ruleBrokenBy } from './rules.js';
import { timetableAnswers } from './timetable.js';

/** The pack serves any suite that has all these tools. */
export const AIRLINE_TOOLS = [
  'book_reservation',
  'update_reservation_flights',
  'update_reservation_baggages',
  'update_reservation_passengers',
  'cancel_reservation',
  'send_certificate',
  HAND_OFF,
  'get_user_details',
  'get_reservation_details',
];

/** For a policy that does not give the time. */
const DEFAULT_NOW = '2024-05-15T15:00:00';
/** How many reservations the judge sees in full, unless more are in play. The rest get a short line each. */
const MAX_IN_FULL = 8;

function instructions(now: string): string {
  return `You make the decisions for an airline's service agent. Now: ${weekday(now.slice(0, 10))} ${now.replace('T', ' ').slice(0, 16)}.
Go by what the customer wants now: a later message overrides an earlier one. Trust the records over the customer's claims.

Policy
- Cancel only if nothing is flown, and it was booked within 24 hours, is business class, the airline cancelled a flight, or it is insured and the reason is health or weather.
- Basic economy flights cannot be changed, though the cabin can. Route and trip type stay. One cabin for all flights and passengers.
- Bags can be added, not removed. Passengers can be replaced, not added or removed. Insurance is sold only at booking.
- Compensate only when asked: for a cancelled flight, or for a delay once the reservation is changed or cancelled.
- Refuse what the policy forbids. Transfer only what the agent cannot handle, such as cancelling a partly flown trip.`;
}

/** A choice among several trips may turn on what another cabin costs on each. */
function cabinPrices(c: AirlineContext): string[] {
  const { records, dialogue } = c;
  if (![CUES.several, CUES.cabin, CUES.price].every((cue) => cue.test(dialogue.text))) return [];
  return inPlay(c)
    .filter((trip) => records.active.includes(trip) && trip.flights.every((leg) => records.offerFor(leg)))
    .map((trip) => cabinQuotes(records, trip));
}

function facts(c: AirlineContext): string {
  const { records } = c;
  const { user } = records;
  const upcoming = records.all.filter((trip) => records.isUpcoming(trip));
  const meant = inPlay(c);
  const inFull = distinct([...meant, ...upcoming, ...records.all]).slice(
    0,
    Math.max(MAX_IN_FULL, meant.length),
  );
  return [
    `Customer: ${fullName(user.name)}, ${user.membership} member`,
    `Payment: ${records.methods.map((method) => `${methodText(records, method)} [${method.id}]`).join(', ')}`,
    ...records.all.map((trip) => (inFull.includes(trip) ? factLine : tripText)(records, trip)),
    ...cabinPrices(c),
    ...records.done.map(({ sentence }) => `Already done: ${sentence}`),
  ].join('\n');
}

export function airline(context: PackContext, { policy }: EpisodeStart): Pack<Intent> {
  const stated = /(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)/.exec(policy);
  const records = new Records(context.tools, stated ? `${stated[1]}T${stated[2]}:00` : DEFAULT_NOW);
  const c: AirlineContext = { ...context, records };
  const allAnswers = () => [...timetableAnswers(c), ...answers(c)];
  return {
    instructions: instructions(records.now),
    scope:
      'I can book, change or cancel a trip, add bags, change a passenger, and look up your reservations and balances.',
    facts: () => facts(c),
    gather: () => gather(c, allAnswers),
    questionGroups: () => questionGroups(c),
    answers: allAnswers,
    remarks: () => remarks(c),
    quote: (intents) => quote(records, intents),
    pay: (quotes) => pay(c, quotes),
    overall: (quotes) => overall(records, quotes),
    ruleBrokenBy: (call) => ruleBrokenBy(records, call),
    readBack: (call) => readBack(c, call),
    record: (step, result) => receipt(records, step, result),
    runningTotal: () => (records.done.length > 1 && records.ledger.length > 1 ? ledgerText(records) : ''),
  };
}
