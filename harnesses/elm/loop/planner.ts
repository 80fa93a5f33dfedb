import { distinct } from '../text/words.js';
import type { Executor, Proposal } from './executor.js';
import { isCued, type PackContext, type CustomerRequest, type Quote } from './pack.js';
import type { CompletePack } from './pack-defaults.js';
import type { ReplyBuilder } from './reply.js';
import {
  denialText,
  isSignal,
  outcomeOf,
  Clarification,
  clarificationsIn,
  Refusal,
  type Denial,
} from './signals.js';
import { keyOf } from './tools.js';

const MAX_QUESTIONS = 3;
const WHAT_DIFFERS = 'What would you like to be different?';

type Verdict = 'right' | 'over limit' | 'mistaken';

/** `ending` is a plan to confirm or questions. With `tryFallback`, a write fell through and a fallback may apply. */
export interface Planned {
  ending: string | null;
  tryFallback?: true;
}

const priced = ({ action, price }: Quote): string => (price ? `${action}, which means ${price}` : action);
const overLimit = (quote: Quote): string =>
  `I looked into what it would take to ${priced(quote)}. That is outside the terms you set, so I have left it out.`;

/** Turns all the open requests into one plan: details, then order and prices, then limits, then payment. */
export class Planner {
  /** The writes that the judge has found fault with since the customer last said anything new. */
  private readonly rejections = new Map<string, { verdict: Verdict; action: string }>();

  constructor(
    private readonly context: PackContext,
    private readonly pack: CompletePack,
    private readonly executor: Executor,
    private readonly reply: ReplyBuilder,
  ) {}

  /** For the judge, so that a second try does not repeat the first. */
  get doubts(): string[] {
    return [...this.rejections.values()].flatMap(({ verdict, action }) =>
      verdict === 'mistaken' ? [`On review this seemed not to be what the customer wants: ${action}.`] : [],
    );
  }

  reopen(): void {
    this.rejections.clear();
  }

  /** Adds refusals to the reply. Unless `final`, it stops at a write that falls through. */
  async plan(requests: readonly CustomerRequest[], final: boolean): Promise<Planned> {
    const outcomes = await Promise.all(
      requests.map((request) => outcomeOf(() => request.assemble(requests))),
    );
    for (const outcome of outcomes) if (outcome instanceof Refusal) this.refuse(outcome.denial);
    const engaged = requests.some((request) => isCued(request, this.context.dialogue.text));
    const asked = this.ask(clarificationsIn(outcomes), engaged);
    if (asked) return { ending: asked };
    const intents = new Map(
      outcomes.flatMap((outcome, index) => (isSignal(outcome) ? [] : [[outcome, requests[index]!]])),
    );
    return this.complete(intents, final);
  }

  /** Leaving a write out can change the price of the others, so the rest are then gone through again. */
  private async complete(intents: Map<unknown, CustomerRequest>, final: boolean): Promise<Planned> {
    const { quotes, denials } = this.pack.quote([...intents.keys()]);
    for (const denial of denials) this.refuse(denial);
    if (quotes.length === 0) return { ending: null };
    const without = (dropped: Quote[]): Promise<Planned> => {
      for (const { intent } of dropped) intents.delete(intent);
      return this.complete(intents, final);
    };
    const known = quotes.filter(({ call }) => this.rejections.get(keyOf(call))?.verdict === 'over limit');
    if (known.length > 0) return without(known);

    // The judge is asked about all three at once. The customer is asked how to pay only for what passes the review.
    const [verdicts, steps, objections] = await Promise.all([
      Promise.all(
        quotes.map((quote) => (intents.get(quote.intent)!.handsOff ? 'right' : this.review(quote, quotes))),
      ),
      this.pack.pay(quotes),
      Promise.all(quotes.map((quote, index) => this.pack.objectionTo(quote, quotes.slice(0, index)))),
    ]);
    const forbidden = quotes.filter((_, index) => objections[index] && verdicts[index] !== 'mistaken');
    for (const quote of forbidden) this.refuse(objections[quotes.indexOf(quote)]!);
    if (forbidden.length > 0) return without(forbidden);
    const rejected = quotes.filter((_, index) => verdicts[index] !== 'right');
    if (rejected.length > 0) {
      const doubted = this.noteRejections(quotes, verdicts);
      if (!final && !doubted) return { ending: null, tryFallback: true };
      const { ending } = await without(rejected);
      if (ending || !doubted) return { ending };
      const text = `I could ${priced(doubted)}.\n${WHAT_DIFFERS}`;
      return { ending: this.ask([new Clarification('review', text)]) };
    }

    const refusals = steps.filter((step) => step instanceof Refusal);
    for (const { denial } of refusals) this.refuse(denial);
    if (refusals.length > 0) return without(quotes.filter((_, index) => steps[index] instanceof Refusal));
    const asked = this.ask(clarificationsIn(steps));
    if (asked) return { ending: `${this.estimate(quotes)}\n${asked}` };

    const proposals = steps.map((step): Proposal | null =>
      isSignal(step) ? null : { step, request: intents.get(step.intent)! },
    );
    const stuck = quotes.filter((_, index) => !proposals[index] || !this.executor.mayOffer(proposals[index]));
    if (stuck.length === 0) return { ending: this.executor.offer(proposals as Proposal[]) };
    const rest = await without(stuck);
    // The request is still open, and all that can be made of it is what was just turned down.
    const atLoss =
      !rest.ending &&
      !rest.tryFallback &&
      proposals.some((each) => each && this.executor.wasJustDeclined(each));
    return atLoss ? { ending: this.ask([new Clarification('review', WHAT_DIFFERS)]) } : rest;
  }

  /** What the customer would get for the money, said before they are asked how to pay. */
  private estimate(quotes: Quote[]): string {
    if (quotes.length === 1) return `I can ${priced(quotes[0]!)}.`;
    const lines = quotes.map((quote) => `- ${priced(quote)}`);
    return ['I can do the following:', ...lines, this.pack.overall(quotes)].join('\n').trim();
  }

  /** Tells the customer what is over their limit. Returns a write that was assembled and found mistaken twice. */
  private noteRejections(quotes: Quote[], verdicts: Verdict[]): Quote | undefined {
    let doubted: Quote | undefined;
    for (const [index, quote] of quotes.entries()) {
      const [verdict, key] = [verdicts[index]!, keyOf(quote.call)];
      if (verdict === 'right') continue;
      if (verdict === 'over limit') this.reply.tell(overLimit(quote));
      else if (this.rejections.has(key)) doubted ??= quote;
      this.rejections.set(key, { verdict, action: quote.action });
    }
    return doubted;
  }

  /** One wrong choice spoils a whole call, and a limit can be checked only against a price. */
  private async review(quote: Quote, all: Quote[]): Promise<Verdict> {
    const whole =
      all.length > 1
        ? ` It is one of ${all.length} changes. ${this.pack.overall(all)} If that breaks a budget, turn down only what the customer would give up.`
        : '';
    // A doubt needs no question of its own: the customer is about to be asked.
    const { sure } = await this.context.judge.rank<Verdict>({
      question: `The agent is about to offer to ${priced(quote)}.${whole}\nIs this what the customer wants?`,
      options: [
        { text: 'Yes', value: 'right', call: quote.call },
        {
          text: 'No, it breaks a budget or another condition that the customer set',
          value: 'over limit',
          say: overLimit(quote),
          compatible: true,
        },
        { text: 'No, a detail is wrong or it was not asked for', value: 'mistaken', compatible: true },
      ],
    });
    return sure?.value ?? 'right';
  }

  /** A refusal is repeated only to a customer who has said something new. */
  private refuse(denial: Denial): void {
    if (this.context.dialogue.fresh || !this.reply.hasSaid(denialText(denial))) this.reply.refuse(denial);
  }

  /** The questions that would not go in a circle, as one message. */
  private ask(questions: Clarification[], engaged: boolean = true): string | null {
    const open = distinct(questions, ({ topic }) => topic);
    const numbered = open.find(({ choice }) => choice);
    const asked = numbered ? [numbered] : open.slice(0, MAX_QUESTIONS);
    return (
      distinct(asked.flatMap((each) => this.context.dialogue.pose(each, engaged) ?? [])).join('\n') || null
    );
  }
}
