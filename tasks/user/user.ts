/** The scripted user of a generated task. It knows its goal, and nothing of the expected actions or the policy. */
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

/** How often a request is repeated to an agent that ignores it. One fewer before a yes, as it may have been refused in words that we miss. */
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

    const asksDetails = parsed.asksId || parsed.topics.length > 0 || parsed.asksOther;
    const isAnswered = isQuestion(current.wish) && current.quoted && proposed.length === 0;
    // "Is it K4T9ZQ, the one for $340?" quotes an amount too, and is no answer yet.
    const isChecking = parsed.asksConfirmation && !proposesOtherWrite(parsed, this.open);
    const isUnsure =
      parsed.asksId || parsed.asksOther || parsed.topics.some((topic) => SUBJECTS.includes(topic));
    if (isAnswered && !isUnsure && !isChecking) return this.onAnswer(current, parsed);
    if (parsed.offersTransfer && proposed.length === 0 && !asksDetails)
      return this.onTransferOffer(current, parsed);
    if (parsed.asksConfirmation)
      return this.onConfirmation(proposed.length > 0 ? proposed : this.open, parsed);
    if (current.willReconsider && current.replies >= RECONSIDER_BY) return this.reconsider(current, parsed);
    if (asksDetails) return this.details(parsed);
    return reportsDone ? this.moveOn('Thanks.', parsed) : this.onStatement(current, parsed);
  }

  private get isOnLastRequest(): boolean {
    return this.waiting.length === 0 && this.open.length === 1;
  }

  private onRefusal(tracked: RequestState, parsed: ParsedMessage): string {
    if (parsed.offersTransfer && this.isOnLastRequest) return this.onTransferOffer(tracked, parsed);
    const { pushback } = tracked.request;
    const declines =
      parsed.asksConfirmation && parsed.proposes.length > 0 && 'No, I do not want that instead.';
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
    const declines = parsed.asksConfirmation && 'No, I only wanted to know.';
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

  private reject(tracked: RequestState, mismatch: Topic | null, parsed: ParsedMessage): string {
    const no = this.words.any(
      'No, that is not right.',
      'No, that is not what I asked for.',
      'No, please do not do that.',
    );
    tracked.rejections += 1;
    if (tracked.rejections <= MAX_REJECTIONS)
      return say(no, (mismatch && tracked.tell([mismatch])[0]) ?? tracked.restate('I want to'));
    tracked.settled = true;
    return this.moveOn(say(no, 'Leave it as it is.'), parsed);
  }

  private onConfirmation(candidates: RequestState[], parsed: ParsedMessage): string {
    const { words } = this;
    const first = candidates[0]!;
    if (proposesOtherWrite(parsed, this.open)) return this.reject(first, null, parsed);
    const agreed = candidates.filter(({ wish }) => mismatchIn(parsed, wish) === null);
    if (agreed.length === 0) return this.reject(first, mismatchIn(parsed, first.wish), parsed);
    const unsure = agreed.find(({ willReconsider }) => willReconsider);
    if (unsure) return this.reconsider(unsure, parsed);
    for (const tracked of agreed) tracked.confirmed = !isQuestion(tracked.wish);
    const yes = words.any(
      'Yes, please go ahead.',
      'Yes.',
      'Yes, that is right.',
      'Yes, I confirm.',
      'Yes, please do.',
    );
    return say(yes, (parsed.asksId || parsed.topics.length > 0) && this.details(parsed));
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

  /** The agent asked nothing, and the request is not settled. */
  private onStatement(tracked: RequestState, parsed: ParsedMessage): string {
    if (parsed.stalls && !parsed.closes) return this.words.any('Sure.', 'All right.', 'Okay, I will wait.');
    const isOver = parsed.closes === 'final' && !tracked.confirmed;
    if (isOver || tracked.nudges >= MAX_NUDGES - Number(!tracked.confirmed)) {
      for (const one of isOver ? this.open : [tracked]) one.settled = true;
      return this.moveOn('Never mind that, then.', parsed);
    }
    tracked.nudges += 1;
    if (tracked.confirmed) return 'I have not seen that go through. Yes, please go ahead with it.';
    const again = tracked.restate(parsed.closes ? 'I still want to' : 'I want to');
    // An agent that closes with nothing done may not ask again, so a question still to come is asked now.
    const questions = parsed.closes ? this.waiting.filter(({ wish }) => isQuestion(wish)) : [];
    return say(again, ...questions.map((other) => other.raise('I also want to')), this.identity());
  }
}

export function goalUser(goal: Goal): User {
  const customer = new GoalCustomer(goal);
  return { next: async (transcript) => ({ text: customer.next(transcript) }) };
}
