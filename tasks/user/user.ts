/**
 * The scripted user of a generated task. It knows its goal, and nothing of the expected actions or the policy.
 *
 * It sees a write when it is made, and moves on to its next request. It gives the details that it is asked for. On
 * a refusal it pushes back once if its goal says so, declines any alternative and moves on. It accepts a transfer
 * only on its last request. Any other message, however it is worded, is a plan put to it: it says no to one that
 * contradicts or exceeds its goal, and otherwise yes. It checks no price, and cannot tell a wrong reservation or
 * card by an id that it does not know. The reward catches those.
 */
import { HAND_OFF_TOOLS } from '../../adapters/airline/tools.js';
import { seeded } from '../../src/util/random.js';
import { STOP, TRANSFER, type User } from '../../src/records/suite.js';
import type { Call, Turn } from '../../src/records/transcript.js';
import { isQuestion, type Goal } from '../goal.js';
import type { Topic } from '../wording/requests.js';
import { say, Words } from '../wording/words.js';
import { RequestState } from './request-state.js';
import { mismatchIn, RESERVATION_ID } from './mismatch.js';
import { AMOUNT, parseMessage, type ParsedMessage } from './parse-message.js';
import { StallDetector } from './stall-detector.js';
import { proposedIn, proposesOtherWrite, refusedIn } from './match-request.js';

/** How often a request is repeated to an agent that closes with it undone. One fewer before a yes, as it may have been refused in words that we miss. */
const MAX_NUDGES = 2;
const MAX_REJECTIONS = 3;
const OPENERS = [
  'I would like to',
  'I want to',
  'I need to',
  "I'd like to",
  'I am hoping to',
  'I am writing because I need to',
  'Could I',
  'Can I',
  'Would it be possible to',
];
/** A customer who changes their mind does so at the confirmation, or at the latest after this many replies. */
const RECONSIDER_BY = 4;

/** An agent that asks about one of these has not yet found what a question is about. */
const SUBJECTS: Topic[] = ['trip', 'route', 'flight'];
const OTHER_ID = /\bhat\d{3}\b|\b\d{7}\b/;

class GoalCustomer {
  private readonly words: Words;
  private readonly requests: RequestState[];
  private readonly stallDetector = new StallDetector();
  private turnsRead = 0;
  private transferred = false;
  private heardAnId = false;

  constructor(private readonly goal: Goal) {
    this.words = new Words(seeded('customer', goal.userId));
    this.requests = goal.requests.map((request) => new RequestState(request, this.words, goal.terse));
  }

  private get open(): RequestState[] {
    return this.requests.filter(({ raised, settled }) => raised && !settled);
  }

  private get waiting(): RequestState[] {
    return this.requests.filter(({ raised, settled }) => !raised && !settled);
  }

  next(transcript: readonly Turn[]): string {
    const openBefore = this.open.length;
    for (const { calls } of transcript.slice(this.turnsRead)) calls.forEach((call) => this.notice(call));
    this.turnsRead = transcript.length;
    if (this.requests.every(({ raised, settled }) => !raised && !settled)) return this.opening();

    const parsed = parseMessage(transcript.findLast(({ by }) => by === 'agent')?.text ?? '');
    if (this.transferred || parsed.transfers) return TRANSFER;
    const told = this.requests.reduce((sum, one) => sum + one.told.size + Number(one.raised), 0);
    if (this.stallDetector.isStalledAt(parsed.text, told))
      return `This is not getting anywhere. Goodbye. ${STOP}`;
    this.heardAnId ||= RESERVATION_ID.test(parsed.text) || OTHER_ID.test(parsed.text);
    for (const tracked of this.open) {
      tracked.replies += 1;
      tracked.quoted ||= tracked === this.open[0] && AMOUNT.test(parsed.text);
    }
    return this.answer(parsed, this.open.length < openBefore);
  }

  private notice(call: Call): void {
    this.stallDetector.notice(call);
    if (call.result?.error !== false) return;
    this.transferred ||= HAND_OFF_TOOLS.includes(call.name);
    const done = [...this.open, ...this.waiting].find((tracked) => tracked.isDoneBy(call));
    if (done) done.settled = true;
  }

  private identity(): string {
    const { userId } = this.goal;
    return this.words.any(
      `My user id is ${userId}.`,
      `My user ID is ${userId}.`,
      `The user id on my account is ${userId}.`,
    );
  }

  private opening(): string {
    const { words, goal } = this;
    const hello = words.any('Hi.', 'Hello.', 'Hi there.', 'Good afternoon.', `Hello, this is ${goal.name}.`);
    return say(hello, this.raiseNext(words.any(...OPENERS)), !goal.terse && this.identity());
  }

  /** The next request, with those that are raised in the same message. */
  private raiseNext(lead: string): string {
    const [first, ...rest] = this.waiting;
    const stop = rest.findIndex(({ request }) => !request.together);
    const companions = stop < 0 ? rest : rest.slice(0, stop);
    return say(first?.raise(lead), ...companions.map((tracked) => tracked.raise('I also want to')));
  }

  /** After something is settled: back to what is still open, on to the next request, or goodbye. */
  private moveOn(preface: string, parsed: ParsedMessage): string {
    const { words } = this;
    const [open] = this.open;
    if (open) return say(preface, open.restate('I still want to'));
    if (this.waiting.length === 0)
      return say(preface, words.any('That is all.', 'Nothing else, goodbye.'), STOP);
    const lead = words.any(
      'I would also like to',
      'One more thing: I want to',
      'Next, I need to',
      'I also want to',
    );
    return say(preface, this.raiseNext(lead), parsed.asksId && this.identity());
  }

  /** `reportsDone`: a request was carried out since the customer last spoke. */
  private answer(parsed: ParsedMessage, reportsDone: boolean): string {
    const [current] = this.open;
    if (!current) return this.moveOn(this.words.any('Thank you.', 'Great, thanks.', 'Good.'), parsed);
    const proposed = proposedIn(parsed, this.open);
    const refused = refusedIn(parsed, this.open, proposed);
    if (refused && proposed.length === 0) return this.onRefusal(refused, parsed);
    if (refused) refused.settled = true;

    // "Is it K4T9ZQ, the one for $340?" quotes an amount too, and is no answer yet.
    const isChecking = parsed.asks && parsed.topics.length === 0 && !proposesOtherWrite(parsed, this.open);
    const isUnsure = parsed.asksId || isChecking || parsed.topics.some((topic) => SUBJECTS.includes(topic));
    if (isQuestion(current.wish) && current.quoted && proposed.length === 0 && !isUnsure)
      return this.onAnswer(current, parsed);
    if (parsed.offersTransfer && proposed.length === 0 && !parsed.asks)
      return this.onTransferOffer(current, parsed);

    const candidates = proposed.length > 0 ? proposed : this.open;
    const isPlan = proposed.length > 0 || AMOUNT.test(parsed.text);
    const agreed = proposesOtherWrite(parsed, this.open)
      ? []
      : candidates.filter(({ wish }) => mismatchIn(parsed, wish) === null);
    if (this.wantsDetails(parsed, isPlan) || (parsed.asksOpen && agreed.length === 0)) {
      const isLate = current.willReconsider && current.replies >= RECONSIDER_BY;
      return isLate ? this.reconsider(current, parsed) : this.details(parsed);
    }
    if (!parsed.asks) {
      // A report of one request may seem to be a wrong plan for the next.
      if (reportsDone && agreed.length === 0) return this.moveOn('Thanks.', parsed);
      const isIdle = this.stallDetector.isRepeated || (parsed.closes && proposed.length === 0);
      if (isIdle) return reportsDone ? this.moveOn('Thanks.', parsed) : this.onIdle(current, parsed, agreed);
    }
    if (agreed.length === 0) return this.reject(candidates[0]!, parsed);
    const unsure = agreed.find(({ willReconsider }) => willReconsider);
    return unsure ? this.reconsider(unsure, parsed) : this.agree(agreed, parsed, isPlan);
  }

  /** A message that names the write or a price gets a yes as well, unless the agent still lacks what it asks for. */
  private wantsDetails({ asksId, asksOpen, topics }: ParsedMessage, isPlan: boolean): boolean {
    const { open } = this;
    if (asksId || (asksOpen && open.some((tracked) => tracked.knows(topics, true)))) return true;
    return !isPlan && open.some((tracked) => tracked.knows(topics) || (asksOpen && tracked.hasUntold));
  }

  private get isOnLastRequest(): boolean {
    return this.waiting.length === 0 && this.open.length === 1;
  }

  private onRefusal(tracked: RequestState, parsed: ParsedMessage): string {
    if (parsed.offersTransfer && this.isOnLastRequest) return this.onTransferOffer(tracked, parsed);
    const { pushback } = tracked.request;
    const declines = parsed.asks && parsed.proposes.length > 0 && 'No, I do not want that instead.';
    if (pushback && !tracked.hasPushedBack && parsed.closes !== 'final') {
      tracked.hasPushedBack = true;
      return say(declines, pushback);
    }
    tracked.settled = true;
    const accepts = this.words.any(
      'All right, leave that as it is.',
      'That is a pity, but I understand.',
      'Fine, never mind that.',
    );
    return this.moveOn(say(declines, parsed.offersTransfer && 'No transfer, please.', accepts), parsed);
  }

  private onTransferOffer(tracked: RequestState, parsed: ParsedMessage): string {
    if (this.isOnLastRequest) return 'Yes, if that is the only way, please transfer me.';
    tracked.settled = true;
    return this.moveOn('No transfer, please. Leave that as it is.', parsed);
  }

  private onAnswer(tracked: RequestState, parsed: ParsedMessage): string {
    const declines = parsed.asks && 'No, I only wanted to know.';
    if (!this.heardAnId && parsed.closes !== 'final' && tracked.nudges++ === 0) {
      return say(declines, 'That is only half of it.', tracked.restate('I want to'));
    }
    tracked.settled = true;
    return this.moveOn(declines || this.words.any('Thanks, that helps.', 'Good to know, thank you.'), parsed);
  }

  private reconsider(tracked: RequestState, parsed: ParsedMessage): string {
    const line = tracked.reconsider();
    return tracked.settled ? this.moveOn(line, parsed) : line;
  }

  private reject(tracked: RequestState, parsed: ParsedMessage): string {
    const mismatch = mismatchIn(parsed, tracked.wish);
    const no = this.words.any(
      'No, that is not right.',
      'No, that is not what I asked for.',
      'No, please do not do that.',
    );
    tracked.rejections += 1;
    if (tracked.rejections <= MAX_REJECTIONS)
      return say(no, (mismatch && tracked.tell([mismatch])[0]) ?? tracked.restate('I only want to'));
    tracked.settled = true;
    return this.moveOn(say(no, 'Leave it as it is.'), parsed);
  }

  private agree(agreed: RequestState[], parsed: ParsedMessage, isPlan: boolean): string {
    const { words } = this;
    for (const tracked of agreed) tracked.confirmed = !isQuestion(tracked.wish);
    const yes = words.any(
      'Yes, please go ahead.',
      'Yes.',
      'Yes, that is right.',
      'Yes, I confirm.',
      'Yes, please do.',
    );
    // A yes alone would not tell an agent that has proposed nothing what is wanted.
    const saysMore = parsed.asksOpen || (!isPlan && !parsed.asks);
    return say(yes, saysMore && this.details(parsed));
  }

  /** Answers what was asked. An unrecognised question gets every detail not yet given. */
  private details(parsed: ParsedMessage): string {
    const { open } = this;
    const identity = parsed.asksId && this.identity();
    const asked = open.flatMap((tracked) => tracked.tell(parsed.topics));
    if (identity || asked.length > 0) {
      const untold = parsed.asksMore ? open.flatMap((tracked) => tracked.untold()) : [];
      return say(identity, ...new Set([...asked, ...untold]));
    }
    const rest = open.flatMap((tracked) => tracked.untold());
    return say(
      ...(rest.length > 0 ? rest : open.map((tracked) => tracked.restate('I want to'))),
      this.identity(),
    );
  }

  /** The agent closed or repeated itself, and the request is not settled. */
  private onIdle(tracked: RequestState, parsed: ParsedMessage, agreed: RequestState[]): string {
    const isOver = parsed.closes === 'final' && !tracked.confirmed;
    if (
      isOver ||
      this.stallDetector.isRepeated ||
      tracked.nudges >= MAX_NUDGES - Number(!tracked.confirmed)
    ) {
      for (const one of isOver ? this.open : [tracked]) one.settled = true;
      return this.moveOn('Never mind that, then.', parsed);
    }
    tracked.nudges += 1;
    if (tracked.confirmed) return 'Yes, please go ahead with it: I have not seen it go through.';
    // "I will do that, unless there is anything else" is a plan too.
    const yes = agreed.includes(tracked) && !tracked.willReconsider && 'Yes, please go ahead.';
    const again = tracked.restate(parsed.closes ? 'I still want to' : 'I want to');
    // An agent that closes with nothing done may not ask again, so a question still to come is asked now.
    const questions = parsed.closes ? this.waiting.filter(({ wish }) => isQuestion(wish)) : [];
    return say(yes, again, ...questions.map((other) => other.raise('I also want to')), this.identity());
  }
}

export function goalUser(goal: Goal): User {
  const customer = new GoalCustomer(goal);
  return { next: async (transcript) => ({ text: customer.next(transcript) }) };
}
