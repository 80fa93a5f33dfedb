/** How each write of a plan is paid, from the balances that the writes before it leave. */
import type { Option } from '../loop/choice.js';
import type { Quote, PlannedWrite } from '../loop/pack.js';
import { isSignal, outcomeOf, Clarification, Refusal, type Signal } from '../loop/signals.js';
import type { ToolCall } from '../loop/tools.js';
import { amountsIn } from '../text/numbers.js';
import { dollars, listed, sum } from '../text/words.js';
import { said, type AirlineContext } from './references.js';
import { dueText, methodName, methodText, paymentsText, sumText } from './describe.js';
import { balanceOf, canSettle, mayCombine, total } from './fares.js';
import { advance, type Intent, type Priced } from './plan.js';
import type { Records } from './records.js';
import { ruleBrokenBy, RULES } from './rules.js';
import { leastOnCredit } from './gift-cards.js';
import type { Method, Payment, Reservation } from './types.js';

type Paid = Pick<PlannedWrite, 'call' | 'terms'>;

const adding = (call: ToolCall, more: object): ToolCall => ({
  ...call,
  arguments: { ...call.arguments, ...more },
});

/** What sets a method apart, so that "my smaller gift card" or "the original payment" can be recognised. */
function methodNotes(records: Records, method: Method, reservation?: Reservation): string {
  const peers = records.methods.filter(({ source }) => source === method.source).map(balanceOf);
  const ranked = method.source !== 'credit_card' && peers.length > 1;
  const notes = [
    method.id,
    reservation?.payment_history[0]?.payment_id === method.id && 'the original payment method',
    ranked && balanceOf(method) === Math.max(...peers) && 'the largest of its kind',
    ranked && balanceOf(method) === Math.min(...peers) && 'the smallest of its kind',
  ];
  return notes.filter(Boolean).join('; ');
}

/** For each method, what choosing it for this charge means for the credit card once the later ones are paid too. */
function giftCardNotes(
  records: Records,
  usable: Method[],
  due: number,
  later: number[],
): Map<Method, string> {
  const gifts = records.methods.filter(({ source }) => source === 'gift_card');
  if (due <= 0 || later.length === 0 || gifts.length === 0) return new Map();
  const totals = usable.flatMap((method) => {
    const rest = leastOnCredit(
      later,
      gifts.map((gift) => balanceOf(gift) - (gift === method ? due : 0)),
    );
    return rest === null ? [] : { method, credit: rest + (gifts.includes(method) ? 0 : due) };
  });
  const least = Math.min(...totals.map(({ credit }) => credit));
  const best = totals.filter(({ credit }) => credit === least);
  const decides = totals.length === usable.length && best.length < totals.length;
  return new Map(
    decides ? best.map(({ method }) => [method, 'leaves the least of the whole plan for a credit card']) : [],
  );
}

/** The one method that pays for a change, or takes its refund. `later` are the plan's further charges. */
async function settlement(
  { judge, records }: AirlineContext,
  { call, due, after, action }: Priced,
  later: number[],
): Promise<Paid> {
  const usable = records.methods.filter((method) => canSettle(method, due));
  if (usable.length === 0) {
    const why = `it means ${dueText(due)}, and no one credit card or gift card in your profile covers that`;
    throw new Refusal({ what: action, why });
  }
  const thrift = giftCardNotes(records, usable, due, later);
  const chosen = await judge.find({
    topic: 'payment',
    question:
      `To ${action} means ${dueText(due)}. These methods can settle it. Which does the customer want?` +
      (due > 0 ? '' : ' If they have not said, take the original one.'),
    options: usable.map((method) => ({
      text: methodText(records, method),
      value: method,
      source: [methodNotes(records, method, after), thrift.get(method)].filter(Boolean).join('; '),
      call: adding(call, { payment_id: method.id }),
      compatible: due === 0,
    })),
    lead: `Which payment method would you like to use for reservation ${after?.reservation_id}?`,
    exhaustive: true,
  });
  // The tool wants a method even when no money moves, which is nothing to trouble the customer with.
  const method = chosen?.value ?? (due === 0 ? usable[0] : undefined);
  if (!method) {
    const names = listed(usable.map((each) => methodText(records, each)));
    const text = `Which payment method would you like to use for reservation ${after?.reservation_id}? I can use your ${names}.`;
    throw new Clarification('payment', text);
  }
  const terms =
    due === 0 ? 'There is no charge.' : `That is ${dueText(due)} to your ${methodName(records, method.id)}.`;
  return { call: adding(call, { payment_id: method.id }), terms };
}

/** Each method that may come next, paying as much as it can or a sum that the customer named. */
function nextPayments(
  { records, dialogue }: AirlineContext,
  call: ToolCall,
  split: Payment[],
  due: number,
): Option<Payment>[] {
  const used = split.map(({ payment_id }) => records.user.payment_methods[payment_id]!);
  const usable = records.methods.filter((method) => balanceOf(method) > 0 && mayCombine([...used, method]));
  const named = usable.length > 1 ? amountsIn(dialogue.text) : [];
  // "My $250 certificate" names a method, and seldom a share of the price.
  const balances = records.methods.map(balanceOf);
  const options = usable.flatMap((method) => {
    const most = Math.min(due, balanceOf(method));
    return [most, ...named.filter((amount) => amount > 0 && amount < most)].map((amount) => {
      const value = { payment_id: method.id, amount };
      const lost = method.source === 'certificate' ? method.amount - amount : 0;
      const notes = amount === most ? methodNotes(records, method) : said(dollars(amount));
      return {
        text: `${dollars(amount)} from ${methodText(records, method)}`,
        value,
        source: lost > 0 ? `${notes}; the other ${dollars(lost)} of it is lost` : notes,
        call: adding(call, { payment_methods: [...split, value] }),
        compatible: amount === most && method.source === 'gift_card' && amount < due,
        partial: amount < most,
        unlikely: amount < most && balances.includes(amount),
      };
    });
  });
  return options.sort((a, b) => Number(a.partial) - Number(b.partial));
}

async function splitPayment(c: AirlineContext, { call, due: price }: Priced): Promise<Paid> {
  const { records } = c;
  const split: Payment[] = [];
  const methods = listed(records.methods.map((method) => methodText(records, method)));
  for (let due = price; due > 0; due = sum([price, -total(split)])) {
    const paid = split.length > 0 ? ` So far: ${paymentsText(records, split)}; ${dollars(due)} is left.` : '';
    const payment = await c.judge.pick({
      topic: 'payment',
      question:
        `The new booking costs ${dollars(price)}.${paid} Which payment comes next? Use only what the customer wants ` +
        'to use: a certificate first, then gift cards, then a credit card, unless they give another order.',
      options: nextPayments(c, call, split, due),
      exhaustive: split.length === 0,
      ask: `Which payment methods would you like to use for the new booking? You have your ${methods}. Note that ${RULES.bookingPayment.why}.`,
    });
    split.push(payment);
  }
  return {
    call: adding(call, { payment_methods: split }),
    terms: `You will be charged ${sumText(records, split)}.`,
  };
}

async function paid(c: AirlineContext, priced: Priced, later: number[]): Promise<Paid> {
  const { payment, call } = priced;
  if (typeof payment === 'object') return { call, terms: payment.terms };
  return payment === 'split' ? splitPayment(c, priced) : settlement(c, priced, later);
}

/**
 * The judge is asked about all the changes at once. An answer stands unless an earlier write has moved a
 * balance, and then that question is put again.
 */
export async function pay(
  c: AirlineContext,
  quotes: readonly Quote<Intent>[],
): Promise<(PlannedWrite<Intent> | Signal)[]> {
  const unpaid = c.records.projection();
  const prices = quotes.map(({ intent }) => {
    const priced = intent.price(unpaid);
    advance(unpaid, priced);
    return priced;
  });
  const chargesAfter = (index: number): number[] =>
    prices.slice(index + 1).flatMap(({ payment, due }) => (payment === 'one method' && due > 0 ? due : []));
  const atOnce = await Promise.all(
    prices.map((priced, index) =>
      priced.payment === 'one method' ? outcomeOf(() => paid(c, priced, chargesAfter(index))) : undefined,
    ),
  );
  const records = c.records.projection();
  const steps: (PlannedWrite<Intent> | Signal)[] = [];
  for (const [index, quote] of quotes.entries()) {
    const priced = quote.intent.price(records);
    const untouched = JSON.stringify(records.methods) === JSON.stringify(c.records.methods);
    const outcome =
      (untouched && atOnce[index]) ||
      (await outcomeOf(() => paid({ ...c, records }, priced, chargesAfter(index))));
    const denial = isSignal(outcome) ? null : ruleBrokenBy(records, outcome.call);
    steps.push(denial ? new Refusal(denial) : isSignal(outcome) ? outcome : { ...quote, ...outcome });
    advance(records, priced, isSignal(outcome) ? priced.call : outcome.call);
  }
  return steps;
}
