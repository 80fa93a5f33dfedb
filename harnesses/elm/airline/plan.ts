/** The whole request as one plan: its order, its prices and its total. */
import type { Quote, PlannedWrite } from '../loop/pack.js';
import { Refusal, type Denial } from '../loop/signals.js';
import type { ToolCall } from '../loop/tools.js';
import { distinct, dollars, sum } from '../text/words.js';
import { dueText, paymentsText } from './describe.js';
import { byMethod } from './fares.js';
import type { Records } from './records.js';
import type { Payment, Reservation, WriteArguments } from './types.js';

/** A reservation is changed before it is cancelled, a delay is compensated after either, and a booking can then use what they refunded. */
const STAGES = ['flights', 'passengers', 'bags', 'cancel', 'compensation', 'book', 'hand-off'] as const;

/** What the customer wants written, apart from the price, which depends on the writes before it. */
export interface Intent {
  stage: (typeof STAGES)[number];
  /** The reservation's id. */
  subject?: string;
  /** The id of the reservation that a certificate is for. */
  compensates?: string;
  /** Throws a `Refusal` when the records, as they will then stand, rule it out. */
  price(records: Records): Priced;
}

export interface Priced {
  /** Without its payment. */
  call: ToolCall;
  action: string;
  /** Negative for a refund. */
  due: number;
  /** A change is settled with one method, a booking may be split, and the rest leave nothing to choose. */
  payment: 'one method' | 'split' | { terms: string; moves: Payment[] };
  after?: Reservation;
  /** Said once, however many writes it is true of. */
  aside?: string;
}

/** The money that a write moves. Until a method is chosen, it has no id. */
export function movesOf({ payment, due }: Priced, call: Quote['call']): Payment[] {
  if (typeof payment === 'object') return payment.moves;
  const { payment_methods: split, payment_id: id = '' } = call.arguments as Partial<WriteArguments>;
  return split ?? (due === 0 ? [] : [{ payment_id: id, amount: due }]);
}

/** Brings a projection of the records to where the write would leave them. */
export function advance(records: Records, priced: Priced, call: Quote['call'] = priced.call): void {
  const moves = movesOf(priced, call);
  const { after } = priced;
  if (after) records.update(call.name, { ...after, payment_history: [...after.payment_history, ...moves] });
  if (typeof priced.payment === 'string') records.spend(moves);
}

function project(records: Records, intents: readonly Intent[]) {
  const projection = records.projection();
  const [priced, denials]: [(Priced & { intent: Intent })[], Denial[]] = [[], []];
  for (const intent of intents) {
    try {
      priced.push({ ...intent.price(projection), intent });
      advance(projection, priced.at(-1)!);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      denials.push(error.denial);
    }
  }
  return { priced, denials, due: sum(priced.map(({ due }) => due)) };
}

const rankOf = ({ stage }: Intent): number => STAGES.indexOf(stage);

/** Bags are priced by the cabin of the moment, so they go after an upgrade and before a downgrade. */
function cheapestOrder(records: Records, intents: Intent[]): { intents: Intent[]; due: number } {
  const bagsFirst = intents.toSorted((a, b) => Number(b.stage === 'bags') - Number(a.stage === 'bags'));
  const orders = [intents, bagsFirst].map((order) => ({ intents: order, due: project(records, order).due }));
  return orders.sort((a, b) => a.due - b.due)[0]!;
}

/** Reservations that bring a refund go first, since a gift card that takes it can then pay for the others. */
export function quote(
  records: Records,
  intents: readonly Intent[],
): { quotes: Quote<Intent>[]; denials: Denial[] } {
  const staged = intents.toSorted((a, b) => rankOf(a) - rankOf(b));
  const chains = distinct(staged.flatMap(({ subject }) => subject ?? []))
    .map((id) =>
      cheapestOrder(
        records,
        staged.filter(({ subject }) => subject === id),
      ),
    )
    .sort((a, b) => Number(b.due < 0) - Number(a.due < 0));
  const ordered = [...chains.flatMap((chain) => chain.intents), ...staged.filter(({ subject }) => !subject)];
  const { priced, denials } = project(records, ordered);
  const quotes = priced.map(({ intent, call, action, due }) => ({
    intent,
    call,
    action,
    occasion: intent.compensates,
    price: due === 0 ? null : dueText(due),
  }));
  return { quotes, denials };
}

/** The total of several writes, and how it falls on each method once they are chosen. */
export function overall(records: Records, quotes: readonly (Quote<Intent> | PlannedWrite<Intent>)[]): string {
  const projection = records.projection();
  const all = quotes.map(({ intent, call }) => {
    const priced = intent.price(projection);
    advance(projection, priced, call);
    return { ...priced, moves: movesOf(priced, call) };
  });
  const unread = records.unreadable.map((id) => `I could not read reservation ${id}, so it is left out.`);
  const isOffer = quotes.every((each) => 'terms' in each);
  const asides = isOffer ? distinct([...all.flatMap(({ aside }) => aside ?? []), ...unread]) : [];
  if (all.length === 1) return asides.join(' ');
  const dues = all.map(({ due }) => due);
  const [charged, refunded] = [sum(dues.filter((due) => due > 0)), -sum(dues.filter((due) => due < 0))];
  const both =
    charged > 0 && refunded > 0 ? ` (${dollars(charged)} charged and ${dollars(refunded)} refunded)` : '';
  const shares = byMethod(all.flatMap(({ moves }) => moves).filter(({ amount }) => amount > 0));
  const chosen = shares.length > 1 && shares.every(({ payment_id: id }) => id !== '');
  const spread = chosen ? [`You would pay ${paymentsText(records, shares)}.`] : [];
  return [`In all, that means ${dueText(sum(dues))}${both}.`, ...spread, ...asides].join(' ');
}
