/** What the customer may be asking for: of each reservation, of the account, and of the rules. */
import type { CustomerRequest, QuestionGroup } from '../loop/pack.js';
import { denialText, Clarification, Refusal, type Denial } from '../loop/signals.js';
import { addBags, changePassengers } from './amend.js';
import { book } from './book.js';
import { cancel } from './cancel.js';
import { changeFlights } from './change.js';
import { concerning, described, inPlay, type AirlineContext } from './references.js';
import { compensationRequest } from './compensate.js';
import { CUES, RULE_CUES } from './cues.js';
import { tripText } from './describe.js';
import { handOff } from './hand-off.js';
import type { Intent } from './plan.js';
import {
  againstCancelling,
  againstNewCabin,
  againstNewFlights,
  cancellationGround,
  RULES,
  uncoveredReason,
} from './rules.js';
import type { Reservation } from './types.js';

type AirlineRequest = CustomerRequest<Intent> & Required<Pick<CustomerRequest, 'cuedBy'>>;

const cuedBy =
  (...cues: RegExp[]): AirlineRequest['cuedBy'] =>
  (words) =>
    cues.some((cue) => cue.test(words));
const refusing =
  (denial: Denial): AirlineRequest['assemble'] =>
  () =>
    Promise.reject(new Refusal(denial));

/** The judge is shown what the policy forbids too, in the same neutral words: the judge says what is asked for, and code applies the policy. */
function tripRequests(c: AirlineContext, trip: Reservation): AirlineRequest[] {
  const { records } = c;
  const id = trip.reservation_id;
  const isMeant = records.active.length === 1 || described(c).includes(trip);
  const request = (
    kind: string,
    text: string,
    tool: string,
    cues: RegExp[],
    assemble: AirlineRequest['assemble'],
    denial: Denial | null = null,
  ): AirlineRequest => ({
    kind,
    text,
    subject: id,
    subjectText: tripText(records, trip),
    leadsTo: denial
      ? { say: denialText(denial), pointedAt: isMeant && concerning(c, cues[0]!).includes(trip) }
      : { call: { name: tool, arguments: { reservation_id: id } } },
    cuedBy: cuedBy(...cues),
    assemble,
  });
  const change = (kind: string, text: string, cues: RegExp[], denial: Denial | null = null): AirlineRequest =>
    request(
      kind,
      text,
      'update_reservation_flights',
      cues,
      denial ? refusing(denial) : () => changeFlights(c, trip),
      denial,
    );

  const [noFlights, noCabin] = [againstNewFlights(records, trip), againstNewCabin(records, trip)];
  const changes =
    noFlights || noCabin
      ? [
          change('flights', 'Move it to other flights or dates', [CUES.flights], noFlights),
          change(
            'cabin',
            'Change only its cabin, for everyone, staying on the same flights',
            [CUES.cabin],
            noCabin,
          ),
        ]
      : [
          change('cabin', 'Change its flights, dates or cabin, on the same route and for everyone', [
            CUES.flights,
            CUES.cabin,
          ]),
        ];

  // Until its statuses are read, any reservation might hold a flight that the airline has cancelled.
  const checked = records.unchecked(trip).length === 0;
  const noCancelling = checked ? againstCancelling(records, trip) : null;
  const cancelling = (
    text: string,
    denial: Denial | null,
    assemble: AirlineRequest['assemble'],
  ): AirlineRequest => request('cancel', text, 'cancel_reservation', [CUES.cancel], assemble, denial);
  const assembleCancel: AirlineRequest['assemble'] = (all) =>
    cancel(
      c,
      trip,
      all.some(({ kind, subject }) => kind === 'cabin' && subject === id),
    );
  const uncovered = uncoveredReason(records, trip);
  const cancellations =
    checked && !noCancelling && !cancellationGround(records, trip)
      ? [
          cancelling('Cancel it, for health or weather or with no reason given yet', null, assembleCancel),
          cancelling('Cancel it, for a reason other than health or weather', uncovered, refusing(uncovered)),
        ]
      : [cancelling('Cancel it', noCancelling, assembleCancel)];

  return [
    ...changes,
    request('bags', 'Add checked bags', 'update_reservation_baggages', [CUES.bags], () => addBags(c, trip)),
    request(
      'passengers',
      'Replace a passenger, or correct a name or date of birth',
      'update_reservation_passengers',
      [CUES.passengers],
      () => changePassengers(c, trip),
    ),
    ...cancellations,
  ];
}

/** Another customer's reservation is never read, so a wrong id can only be reported as missing. */
function unknownId({ dialogue, records }: AirlineContext): string {
  const ids =
    dialogue.news.match(/(?<=\b(?:[Rr]eservation|[Bb]ooking|ID|id|number|code)(?: is|:)? )[A-Z\d]{6}\b/g) ??
    [];
  const unknown = ids.find((id) => !records.reservations.has(id));
  return unknown ? `${unknown} is not a reservation in your profile. ` : '';
}

function unplacedRequest(c: AirlineContext): AirlineRequest {
  const cued = cuedBy(CUES.cancel, CUES.flights, CUES.cabin, CUES.bags, CUES.passengers);
  const none = { what: 'do that', why: 'there is no active reservation in your profile' };
  const ask = `${unknownId(c)}Which reservation is this about? Please give its id, or the route and date.`;
  const signal = c.records.active.length === 0 ? new Refusal(none) : new Clarification('reservation', ask);
  const { text, news } = c.dialogue;
  const pointedAt =
    cued(news) && !CUES.book.test(text) && !CUES.several.test(text) && described(c).length === 0;
  return {
    kind: 'unplaced',
    text: 'A change or cancellation, but it is not clear of which reservation',
    leadsTo: { say: signal.message, pointedAt },
    lastResort: true,
    cuedBy: cued,
    assemble: () => Promise.reject(signal),
  };
}

function ruleRequests({ dialogue }: AirlineContext): AirlineRequest[] {
  return RULE_CUES.map(([rule, cue]) => ({
    kind: rule,
    text: `To ${RULES[rule].what}`,
    leadsTo: { say: denialText(RULES[rule]), pointedAt: cue.test(dialogue.text) },
    cuedBy: cuedBy(cue),
    assemble: refusing(RULES[rule]),
  }));
}

/** The reservations that the customer's words do not point to share one question. */
function otherTripRequests(c: AirlineContext, trips: Reservation[]): AirlineRequest[] {
  const all = trips.flatMap((trip) =>
    tripRequests(c, trip).map((request) => ({
      ...request,
      text: `${tripText(c.records, trip)}. ${request.text}`,
    })),
  );
  const cued = all.filter((request) => request.cuedBy(c.dialogue.text));
  return cued.length > 0 ? cued : all;
}

export function questionGroups(c: AirlineContext): QuestionGroup<Intent>[] {
  const { records } = c;
  const doneSoFar = (subject?: string): string => {
    const done = records.done.filter((each) => subject === undefined || each.subject === subject);
    return done.length > 0
      ? ` (Already done: ${done
          .map(({ sentence }) => sentence)
          .slice(-4)
          .join(' ')})`
      : '';
  };
  const own = inPlay(c).filter((trip) => records.active.includes(trip));
  const booking: AirlineRequest = {
    kind: 'book',
    text: 'A new booking',
    leadsTo: { call: { name: 'book_reservation' } },
    cuedBy: cuedBy(CUES.book),
    assemble: () => book(c),
  };
  return [
    ...own.map((trip) => ({
      question: `Which request is open for reservation ${tripText(records, trip)}?${doneSoFar(trip.reservation_id)}`,
      requests: tripRequests(c, trip),
    })),
    {
      question: 'Which request is open for one of these reservations?',
      requests: otherTripRequests(
        c,
        records.active.filter((trip) => !own.includes(trip)),
      ),
    },
    {
      question: `Which of these requests is open?${doneSoFar()}`,
      requests: [booking, compensationRequest(c), handOff(c), unplacedRequest(c)],
    },
    {
      question: 'Which of these does the customer ask for, or ask about, and is open?',
      requests: ruleRequests(c),
    },
  ];
}
