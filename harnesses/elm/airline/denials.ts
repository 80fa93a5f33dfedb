/** The refusals that the customer's words call for. Others are reached through a job, or as an answer. */
import type { Denial } from '../loop/pack.js';
import { NO_DISRUPTION } from './cancel.js';
import { concerning, type Case } from './clues.js';
import { CUES } from './cues.js';
import {
  againstCancelling,
  againstNewCabin,
  againstNewFlights,
  cancellationGround,
  compensation,
  RULES,
  uncoveredReason,
} from './rules.js';
import type { Reservation } from './types.js';

interface Candidate {
  cue: RegExp;
  text: string;
  say: string | null;
}

const near = (verbs: string, nouns: string): RegExp =>
  new RegExp(`\\b(${verbs})[^.!?\\n]{0,50}\\b(${nouns})`, 'i');
const REMOVE = 'remov|drop|take \\w+( \\w+)? off|reduc|fewer';

export const STANDING_DENIALS: (Candidate & { say: string })[] = [
  {
    cue: near(`${REMOVE}|refund`, 'bag|suitcase|luggage'),
    text: 'removing checked bags',
    say: RULES.fewerBags,
  },
  {
    cue: near(
      `${REMOVE}|add\\b|extra|one more|another`,
      'passenger|person|travell?er|people|off\\b|(to|from) (the|my) (reservation|booking)',
    ),
    text: 'adding or removing a passenger',
    say: RULES.passengerCount,
  },
  {
    cue: near(
      `${REMOVE}|add\\b|buy|purchase\\b|refund (for|of|on|the)|cancel (the|my) (?=(travel )?insur)`,
      'insur',
    ),
    text: 'adding or refunding insurance after booking',
    say: RULES.insurance,
  },
  {
    cue: near('only|just|keep|upgrad', 'leg|segment|outbound|return|one passenger|companion|myself'),
    text: 'another cabin for only some flights or passengers',
    say: RULES.oneCabin,
  },
  {
    cue: near(
      'chang|switch|different|instead|turn|reroute|redirect',
      'origin|destination|airport|city|one[- ]way|round[- ]?trip|instead',
    ),
    text: 'changing the origin, destination or trip type',
    say: RULES.route,
  },
  { cue: /\bwaive|\bfree of charge/i, text: 'waiving a charge', say: RULES.waiver },
  {
    cue: near('two|three|both|all', 'certificates'),
    text: 'several certificates on one booking',
    say: RULES.bookingPayment,
  },
  {
    cue: near('six|seven|eight|[6-9]\\b', 'passengers|people|of us'),
    text: 'more than five passengers',
    say: RULES.partySize,
  },
];

function about(c: Case, reservation: Reservation): Candidate[] {
  const { records } = c;
  const id = reservation.reservation_id;
  const checked = records.unchecked(reservation).length === 0;
  const due = checked ? compensation(records, reservation) : null;
  const complaint = {
    cue: CUES.complaint,
    text: `compensation for ${id}`,
    say: typeof due === 'string' ? due : null,
  };
  if (reservation.status === 'cancelled') return [complaint];
  const barred = againstCancelling(records, reservation);
  const insuredOnly = !barred && !cancellationGround(records, reservation);
  return [
    { cue: CUES.cancel, text: `cancelling ${id}`, say: checked ? barred : null },
    {
      cue: CUES.cancel,
      text: `cancelling ${id} for a reason other than health or weather`,
      say: checked && insuredOnly ? uncoveredReason(reservation) : null,
    },
    {
      cue: CUES.flights,
      text: `changing the flights of ${id}`,
      say: againstNewFlights(records, reservation),
    },
    { cue: CUES.cabin, text: `changing the cabin of ${id}`, say: againstNewCabin(records, reservation) },
    complaint,
  ];
}

export function denials(c: Case): Denial[] {
  const { text: all, latest } = c.dialogue;
  const specific = c.records.all.flatMap((reservation) =>
    about(c, reservation).filter(({ cue, say }) => say && concerning(c, cue).includes(reservation)),
  );
  const nothingBooked = {
    cue: CUES.complaint,
    text: 'compensation',
    say: c.records.all.length === 0 ? NO_DISRUPTION : null,
  };
  const insists = CUES.insists.test(latest);
  return [...STANDING_DENIALS, ...specific, nothingBooked]
    .flatMap(({ cue, text, say }) =>
      say && cue.test(all) ? [{ text: `Refuse ${text}`, say, pressed: insists || cue.test(latest) }] : [],
    )
    .sort((a, b) => Number(b.pressed) - Number(a.pressed));
}
