import { consentIn } from './consent.js';
import type { Desk, Pack, Proposal } from './pack.js';
import { keyOf } from './tools.js';

const MAX_OFFERS = 3;

export interface Settlement {
  /** What to tell the customer; empty when the reply neither accepted nor declined. */
  text: string;
  written: boolean;
}

/** The only code that writes: it states the action, waits for a yes, checks the policy and calls. */
export class Executor {
  handedOff = false;
  private pending: Proposal | null = null;
  private justDeclined: string | null = null;
  private readonly offers = new Map<string, number>();

  constructor(
    private readonly desk: Desk,
    private readonly pack: Pack,
  ) {}

  /** A write is not offered when it has been made, was declined a moment ago, or has been offered enough. */
  mayOffer({ call }: Proposal): boolean {
    const key = keyOf(call);
    const worn = (this.offers.get(key) ?? 0) >= MAX_OFFERS;
    return !worn && key !== this.justDeclined && !this.desk.tools.result(call);
  }

  /** The request for confirmation. The customer's next message settles it. */
  offer(proposal: Proposal): string {
    const key = keyOf(proposal.call);
    this.offers.set(key, (this.offers.get(key) ?? 0) + 1);
    this.pending = proposal;
    return `I will ${proposal.summary}\nDo you confirm? (yes/no)`;
  }

  async settle(): Promise<Settlement> {
    const proposal = this.pending;
    this.pending = this.justDeclined = null;
    if (!proposal) return { text: '', written: false };
    const consent = consentIn(this.desk.dialogue.latest);
    if (consent === 'yes' || (consent === 'qualified' && (await this.stillAgreed(proposal)))) {
      return this.execute(proposal);
    }
    if (consent !== 'no') return { text: '', written: false };
    this.justDeclined = keyOf(proposal.call);
    return { text: 'Understood, I have not done that.', written: false };
  }

  private async stillAgreed({ call, summary }: Proposal): Promise<boolean> {
    const chosen = await this.desk.judge.weigh(
      'consent',
      `The agent proposed to ${summary}\nDoes the customer's last message agree to exactly this?`,
      [
        { text: 'Yes, go ahead as proposed', value: true, call },
        { text: 'No, something must be changed or answered first', value: false },
      ],
    );
    return chosen?.value ?? false;
  }

  private async execute({ call }: Proposal): Promise<Settlement> {
    const objection = this.pack.objection(call);
    if (objection) return { text: objection, written: false };
    const { ok, content } = await this.desk.tools.write(call);
    if (!ok)
      return { text: `I am sorry, that did not go through. ${content.slice(0, 200)}.`, written: false };
    this.handedOff = call.name === this.pack.handOff().call.name;
    this.desk.dialogue.noteProgress();
    return { text: this.pack.record(call, content), written: true };
  }
}
