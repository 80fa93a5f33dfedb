/** Compensating for a flight that was cancelled or delayed. */
import type { CustomerRequest } from '../loop/pack.js';
import { denialText, Clarification, Refusal, type Denial } from '../loop/signals.js';
import type { ToolCall } from '../loop/tools.js';
import { counted, distinct, dollars, listed } from '../text/words.js';
import { focus, type AirlineContext } from './references.js';
import { CUES } from './cues.js';
import { legsText, tripText } from './describe.js';
import type { Intent } from './plan.js';
import type { Records } from './records.js';
import { compensation } from './rules.js';
import type { Leg, Reservation } from './types.js';

const NONE_DISRUPTED = 'none of the flights in your reservations is recorded as cancelled or delayed';
const NO_DISRUPTION: Denial = { what: 'offer compensation', why: NONE_DISRUPTED };

export const statusReads = (records: Records): ToolCall[] =>
  [...records.opening.values()].flatMap((trip) => records.unchecked(trip));

const disruptedLegs = (records: Records, trip: Reservation): Leg[] =>
  trip.flights.filter((leg) => ['cancelled', 'delayed'].includes(records.statusOf(leg) ?? ''));

/** The reservations with a cancelled or delayed flight, those that the customer's words point to first. */
function disrupted(c: AirlineContext): Reservation[] {
  const { opening } = c.records;
  const pointedAt = focus(c).flatMap(({ reservation_id: id }) => opening.get(id) ?? []);
  return distinct([...pointedAt, ...opening.values()]).filter(
    (trip) => disruptedLegs(c.records, trip).length > 0,
  );
}

/** What the records say of a complaint, once `statusReads` are made. */
export function disruptionsText(c: AirlineContext): string {
  const found = disrupted(c).flatMap((trip) =>
    disruptedLegs(c.records, trip).map(
      (leg) => `${legsText([leg])} (reservation ${trip.reservation_id}) as ${c.records.statusOf(leg)}`,
    ),
  );
  return found.length === 0
    ? `I have checked, and ${NONE_DISRUPTED}.`
    : `Our records show ${listed(found.slice(0, 3))}. They give a flight's status only, and say nothing of the cause.`;
}

const certificate = ({ user }: Records, amount: number): ToolCall => ({
  name: 'send_certificate',
  arguments: { user_id: user.user_id, amount },
});

/** `rearranging` holds the reservations that the same plan changes or cancels, which a delay's compensation waits for. */
async function pickComplaint(c: AirlineContext, rearranging: (string | undefined)[]): Promise<Reservation> {
  await c.tools.read(statusReads(c.records));
  const candidates = disrupted(c);
  if (candidates.length === 0) throw new Refusal(NO_DISRUPTION);
  const records = c.records.projection();
  for (const id of rearranging) if (id) records.rearranged.add(id);
  const fitting = [...candidates, ...focus(c)].map(({ reservation_id: id }) => id);
  const chosen = await c.judge.find({
    topic: 'compensation',
    question:
      'The customer asks for compensation. For which reservation? If there are several, take one not yet dealt with.',
    lead: 'Which reservation is your complaint about?',
    options: [...records.opening.values()].map((trip) => {
      const due = compensation(records, trip);
      return {
        text: tripText(records, trip),
        value: trip,
        unlikely: !fitting.includes(trip.reservation_id),
        ...('amount' in due
          ? { source: due.cause, call: certificate(records, due.amount) }
          : { say: denialText(due) }),
      };
    }),
  });
  if (chosen) return chosen.value;
  if (candidates.every((trip) => !('amount' in compensation(records, trip)))) return candidates[0]!;
  throw new Clarification(
    'compensation',
    'Which reservation is your complaint about? Please give its id, or the route and date.',
  );
}

async function compensate(c: AirlineContext, rearranging: (string | undefined)[]): Promise<Intent> {
  const trip = await pickComplaint(c, rearranging);
  return {
    stage: 'compensation',
    compensates: trip.reservation_id,
    price(records) {
      const due = compensation(records, trip);
      if (!('amount' in due)) {
        throw new Refusal(
          disruptedLegs(records, trip).length > 0 ? due : { ...due, instead: disruptionsText(c) },
        );
      }
      return {
        call: certificate(records, due.amount),
        action:
          `send you a travel certificate of ${dollars(due.amount)} as compensation for ${due.cause} in reservation ` +
          `${trip.reservation_id} (${counted(trip.passengers.length, 'passenger')})`,
        due: 0,
        payment: { terms: '', moves: [] },
      };
    },
  };
}

export function compensationRequest(c: AirlineContext): CustomerRequest<Intent> {
  const { records } = c;
  const rulings = disrupted(c).map((trip) => compensation(records, trip));
  const denials = rulings.flatMap((ruling) => ('amount' in ruling ? [] : [ruling]));
  const mayBeDue = statusReads(records).length > 0 || denials.length < rulings.length;
  return {
    kind: 'compensation',
    text: 'Compensation, asked for in so many words (a complaint alone is no request)',
    leadsTo: mayBeDue
      ? { call: { name: 'send_certificate' } }
      : { say: denialText(denials[0] ?? NO_DISRUPTION), pointedAt: CUES.complaint.test(c.dialogue.text) },
    dependsOnOthers: true,
    cuedBy: (words) => CUES.complaint.test(words),
    assemble: (all) =>
      compensate(
        c,
        all.filter(({ kind }) => ['flights', 'cabin', 'cancel'].includes(kind)).map(({ subject }) => subject),
      ),
  };
}
