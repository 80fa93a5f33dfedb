import { mentions } from '../text/words.js';
import { consentIn } from './consent.js';
import { isCued, type PackContext, type CustomerRequest, type PlannedWrite } from './pack.js';
import type { CompletePack } from './pack-defaults.js';
import { denialText } from './signals.js';
import { keyOf } from './tools.js';

const MAX_OFFERS = 4;
/** With fewer new words than this since an offer, the customer has only restated themselves. */
const NEWS_WORDS = 3;
const RECONSIDERS = /\b(instead|actually|again|after all|anyway|changed my mind|second thoughts?)\b/i;
const NOT_DONE = 'Understood, I have not done that.';
const UNCHANGED = 'I have gone through the plan again with what you said, and found nothing to change in it.';

/** A write, with the request that it came from. */
export interface Proposal {
  step: PlannedWrite;
  request: CustomerRequest;
}

type ConsentReading = 'agrees' | 'declines' | 'neither' | 'unsure';
type WriteOutcome = { result: string } | { failure: string; mayBeMade?: true };

const identityOf = ({ step }: Proposal): string => `${keyOf(step.call)} ${step.occasion ?? ''}`;
const sentence = ({ step }: Proposal): string => `${step.action}. ${step.terms}`.trim();

/** The only code that writes: it states a plan, waits for a yes, checks the policy and calls. */
export class Executor {
  handedOff = false;
  private pending: Proposal[] = [];
  /** The last reply may have been agreement, but it held no clear yes, or the judge was unsure of it. */
  private needsPlainYes = false;
  /** The plan that the last reply queried, with neither a yes nor a no. */
  private queried: Proposal[] = [];
  private justDeclined = new Set<string>();
  private readonly declined = new Set<string>();
  /** The writes of the last plan that was declined as a whole, which leaves open which of them was unwanted. */
  private readonly doubted = new Set<string>();
  /** Such a plan is being put a write at a time. */
  private isSplitting = false;
  private readonly made = new Set<string>();
  private readonly offers = new Map<string, { times: number; vocabulary: number; heard: string }>();

  constructor(
    private readonly context: PackContext,
    private readonly pack: CompletePack,
  ) {}

  /** A plan has been put to the customer, and not yet settled. */
  get isWaiting(): boolean {
    return this.pending.length > 0;
  }

  /** No write is made twice or offered without end. A declined one waits for the customer to ask for it again. */
  mayOffer(proposal: Proposal): boolean {
    const { dialogue } = this.context;
    const key = identityOf(proposal);
    const offered = this.offers.get(key);
    if (!offered) return true;
    if (offered.times >= MAX_OFFERS || this.made.has(key)) return false;
    const raised = isCued(proposal.request, dialogue.latest) || RECONSIDERS.test(dialogue.latest);
    // Offered before the customer spoke of it, a write can be asked for in the very message that declines it.
    const { subject } = proposal.request;
    const signs = [
      (words: string) => isCued(proposal.request, words),
      (words: string) => subject !== undefined && mentions(words, subject),
    ];
    if (this.justDeclined.has(key))
      return signs.some((sign) => sign(dialogue.latest) && !sign(offered.heard));
    const reopened = raised && dialogue.vocabulary.size >= offered.vocabulary + NEWS_WORDS;
    return reopened || !this.declined.has(key);
  }

  wasJustDeclined(proposal: Proposal): boolean {
    return this.justDeclined.has(identityOf(proposal));
  }

  /**
   * The request for confirmation, which the customer's next message settles. A plan that was declined and has
   * not changed is put a write at a time.
   */
  offer(plan: Proposal[]): string {
    const isDoubted = plan.every((proposal) => this.doubted.has(identityOf(proposal)));
    this.isSplitting = isDoubted && (this.isSplitting || plan.length === this.doubted.size);
    this.pending = this.isSplitting ? plan.slice(0, 1) : plan;
    const { text, vocabulary } = this.context.dialogue;
    for (const proposal of this.pending) {
      const key = identityOf(proposal);
      const times = (this.offers.get(key)?.times ?? 0) + 1;
      this.offers.set(key, { times, vocabulary: vocabulary.size, heard: text });
      this.declined.delete(key);
    }
    const plainly = this.needsPlainYes ? 'I act only on a plain yes. ' : '';
    const stands = this.queried.map(identityOf).join() === this.pending.map(identityOf).join();
    return `${stands ? `${UNCHANGED}\n` : ''}I will ${this.described(this.pending)}\n${plainly}Do you confirm? (yes/no)`;
  }

  /** Acts on the reply to a plan. Returns what to tell the customer, unless they neither accepted nor declined. */
  async settle(): Promise<string | null> {
    const plan = this.pending;
    this.pending = [];
    this.queried = [];
    this.justDeclined = new Set();
    this.needsPlainYes = false;
    if (plan.length === 0) return null;
    const consent = consentIn(this.context.dialogue.latest, this.described(plan));
    const reading = consent === 'yes' ? 'agrees' : consent === 'no' ? 'declines' : await this.read(plan);
    if (reading === 'declines') return this.decline(plan);
    if (reading === 'agrees' && consent !== 'unclear') return this.execute(plan);
    this.needsPlainYes = reading !== 'neither';
    if (reading === 'neither' && this.context.dialogue.fresh) this.queried = plan;
    return null;
  }

  private described(plan: Proposal[]): string {
    const overall = this.pack.overall(plan.map(({ step }) => step));
    if (plan.length === 1) return `${sentence(plan[0]!)} ${overall}`.trim();
    const lines = plan.map((proposal, index) => {
      const text = sentence(proposal);
      return `${index + 1}. ${text[0]!.toUpperCase()}${text.slice(1)}`;
    });
    return ['do the following, in this order:', ...lines, overall].join('\n').trim();
  }

  /** A doubt is no yes: the plan is simply put again. */
  private async read(plan: Proposal[]): Promise<ConsentReading> {
    const { sure } = await this.context.judge.rank<ConsentReading>({
      question: `The agent proposed to ${this.described(plan)}\nWhat does the customer's last message, "${this.context.dialogue.latest.slice(0, 600)}", say to this?`,
      options: [
        {
          text: 'It agrees to all of it as proposed, and any condition that it sets is met. It may go on to another matter',
          value: 'agrees',
          call: plan[0]!.step.call,
        },
        { text: 'It turns it down', value: 'declines', say: NOT_DONE },
        {
          text: 'Something in it must be changed, added or answered first, or it wants a further change to the same record',
          value: 'neither',
        },
      ],
      oneOff: true,
    });
    return sure?.value ?? 'unsure';
  }

  private decline(plan: Proposal[]): string {
    const keys = plan.map(identityOf);
    if (plan.length === 1) this.justDeclined = new Set(keys);
    else this.doubted.clear();
    for (const key of keys) (plan.length === 1 ? this.declined : this.doubted).add(key);
    return NOT_DONE;
  }

  /** Stops at the first write that fails, since the later ones were priced on it. */
  private async execute(plan: Proposal[]): Promise<string> {
    const receipts: string[] = [];
    let failure: string | undefined;
    for (const proposal of plan) {
      const { step, request } = proposal;
      const ruleBrokenBy = this.pack.ruleBrokenBy(step.call);
      const outcome: WriteOutcome = ruleBrokenBy
        ? { failure: denialText(ruleBrokenBy) }
        : await this.write(step);
      // What is known not to have been made may be asked for again.
      ('failure' in outcome && !outcome.mayBeMade ? this.declined : this.made).add(identityOf(proposal));
      if ('failure' in outcome) {
        ({ failure } = outcome);
        break;
      }
      receipts.push(this.pack.record(step, outcome.result));
      this.handedOff = request.handsOff ?? false;
    }
    if (receipts.length > 0) this.noteProgress();
    if (this.handedOff) return receipts.join(' ');
    const done =
      receipts.length > 0 ? ['Done.', ...receipts, this.pack.runningTotal()].join(' ').trim() : null;
    return [done, failure].filter(Boolean).join('\n\n');
  }

  private noteProgress(): void {
    this.context.dialogue.noteProgress();
    this.context.judge.forget();
    for (const offered of this.offers.values()) offered.times = 0;
  }

  /** A write is repeated only when the fault may be a passing one and the records show that it was not made. */
  private async write(step: PlannedWrite, retries: number = 1): Promise<WriteOutcome> {
    const { ok, content, transient } = await this.context.tools.write(step.call);
    const found = ok ? { result: content } : await this.pack.readBack(step.call);
    if (typeof found === 'object') return found;
    const tried = `I am sorry, I tried to ${step.action}.`;
    const error = content.slice(0, 200);
    if (found === 'unknown') {
      const doubt = transient ? ' I could not find out whether it went through.' : '';
      return {
        failure: `${tried} That failed (${error}), and I have not tried again.${doubt}`,
        mayBeMade: true,
      };
    }
    if (transient && retries > 0) return this.write(step, retries - 1);
    return { failure: `${tried} It did not go through (${error}).` };
  }
}
