import { consentIn } from './consent.js';
import type { Desk, Job, Pack, Proposal } from './pack.js';
import { Question } from './signals.js';
import { keyOf } from './tools.js';

const MAX_OFFERS = 4;
/** With fewer new words than this since an offer, the customer has only restated themselves. */
const NEWS_WORDS = 3;
const RECONSIDERS = /\b(instead|actually|after all|anyway|changed my mind|second thoughts?)\b/i;

/** The only code that writes: it states the action, waits for a yes, checks the policy and calls. */
export class Executor {
  handedOff = false;
  /** The tools that have been used for a write. */
  readonly used = new Set<string>();
  private pending: (Proposal & { job: Job }) | null = null;
  private justDeclined: string | null = null;
  private readonly declined = new Set<string>();
  private readonly offers = new Map<string, { times: number; vocabulary: number }>();

  constructor(
    private readonly desk: Desk,
    private readonly pack: Pack,
  ) {}

  /** No call is made twice or offered without end. A declined one waits for the customer to reopen the matter. */
  mayOffer(job: Job, { call }: Proposal): boolean {
    const { dialogue, tools } = this.desk;
    const key = keyOf(call);
    const offered = this.offers.get(key);
    if (!offered) return true;
    if (offered.times >= MAX_OFFERS || key === this.justDeclined || tools.result(call)) return false;
    const raised = job.cuedBy(dialogue.latest) || RECONSIDERS.test(dialogue.latest);
    const reopened = raised && dialogue.vocabulary.size >= offered.vocabulary + NEWS_WORDS;
    return reopened || !this.declined.has(key);
  }

  /** The request for confirmation. The customer's next message settles it. */
  offer(job: Job, proposal: Proposal): string {
    const key = keyOf(proposal.call);
    const times = (this.offers.get(key)?.times ?? 0) + 1;
    this.offers.set(key, { times, vocabulary: this.desk.dialogue.vocabulary.size });
    this.declined.delete(key);
    this.pending = { ...proposal, job };
    return `I will ${proposal.summary}\nDo you confirm? (yes/no)`;
  }

  /** Acts on the reply to a proposal. Returns what to tell the customer, unless they neither accepted nor declined. */
  async settle(): Promise<string | null> {
    const proposal = this.pending;
    this.pending = this.justDeclined = null;
    if (!proposal) return null;
    const consent = consentIn(this.desk.dialogue.latest);
    if (consent === 'yes' || (consent === 'qualified' && (await this.stillAgreed(proposal)))) {
      return this.execute(proposal);
    }
    if (consent !== 'no') return null;
    this.justDeclined = keyOf(proposal.call);
    this.declined.add(this.justDeclined);
    return 'Understood, I have not done that.';
  }

  /** A close call is no yes: the proposal is simply put again. */
  private async stillAgreed({ call, summary }: Proposal): Promise<boolean> {
    const question = `The agent proposed to ${summary}\nDoes the customer's last message agree to exactly this?`;
    const options = [
      { text: 'Yes, go ahead as proposed', value: true, call },
      { text: 'No, something must be changed or answered first', value: false },
    ];
    try {
      return (await this.desk.judge.weigh('consent', question, options))?.value ?? false;
    } catch (signal) {
      if (signal instanceof Question) return false;
      throw signal;
    }
  }

  private async execute({ call, job }: Proposal & { job: Job }): Promise<string | null> {
    const objection = this.pack.objection(call);
    if (objection) return objection;
    const { ok, content } = await this.desk.tools.write(call);
    if (!ok) return `I am sorry, that did not go through. ${content.slice(0, 200)}.`;
    this.handedOff = job.handsOff ?? false;
    this.used.add(call.name);
    this.desk.dialogue.noteProgress();
    return this.pack.record(call, content);
  }
}
