/** The scripted user of a generated task. It knows its goal, and nothing of the expected actions or the policy. */
import { HAND_OFF_TOOLS } from '../../adapters/airline/tools.js';
import { seeded } from '../../src/util/random.js';
import { STOP, TRANSFER, type User } from '../../src/records/suite.js';
import type { Call, Turn } from '../../src/records/transcript.js';
import { isQuestion, type Goal } from '../goal.js';
import type { Topic } from '../wording/requests.js';
import { say, Words } from '../wording/words.js';
import { Errand } from './errand.js';
import { faultIn, RESERVATION_ID } from './fault.js';
import { AMOUNT, listen, type Heard } from './listen.js';
import { Patience } from './patience.js';
import { proposedIn, proposesOtherDeed, refusedIn } from './subject.js';

/** One fewer before a yes: a refusal in unfamiliar words must not be drawn out three times. */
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
/** A second thought comes at the confirmation, or by this reply from an agent that does not get that far. */
const RECONSIDER_BY = 4;

/** An agent that asks about one of these has not yet found what a question is about. */
const SUBJECTS: Topic[] = ['trip', 'route', 'flight'];
const OTHER_ID = /\bhat\d{3}\b|\b\d{7}\b/;

class Customer {
  private readonly words: Words;
  private readonly errands: Errand[];
  private readonly patience = new Patience();
  private turnsRead = 0;
  private transferred = false;
  private heardAnId = false;

  constructor(private readonly goal: Goal) {
    this.words = new Words(seeded('customer', goal.userId));
    this.errands = goal.requests.map((request) => new Errand(request, this.words, goal.terse));
  }

  private get open(): Errand[] {
    return this.errands.filter(({ raised, settled }) => raised && !settled);
  }

  private get waiting(): Errand[] {
    return this.errands.filter(({ raised, settled }) => !raised && !settled);
  }

  next(transcript: readonly Turn[]): string {
    const openBefore = this.open.length;
    for (const { calls } of transcript.slice(this.turnsRead)) calls.forEach((call) => this.notice(call));
    this.turnsRead = transcript.length;
    if (this.errands.every(({ raised, settled }) => !raised && !settled)) return this.opening();

    const heard = listen(transcript.findLast(({ by }) => by === 'agent')?.text ?? '');
    if (this.transferred || heard.transfers) return TRANSFER;
    const told = this.errands.reduce((sum, one) => sum + one.told.size + Number(one.raised), 0);
    if (this.patience.runsOutAt(heard.text, told)) return `This is not getting anywhere. Goodbye. ${STOP}`;
    this.heardAnId ||= RESERVATION_ID.test(heard.text) || OTHER_ID.test(heard.text);
    for (const errand of this.open) {
      errand.replies += 1;
      errand.quoted ||= errand === this.open[0] && AMOUNT.test(heard.text);
    }
    return this.answer(heard, this.open.length < openBefore);
  }

  private notice(call: Call): void {
    this.patience.notice(call);
    if (call.result?.error !== false) return;
    this.transferred ||= HAND_OFF_TOOLS.includes(call.name);
    const done = [...this.open, ...this.waiting].find((errand) => errand.isDoneBy(call));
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

  /** The next request, with those that come in the same breath. */
  private raiseNext(lead: string): string {
    const [first, ...rest] = this.waiting;
    const stop = rest.findIndex(({ request }) => !request.together);
    const companions = stop < 0 ? rest : rest.slice(0, stop);
    return say(first?.raise(lead), ...companions.map((errand) => errand.raise('I also want to')));
  }

  /** After something is settled: back to what is still open, on to the next request, or goodbye. */
  private moveOn(preface: string, heard: Heard): string {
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
    return say(preface, this.raiseNext(lead), heard.asksId && this.identity());
  }

  /** `reportsDone`: a request was carried out since the customer last spoke. */
  private answer(heard: Heard, reportsDone: boolean): string {
    const [current] = this.open;
    if (!current) return this.moveOn(this.words.any('Thank you.', 'Great, thanks.', 'Good.'), heard);
    const proposed = proposedIn(heard, this.open);
    const refused = refusedIn(heard, this.open, proposed);
    if (refused && proposed.length === 0) return this.onRefusal(refused, heard);
    if (refused) refused.settled = true;

    const asksDetails = heard.asksId || heard.topics.length > 0 || heard.asksOther;
    const isAnswered = isQuestion(current.wish) && current.quoted && proposed.length === 0;
    // "Is it K4T9ZQ, the one for $340?" quotes an amount too, and is no answer yet.
    const isChecking = heard.asksConfirmation && !proposesOtherDeed(heard, this.open);
    const isUnsure =
      heard.asksId || heard.asksOther || heard.topics.some((topic) => SUBJECTS.includes(topic));
    if (isAnswered && !isUnsure && !isChecking) return this.onAnswer(current, heard);
    if (heard.offersTransfer && proposed.length === 0 && !asksDetails)
      return this.onTransferOffer(current, heard);
    if (heard.asksConfirmation) return this.onConfirmation(proposed.length > 0 ? proposed : this.open, heard);
    if (current.willReconsider && current.replies >= RECONSIDER_BY) return this.reconsider(current, heard);
    if (asksDetails) return this.details(heard);
    return reportsDone ? this.moveOn('Thanks.', heard) : this.onStatement(current, heard);
  }

  private get isOnLastErrand(): boolean {
    return this.waiting.length === 0 && this.open.length === 1;
  }

  private onRefusal(errand: Errand, heard: Heard): string {
    if (heard.offersTransfer && this.isOnLastErrand) return this.onTransferOffer(errand, heard);
    const { pushback } = errand.request;
    const declines = heard.asksConfirmation && heard.proposes.length > 0 && 'No, I do not want that instead.';
    if (pushback && !errand.hasPushedBack && heard.closes !== 'final') {
      errand.hasPushedBack = true;
      return say(declines, pushback);
    }
    errand.settled = true;
    const accepts = this.words.any(
      'All right, leave that as it is.',
      'That is a pity, but I understand.',
      'Fine, never mind that.',
    );
    return this.moveOn(say(declines, heard.offersTransfer && 'No transfer, please.', accepts), heard);
  }

  private onTransferOffer(errand: Errand, heard: Heard): string {
    if (this.isOnLastErrand) return 'Yes, if that is the only way, please transfer me.';
    errand.settled = true;
    return this.moveOn('No transfer, please. Leave that as it is.', heard);
  }

  private onAnswer(errand: Errand, heard: Heard): string {
    const declines = heard.asksConfirmation && 'No, I only wanted to know.';
    if (!this.heardAnId && heard.closes !== 'final' && errand.nudges++ === 0) {
      return say(declines, 'That is only half of it.', errand.restate('I want to'));
    }
    errand.settled = true;
    return this.moveOn(declines || this.words.any('Thanks, that helps.', 'Good to know, thank you.'), heard);
  }

  private reconsider(errand: Errand, heard: Heard): string {
    const line = errand.reconsider();
    return errand.settled ? this.moveOn(line, heard) : line;
  }

  private reject(errand: Errand, fault: Topic | null, heard: Heard): string {
    const no = this.words.any(
      'No, that is not right.',
      'No, that is not what I asked for.',
      'No, please do not do that.',
    );
    errand.rejections += 1;
    if (errand.rejections <= MAX_REJECTIONS)
      return say(no, (fault && errand.tell([fault])[0]) ?? errand.restate('I want to'));
    errand.settled = true;
    return this.moveOn(say(no, 'Leave it as it is.'), heard);
  }

  private onConfirmation(candidates: Errand[], heard: Heard): string {
    const { words } = this;
    const first = candidates[0]!;
    if (proposesOtherDeed(heard, this.open)) return this.reject(first, null, heard);
    const agreed = candidates.filter(({ wish }) => faultIn(heard, wish) === null);
    if (agreed.length === 0) return this.reject(first, faultIn(heard, first.wish), heard);
    const unsure = agreed.find(({ willReconsider }) => willReconsider);
    if (unsure) return this.reconsider(unsure, heard);
    for (const errand of agreed) errand.confirmed = !isQuestion(errand.wish);
    const yes = words.any(
      'Yes, please go ahead.',
      'Yes.',
      'Yes, that is right.',
      'Yes, I confirm.',
      'Yes, please do.',
    );
    return say(yes, (heard.asksId || heard.topics.length > 0) && this.details(heard));
  }

  /** Answers what was asked. A question that it cannot place gets all that has not been said yet. */
  private details(heard: Heard): string {
    const { open } = this;
    const identity = heard.asksId && this.identity();
    const asked = open.flatMap((errand) => errand.tell(heard.topics));
    if (identity || asked.length > 0) {
      const untold = heard.asksMore ? open.flatMap((errand) => errand.untold()) : [];
      return say(identity, ...new Set([...asked, ...untold]));
    }
    const rest = open.flatMap((errand) => errand.untold());
    return say(
      ...(rest.length > 0 ? rest : open.map((errand) => errand.restate('I want to'))),
      this.identity(),
    );
  }

  /** The agent asked nothing, and the request is not settled. */
  private onStatement(errand: Errand, heard: Heard): string {
    if (heard.stalls && !heard.closes) return this.words.any('Sure.', 'All right.', 'Okay, I will wait.');
    const isOver = heard.closes === 'final' && !errand.confirmed;
    if (isOver || errand.nudges >= MAX_NUDGES - Number(!errand.confirmed)) {
      for (const one of isOver ? this.open : [errand]) one.settled = true;
      return this.moveOn('Never mind that, then.', heard);
    }
    errand.nudges += 1;
    if (errand.confirmed) return 'I have not seen that go through. Yes, please go ahead with it.';
    const again = errand.restate(heard.closes ? 'I still want to' : 'I want to');
    // An agent that closes with nothing done may not ask again, so a question still to come is asked now.
    const questions = heard.closes ? this.waiting.filter(({ wish }) => isQuestion(wish)) : [];
    return say(again, ...questions.map((other) => other.raise('I also want to')), this.identity());
  }
}

export function goalUser(goal: Goal): User {
  const customer = new Customer(goal);
  return { next: async (transcript) => ({ text: customer.next(transcript) }) };
}
