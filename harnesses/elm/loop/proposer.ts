import type { Executor } from './executor.js';
import type { Option } from './judge.js';
import type { Answer, Denial, Desk, Job, Pack, Proposal } from './pack.js';
import { Question, Refusal } from './signals.js';

const MAX_ANSWERS = 4;
const MAX_STEPS = 6;
const MAX_DENIALS_SHOWN = 8;
const MAX_TELLINGS = 3;
const CLOSINGS = [
  'Is there anything else I can help you with?',
  'That is all I can do on this. Is there anything else you need today?',
  'If there is anything else, I am here. Otherwise, thank you and goodbye.',
  'Thank you for contacting us. Unless there is anything else, goodbye.',
];

type Step = { job: Job } | { denial: Denial } | 'none';

/** Works out one reply: answers first, then refusals, and at most one proposal or question to end on. */
export class Proposer {
  private readonly told = new Map<string, number>();
  private closings = 0;

  constructor(
    private readonly desk: Desk,
    private readonly pack: Pack,
    private readonly executor: Executor,
  ) {}

  private get closing(): string {
    return CLOSINGS[this.closings % CLOSINGS.length]!;
  }

  close(): string {
    const { closing } = this;
    this.closings++;
    return closing;
  }

  /** Adds to `reply` the answers to the customer's open questions. */
  async answer(reply: string[], scope: 'cued' | 'all'): Promise<void> {
    const given = new Set<string>();
    while (given.size < MAX_ANSWERS) {
      const options = this.pack
        .answers()
        .filter(({ text, cued }) => !given.has(text) && (cued || scope === 'all'))
        .flatMap((answer) => this.offer(answer));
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
   * The jobs that the customer's words do not suggest are offered when the rest leave nothing to say.
   */
  async advance(reply: string[]): Promise<string | null> {
    const { text } = this.desk.dialogue;
    const jobs = this.pack.jobs();
    const cued = jobs.filter((job) => job.cuedBy(text));
    const ending = await this.chooseAmong(cued, reply, true);
    if (ending || reply.length > 0) return ending;
    return this.chooseAmong(
      jobs.filter((job) => !cued.includes(job)),
      reply,
      false,
    );
  }

  private async chooseAmong(jobs: Job[], reply: string[], cued: boolean): Promise<string | null> {
    const tried = new Set<string>();
    const none: Option<Step> = {
      text: 'None of these is asked for and still open',
      value: 'none',
      say: this.closing,
    };
    while (tried.size < MAX_STEPS) {
      const steps = [...jobs.map((job) => this.step(job, cued)), ...(cued ? this.denials(reply) : [])];
      const options = steps.filter(({ text }) => !tried.has(text));
      if (options.length === 0) break;
      const chosen = await this.desk.judge.weigh<Step>(
        'request',
        `${soFar(reply)}Which request of the customer's should the agent deal with next? Take them in the order ` +
          'asked, and skip what is done, refused or withdrawn.',
        [...options, none],
        none,
      );
      if (!chosen)
        throw new Question('request', 'Could you tell me in a few words what you would like me to do?');
      const step = chosen.value;
      if (step === 'none') break;
      tried.add(chosen.text);
      if ('denial' in step) this.tell(reply, step.denial.say);
      const ending = 'job' in step ? await this.attempt(step.job, reply) : null;
      if (ending) return ending;
    }
    return null;
  }

  /** Two requests that are both cued may both have been made, so either can go first. */
  private step(job: Job, cued: boolean): Option<Step> {
    const source = this.executor.used.has(job.tool)
      ? 'already done; only if a further one is asked for'
      : undefined;
    return { text: job.text, value: { job }, source, call: { name: job.tool }, compatible: cued };
  }

  private offer(answer: Answer): Option<Answer>[] {
    const [call] = this.desk.tools.missing(answer.needs);
    const say = call ? undefined : answer.compose();
    if (say && this.told.has(say) && !this.desk.dialogue.latest.includes('?')) return [];
    return [{ text: answer.text, value: answer, call, say, unlikely: !answer.cued, compatible: true }];
  }

  /** Once a refusal has been told, or passed over before a closing, it returns only when the customer presses. */
  private denials(reply: string[]): Option<Step>[] {
    const open = this.pack.denials().filter(({ say, pressed }) => {
      const times = this.told.get(say) ?? 0;
      const again = pressed && this.desk.dialogue.fresh && times < MAX_TELLINGS;
      return (times + this.closings === 0 || again) && !reply.includes(say);
    });
    return open
      .slice(0, MAX_DENIALS_SHOWN)
      .map((denial) => ({ text: denial.text, value: { denial }, say: denial.say, compatible: true }));
  }

  /** A job's proposal or question; `null` when it was refused or would go in a circle. */
  private async attempt(job: Job, reply: string[]): Promise<string | null> {
    try {
      const proposal = await this.assembleReviewed(job);
      return proposal && this.executor.offer(job, proposal);
    } catch (signal) {
      const { dialogue } = this.desk;
      if (signal instanceof Question)
        return dialogue.mayAsk(signal.topic, job.cuedBy(dialogue.text)) ? signal.message : null;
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
    if (!this.executor.mayOffer(job, proposal)) return null;
    if (job.handsOff) return proposal;
    const verdict = await this.desk.judge.weigh(
      'review',
      `The agent is about to offer to ${proposal.summary}\nIs this what the customer wants, within any limit they set?`,
      // A close call needs no question of its own: the customer is about to be asked.
      [
        { text: 'Yes, this is right', value: true, call: proposal.call, compatible: true },
        { text: 'No, a detail is wrong or it breaks a condition', value: false, compatible: true },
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

function soFar(reply: readonly string[]): string {
  if (reply.length === 0) return '';
  return `The agent's next message already says: ${reply.map((part) => `"${part.slice(0, 200)}"`).join(' ')}\n`;
}
