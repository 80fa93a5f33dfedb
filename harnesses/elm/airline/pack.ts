/** The airline, as the loop sees it. */
import type { Domain, Job, Proposal } from '../loop/pack.js';
import { weekday } from '../text/dates.js';
import { distinct } from '../text/words.js';
import { addBags, changePassengers } from './amend.js';
import { answers } from './answers.js';
import { book } from './book.js';
import { cancel, compensate } from './cancel.js';
import { changeFlights } from './change.js';
import { focus, type Case } from './clues.js';
import { CUES } from './cues.js';
import { denials } from './denials.js';
import { factLine, fullName, methodText, tripText } from './describe.js';
import { gather } from './gather.js';
import { HAND_OFF, handOff } from './hand-off.js';
import { receipt } from './receipts.js';
import { Records } from './records.js';
import { objection } from './rules.js';
import { timetableAnswers } from './timetable.js';

const JOBS: { tool: string; text: string; cues: RegExp[]; assemble: (c: Case) => Promise<Proposal> }[] = [
  { tool: 'book_reservation', text: 'Book a new trip', cues: [CUES.book], assemble: book },
  {
    tool: 'update_reservation_flights',
    text: 'Change the flights, dates or cabin of a reservation',
    cues: [CUES.flights, CUES.cabin],
    assemble: changeFlights,
  },
  {
    tool: 'update_reservation_baggages',
    text: 'Add checked bags to a reservation',
    cues: [CUES.bags],
    assemble: addBags,
  },
  {
    tool: 'update_reservation_passengers',
    text: 'Replace a passenger, or correct a name or date of birth',
    cues: [CUES.passengers],
    assemble: changePassengers,
  },
  { tool: 'cancel_reservation', text: 'Cancel a reservation', cues: [CUES.cancel], assemble: cancel },
  {
    tool: 'send_certificate',
    text: 'Give the compensation asked for a cancelled or delayed flight',
    cues: [CUES.complaint],
    assemble: compensate,
  },
];

/** For a policy that does not give the time. */
const DEFAULT_NOW = '2024-05-15T15:00:00';
/** How many reservations the judge sees in full. The rest get a short line each. */
const MAX_IN_FULL = 8;

function briefing(now: string): string {
  return `You make the decisions for an airline's service agent. Now: ${weekday(now.slice(0, 10))} ${now.replace('T', ' ').slice(0, 16)}.
Go by what the customer wants now: a later message overrides an earlier one. Trust the records over the customer's claims.

Policy
- Cancel only if nothing is flown, and it was booked within 24 hours, is business class, the airline cancelled a flight, or it is insured and the reason is health or weather.
- Basic economy flights cannot be changed, though the cabin can. Route and trip type stay. One cabin for all flights and passengers.
- Bags can be added, not removed. Passengers can be replaced, not added or removed. Insurance is sold only at booking.
- Compensate only when asked: for a cancelled flight, or for a delay once the reservation is changed or cancelled.
- Refuse what the policy forbids. Transfer only what the agent cannot handle, such as cancelling a partly flown trip.`;
}

function facts(c: Case): string {
  const { records } = c;
  const { user } = records;
  const upcoming = records.all.filter((trip) => records.isUpcoming(trip));
  const inFull = distinct([...focus(c), ...upcoming, ...records.all]).slice(0, MAX_IN_FULL);
  return [
    `Customer: ${fullName(user.name)}, ${user.membership} member`,
    `Payment: ${records.methods.map((method) => methodText(records, method)).join(', ')}`,
    ...records.all.map((trip) => (inFull.includes(trip) ? factLine : tripText)(records, trip)),
    ...records.done.map((sentence) => `Already done: ${sentence}`),
  ].join('\n');
}

export const airline: Domain = {
  name: 'airline',
  tools: [...JOBS.map(({ tool }) => tool), HAND_OFF, 'get_user_details', 'get_reservation_details'],
  open(desk, policy) {
    const stated = /(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)/.exec(policy);
    const records = new Records(desk.tools, stated ? `${stated[1]}T${stated[2]}:00` : DEFAULT_NOW);
    const c: Case = { ...desk, records };
    const allAnswers = () => [...timetableAnswers(c), ...answers(c)];
    return {
      briefing: briefing(records.now),
      facts: () => facts(c),
      gather: () => gather(c, allAnswers),
      jobs: (): Job[] => [
        ...JOBS.map(({ tool, text, cues, assemble }) => ({
          tool,
          text,
          cuedBy: (words: string) => cues.some((cue) => cue.test(words)),
          assemble: () => assemble(c),
        })),
        handOff(c),
      ],
      denials: () => denials(c),
      answers: allAnswers,
      objection: (call) => objection(records, call),
      record: (call, result) => receipt(records, call, result),
    };
  },
};
