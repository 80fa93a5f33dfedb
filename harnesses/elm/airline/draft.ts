/** A call under assembly, and the choices that every job shares. */
import type { PartialCall } from '../../client.js';
import type { Option } from '../loop/judge.js';
import { Refusal } from '../loop/signals.js';
import type { Call } from '../loop/tools.js';
import { countsOf } from '../text/numbers.js';
import { counted, distinct, dollars, listed } from '../text/words.js';
import { status } from './calls.js';
import { focus, namedReservations, type Case } from './clues.js';
import { BAGS, CUES } from './cues.js';
import { dueText, methodText, tripText } from './describe.js';
import { balanceOf, canSettle } from './fares.js';
import type { Method, Reservation } from './types.js';

/** Each option's `call` is the draft as choosing it would leave it. */
export class Draft {
  private readonly args: Record<string, unknown> = {};

  constructor(private readonly tool: string) {}

  with(more: Record<string, unknown>): PartialCall {
    return { name: this.tool, arguments: { ...this.args, ...more } };
  }

  set(more: Record<string, unknown>): void {
    Object.assign(this.args, more);
  }

  get call(): Call {
    return { name: this.tool, arguments: { ...this.args } };
  }
}

/** Another customer's reservation is never read, so a wrong id can only be reported as missing. */
function unknownId({ dialogue, records }: Case): string {
  const ids =
    dialogue.latest.match(/(?<=\b(?:[Rr]eservation|[Bb]ooking|ID|id|number|code)(?: is|:)? )[A-Z\d]{6}\b/g) ??
    [];
  const unknown = ids.find((id) => !records.reservations.has(id));
  return unknown ? `${unknown} is not a reservation in your profile. ` : '';
}

/** Picks among the reservations that were read, those that fit the customer's words first. */
export async function pickReservation(
  c: Case,
  draft: Draft,
  verb: string,
  against: (reservation: Reservation) => string | null = () => null,
): Promise<Reservation> {
  const { active } = c.records;
  if (active.length === 0) throw new Refusal('I cannot find an active reservation in your profile.');
  const [fitting, named] = [focus(c), namedReservations(c)];
  const options = active.map((reservation): Option<Reservation> => {
    const say = against(reservation);
    return {
      text: tripText(c.records, reservation),
      value: reservation,
      source: named.includes(reservation) ? 'the customer gave this id' : undefined,
      unlikely: !fitting.includes(reservation),
      compatible: named.includes(reservation) || CUES.several.test(c.dialogue.text),
      ...(say ? { say } : { call: draft.with({ reservation_id: reservation.reservation_id }) }),
    };
  });
  const chosen = await c.judge.pick({
    topic: `reservation to ${verb}`,
    question: `The customer wants to ${verb}. On which reservation? If there are several, take one not yet dealt with.`,
    options,
    ask: `${unknownId(c)}For which reservation would you like to ${verb}? Please give its id, or the route and date.`,
  });
  // Whether a flight has left is known only from its status.
  await c.tools.read(chosen.flights.filter(({ date }) => date <= c.records.today).map(status));
  const objection = against(chosen);
  if (objection) throw new Refusal(objection);
  draft.set({ reservation_id: chosen.reservation_id });
  return chosen;
}

/** What sets a method apart, so that "my smaller gift card" or "the original payment" can be recognised. */
export function methodNotes(c: Case, method: Method, reservation?: Reservation): string | undefined {
  const peers = c.records.methods.filter(({ source }) => source === method.source).map(balanceOf);
  const ranked = method.source !== 'credit_card' && peers.length > 1;
  const notes = [
    reservation?.payment_history[0]?.payment_id === method.id && 'the original payment method',
    ranked && balanceOf(method) === Math.max(...peers) && 'the largest of its kind',
    ranked && balanceOf(method) === Math.min(...peers) && 'the smallest of its kind',
  ];
  return notes.filter(Boolean).join('; ') || undefined;
}

/** The one method that pays for a change, or takes its refund. */
export async function pickSettlement(
  c: Case,
  draft: Draft,
  reservation: Reservation,
  due: number,
): Promise<string> {
  const usable = c.records.methods.filter((method) => canSettle(method, due));
  if (usable.length === 0) {
    throw new Refusal(
      `I cannot make that change: no credit card or gift card in your profile covers ${dollars(due)}.`,
    );
  }
  const names = listed(usable.map((method) => methodText(c.records, method)));
  const id =
    usable.length === 1
      ? usable[0]!.id
      : await c.judge.pick({
          topic: 'payment',
          question:
            `The change to ${reservation.reservation_id} means ${dueText(due)}. These methods can settle it. ` +
            `Which does the customer want?${due > 0 ? '' : ' If they have not said, take the original one.'}`,
          options: usable.map((method) => ({
            text: methodText(c.records, method),
            value: method.id,
            source: methodNotes(c, method, reservation),
            call: draft.with({ payment_id: method.id }),
          })),
          ask: `That change means ${dueText(due)}. Which payment method would you like to use? I can use ${names}.`,
        });
  draft.set({ payment_id: id });
  return id;
}

/** The totals that the customer's words about bags could mean, given what is checked and what is free. */
export function bagTotals(
  c: Case,
  checked: number,
  free: number,
  party: number,
): { value: number; source?: string }[] {
  const counts = c.dialogue.heard.toReversed().flatMap((message) => countsOf(message, BAGS));
  const spoken = counts.flatMap((count) => [
    { value: checked + count, source: checked > 0 ? `${count} more` : `the customer said ${count}` },
    { value: count, source: `${count} in all` },
    { value: checked + count * party, source: `${count}${checked > 0 ? ' more' : ''} for each passenger` },
    { value: count * party, source: `${count} in all for each passenger` },
  ]);
  const beyond = /\b(free|allowance)\b/i.test(c.dialogue.text) ? counts : [];
  const every = c.dialogue.hasAsked('bags')
    ? Array.from({ length: 18 }, (_, more) => checked + more + 1)
    : [];
  return distinct(
    [
      ...spoken,
      { value: free, source: 'the whole free allowance' },
      ...beyond.map((count) => ({
        value: free + count,
        source: `${counted(count, 'bag')} over the allowance`,
      })),
      ...every.map((value) => ({ value })),
    ],
    ({ value }) => value,
  );
}
