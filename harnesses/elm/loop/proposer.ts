import { isCourtesy } from './consent.js';
import type { Executor } from './executor.js';
import type { Desk, Job, Pack, Remark } from './pack.js';
import { Planner } from './planner.js';
import type { Reply } from './reply.js';
import { Survey } from './survey.js';

/** A first choice, its fallback, and one more try. */
const MAX_PASSES = 3;

/** Works out one reply: a response to what was said, answers, refusals, and a plan or questions to end on. */
export class Proposer {
  private readonly survey: Survey;
  private readonly planner: Planner;
  private unfinished = false;

  constructor(
    private readonly desk: Desk,
    private readonly pack: Pack,
    executor: Executor,
    private readonly reply: Reply,
  ) {
    this.survey = new Survey(desk, pack, reply);
    this.planner = new Planner(desk, pack, executor, reply);
  }

  /** What the judge should know of the reply so far. */
  get notes(): string[] {
    const says = this.reply.draft.map(
      (part) => `The agent's next message already says: ${part.replace(/\s+/g, ' ').slice(0, 400)}`,
    );
    return [...says, ...this.planner.doubts];
  }

  /** Fills the reply, and returns what it ends on; `null` when nothing is open. `replied`: to a plan. */
  async propose(replied: boolean): Promise<string | null> {
    const { dialogue, judge } = this.desk;
    // Even a bare "yes" is news when it answers a question.
    if (dialogue.fresh || (this.unfinished && !replied)) {
      this.survey.reopen();
      this.planner.reopen();
      if (this.unfinished) judge.revisit(!replied);
      else judge.forget();
    }
    const { remark, answers, jobs } = await this.survey.take();
    for (const answer of answers) this.reply.tell(answer.compose());
    const planned = await this.advance(jobs, answers.length > 0);
    if (remark && !(remark.kind === 'assent' && (planned || !this.reply.isEmpty)))
      this.reply.acknowledge(remark);
    const ending = planned ?? (await this.respond(remark));
    this.unfinished = ending !== null;
    dialogue.noteConsidered();
    return ending;
  }

  private async advance(found: Job[], answered: boolean): Promise<string | null> {
    let jobs = found;
    for (let pass = 1; ; pass++) {
      const { ending, rethink } = await this.planNext(jobs, answered, pass === MAX_PASSES);
      if (!rethink) return ending;
      this.survey.reopen();
      this.desk.judge.forget();
      jobs = await this.survey.jobs();
    }
  }

  /**
   * First the jobs that the customer's words suggest and the refusals, which would be stale a turn later, with
   * all others on the same records. The rest, and then a hand-off, are taken up when those leave nothing to
   * confirm or ask.
   */
  private async planNext(jobs: Job[], answered: boolean, final: boolean): ReturnType<Planner['plan']> {
    const { text } = this.desk.dialogue;
    const ordinary = jobs.filter(({ handsOff, lastResort }) => !handsOff && !lastResort);
    const cued = ordinary.filter((job) => job.cuedBy(text) || 'say' in job.leadsTo);
    const related = (job: Job): boolean =>
      cued.some(
        (other) => other === job || other.hangsOnOthers || (job.subject && other.subject === job.subject),
      );
    const idle = ordinary.length === 0 && !answered;
    const groups = [
      ordinary.filter(related),
      ordinary.filter((job) => !related(job)),
      ...jobs.filter((job) => !ordinary.includes(job) && (idle || !job.lastResort)).map((job) => [job]),
    ];
    for (const group of groups) {
      const planned = await this.planner.plan(group, final);
      if (planned.ending || planned.rethink) return planned;
    }
    return { ending: null };
  }

  /** With nothing to do, a message that wants something still gets more than a closing line. */
  private async respond(remark: Remark | undefined): Promise<string | null> {
    const { dialogue } = this.desk;
    const { reply } = this;
    if (!reply.isEmpty || remark?.kind === 'assent' || isCourtesy(dialogue.latest)) return null;
    if (!remark && dialogue.fresh)
      for (const answer of await this.survey.answers('all')) reply.tell(answer.compose());
    if (reply.isEmpty) for (const denial of reply.standing) reply.refuse(denial);
    if (!reply.isEmpty) return null;
    if (remark && dialogue.mayAsk('request')) return 'What would you like me to do for you?';
    if (!remark && dialogue.fresh && dialogue.mayAsk('request')) {
      return `I am not sure what you need from me. ${this.pack.scope} What would you like me to do?`;
    }
    reply.tell('I have found no further request that I can act on.');
    return null;
  }
}
