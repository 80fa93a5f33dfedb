import { isCourtesy } from './consent.js';
import type { Executor } from './executor.js';
import { isCued, type PackContext, type CustomerRequest, type LookupAnswer, type Remark } from './pack.js';
import type { CompletePack } from './pack-defaults.js';
import { Planner } from './planner.js';
import type { ReplyBuilder } from './reply.js';
import { RequestFinder } from './request-finder.js';

/** A first choice, its fallback, and one more try. */
const MAX_PASSES = 3;

/** Works out one reply: a response to what was said, answers, refusals, and a plan or questions to end on. */
export class Proposer {
  private readonly finder: RequestFinder;
  private readonly planner: Planner;
  private unfinished = false;

  constructor(
    private readonly context: PackContext,
    private readonly pack: CompletePack,
    executor: Executor,
    private readonly reply: ReplyBuilder,
  ) {
    this.finder = new RequestFinder(context, pack, reply);
    this.planner = new Planner(context, pack, executor, reply);
  }

  /** What the judge should know of the reply so far. */
  get notes(): string[] {
    const says = this.reply.draft.map(
      (part) => `The agent's next message already says: ${part.replace(/\s+/g, ' ').slice(0, 400)}`,
    );
    return [...says, ...this.planner.doubts];
  }

  /**
   * Fills the reply, and returns what it ends on; `null` when nothing is open. The customer may have `replied`
   * to a plan, and `settled` it with a yes or a no.
   */
  async propose(replied: boolean, settled: boolean): Promise<string | null> {
    const { dialogue, judge } = this.context;
    if (settled || !this.unfinished) this.finder.dropNamed();
    // Even a bare "yes" is news when it answers a question.
    const isNews = dialogue.fresh || (this.unfinished && !replied);
    if (isNews) {
      this.finder.reopen();
      this.planner.reopen();
      if (this.unfinished) judge.revisit(!replied);
      else judge.forget();
    }
    const { remark, answers, requests } = await this.finder.take();
    await this.tell(answers);
    const planned = await this.advance(requests, answers.length > 0);
    if (remark && !(remark.kind === 'assent' && (planned || !this.reply.isEmpty)))
      this.reply.acknowledge(remark);
    // Once the customer has said what they want, the other doubts are no longer worth their time.
    const isUnclear = isNews && remark?.kind !== 'assent' && !this.finder.hasNamed;
    const ending =
      planned ?? (isUnclear ? this.finder.askAboutDoubts() : null) ?? (await this.respond(remark));
    this.unfinished = ending !== null;
    dialogue.noteConsidered();
    return ending;
  }

  private async tell(answers: LookupAnswer[]): Promise<void> {
    const texts = await Promise.all(answers.map(async (answer) => answer.narrow?.() ?? answer.compose()));
    for (const text of texts) this.reply.tell(text);
    for (const answer of answers) this.reply.noteSaid(answer.compose());
  }

  private async advance(found: CustomerRequest[], answered: boolean): Promise<string | null> {
    let requests = found;
    for (let pass = 1; ; pass++) {
      const { ending, tryFallback } = await this.planNext(requests, answered, pass === MAX_PASSES);
      if (!tryFallback) return ending;
      this.finder.reopen();
      this.context.judge.forget();
      requests = await this.finder.requests();
    }
  }

  /**
   * First the requests that the customer's words suggest and the refusals, which would be stale a turn later, with
   * all others on the same records. The rest, and then a hand-off, are taken up when those leave nothing to
   * confirm or ask.
   */
  private async planNext(
    requests: CustomerRequest[],
    answered: boolean,
    final: boolean,
  ): ReturnType<Planner['plan']> {
    const { text } = this.context.dialogue;
    const ordinary = requests.filter(({ handsOff, lastResort }) => !handsOff && !lastResort);
    const cued = ordinary.filter((request) => isCued(request, text) || 'say' in request.leadsTo);
    const related = (request: CustomerRequest): boolean =>
      cued.some(
        (other) =>
          other === request ||
          other.dependsOnOthers ||
          (request.subject && other.subject === request.subject),
      );
    const idle = ordinary.length === 0 && !answered;
    const groups = [
      ordinary.filter(related),
      ordinary.filter((request) => !related(request)),
      ...requests
        .filter((request) => !ordinary.includes(request) && (idle || !request.lastResort))
        .map((request) => [request]),
    ];
    for (const group of groups) {
      const planned = await this.planner.plan(group, final);
      if (planned.ending || planned.tryFallback) return planned;
    }
    return { ending: null };
  }

  /** With nothing to do, a message that wants something still gets more than a closing line. */
  private async respond(remark: Remark | undefined): Promise<string | null> {
    const { dialogue } = this.context;
    const { reply } = this;
    if (!reply.isEmpty || remark?.kind === 'assent' || isCourtesy(dialogue.latest)) return null;
    if (!remark && dialogue.fresh) await this.tell(await this.finder.answers('all'));
    if (reply.isEmpty && (dialogue.fresh || dialogue.mayAsk('refusal')))
      for (const denial of reply.lastRefusals) reply.refuse(denial);
    if (!reply.isEmpty) return null;
    if (remark && dialogue.mayAsk('request')) return 'What would you like me to do for you?';
    if (!remark && dialogue.fresh && dialogue.mayAsk('request')) {
      return `I am not sure what you need from me. ${this.pack.scope} What would you like me to do?`;
    }
    reply.tell('I have found no further request that I can act on.');
    return null;
  }
}
