import type { Executor } from './executor.js';
import type { Option } from './judge.js';
import type { Answer, Denial, Desk, Job, Pack, Proposal } from './pack.js';
import { Question, Refusal } from './signals.js';

const MAX_ANSWERS = 5;
const MAX_STEPS = 6;
const MAX_DENIALS_SHOWN = 8;
const MAX_TELLINGS = 3;
const CLOSINGS = [
  'Is there anything else I can help you with?',
  'That is all I can do on this. Is there anything else you need today?',
  'If there is anything else, I am here. Otherwise, thank you and goodbye.',
  'Thank you for contacting us. Unless there is anything else, goodbye.',
];

type Step = { job: Job } | { denial: Denial } | 'hand-off' | 'close';

/** Works out one reply: answers first, then refusals, and at most one proposal or question to end on. */
export class Proposer {
  private readonly told = new Map<string, number>();
  private closings = 0;

  constructor(
    private readonly desk: Desk,
    private readonly pack: Pack,
    private readonly executor: Executor,
  ) {}

  close(): string {
    return CLOSINGS[this.closings++ % CLOSINGS.length]!;
  }

  /** Adds to `reply` the answers to the customer's open questions. */
  async answer(reply: string[]): Promise<void> {
    const given = new Set<string>();
    while (given.size < MAX_ANSWERS) {
      const options = this.pack
        .answers()
        .flatMap((answer) => (given.has(answer.text) ? [] : this.offer(answer)));
      const chosen = await this.desk.judge.find({
        topic: 'information',
        question: `${soFar(reply)}Has the customer asked for one of these pieces of information, and not had it yet?`,
        options,
        none: 'No, none of these',
      });
      if (!chosen) return;
      given.add(chosen.value.text);
      await this.desk.tools.read(chosen.value.needs);
      this.tell(reply, chosen.value.compose());
    }
  }

  /**
   * Adds refusals to `reply`, and returns the proposal or question that ends it; `null` when nothing is open.
   * Straight after a write only cued jobs are offered; the rest return with the customer's next message.
   */
  async advance(reply: string[], cuedOnly: boolean): Promise<string | null> {
    const tried = new Set<string>();
    for (let count = 0; count < MAX_STEPS; count++) {
      const options = this.steps(reply, cuedOnly).filter(({ text }) => !tried.has(text));
      const chosen = await this.desk.judge.weigh(
        'request',
        `${soFar(reply)}Which request of the customer's should the agent deal with next? Take them in the order ` +
          'asked, and skip what is done, refused or withdrawn.',
        options,
      );
      if (!chosen)
        throw new Question('request', 'Could you tell me in a few words what you would like me to do?');
      const step = chosen.value;
      if (step === 'close') return null;
      tried.add(chosen.text);
      if (step === 'hand-off') return this.executor.offer(this.pack.handOff());
      if ('denial' in step) this.tell(reply, step.denial.say);
      const ending = 'job' in step ? await this.attempt(step.job, reply) : null;
      if (ending) return ending;
    }
    return null;
  }

  private offer(answer: Answer): Option<Answer>[] {
    const [call] = this.desk.tools.missing(answer.needs);
    const say = call ? undefined : answer.compose();
    if (say && this.told.has(say) && !this.desk.dialogue.latest.includes('?')) return [];
    return [{ text: answer.text, value: answer, call, say, unlikely: !answer.cued, compatible: true }];
  }

  private steps(reply: string[], cuedOnly: boolean): Option<Step>[] {
    const jobs = this.pack.jobs().filter((job) => job.cued || !cuedOnly);
    const denials = this.pack.denials().filter(({ say, pressed }) => {
      const times = this.told.get(say) ?? 0;
      const again = pressed && this.desk.dialogue.fresh && times < MAX_TELLINGS;
      return (times === 0 || again) && !reply.includes(say);
    });
    const handOff = this.pack.handOff();
    return [
      ...jobs.map((job) => ({
        text: job.text,
        value: { job },
        call: { name: job.tool },
        compatible: job.cued,
      })),
      ...denials
        .slice(0, MAX_DENIALS_SHOWN)
        .map((denial) => ({ text: denial.text, value: { denial }, say: denial.say, compatible: true })),
      ...(this.executor.mayOffer(handOff)
        ? [{ text: HAND_OFF, value: 'hand-off' as const, call: { name: handOff.call.name } }]
        : []),
      {
        text: 'Nothing: no request is left open',
        value: 'close',
        say: CLOSINGS[this.closings % CLOSINGS.length],
      },
    ];
  }

  /** A job's proposal or question; `null` when it was refused or would go in a circle. */
  private async attempt(job: Job, reply: string[]): Promise<string | null> {
    try {
      const proposal = await this.assembleReviewed(job);
      return proposal && this.executor.offer(proposal);
    } catch (signal) {
      if (signal instanceof Question) return this.desk.dialogue.mayAsk(signal.topic) ? signal.message : null;
      if (!(signal instanceof Refusal)) throw signal;
      this.tell(reply, signal.message);
      return null;
    }
  }

  /** One wrong choice spoils a whole call, so the judge sees the result, and gets one more go at it. */
  private async assembleReviewed(job: Job, retries: number = 1): Promise<Proposal | null> {
    const proposal = await job.assemble();
    const objection = this.pack.objection(proposal.call);
    if (objection) throw new Refusal(objection);
    if (!this.executor.mayOffer(proposal)) return null;
    const verdict = await this.desk.judge.weigh(
      'review',
      `The agent is about to offer to ${proposal.summary}\nIs this what the customer wants, within any limit they set?`,
      [
        { text: 'Yes, this is right', value: true, call: proposal.call },
        { text: 'No, a detail is wrong or it breaks a condition', value: false },
      ],
    );
    if (verdict?.value !== false) return proposal;
    if (retries > 0) return this.assembleReviewed(job, retries - 1);
    throw new Question('review', `I could ${proposal.summary}\nWhat would you like to be different?`);
  }

  private tell(reply: string[], text: string): void {
    this.told.set(text, (this.told.get(text) ?? 0) + 1);
    if (!reply.includes(text)) reply.push(text);
  }
}

const HAND_OFF = 'Transfer to a human agent, for a request that this agent has no way to handle';

function soFar(reply: readonly string[]): string {
  if (reply.length === 0) return '';
  return `The agent's next message already says: ${reply.map((part) => `"${part.slice(0, 200)}"`).join(' ')}\n`;
}
