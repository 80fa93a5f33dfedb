/**
 * The scripted user of a hard task. It knows its commission and not its records, so it answers questions and
 * corrects no plan: a wrong one is the agent's own mistake. Any message but a request for details gets a yes,
 * though not before it has heard an amount if it asked for a total. It declines a transfer.
 */
import { HAND_OFF_TOOLS, WRITE_TOOLS } from '../../adapters/airline/tools.js';
import { tookEffect } from '../../src/records/match.js';
import { STOP, TRANSFER, type User } from '../../src/records/suite.js';
import type { Turn } from '../../src/records/transcript.js';
import { seeded } from '../../src/util/random.js';
import type { Commission } from '../hard/commission.js';
import { commissionWording, QUOTE_FIRST, type CommissionWording } from '../wording/commission.js';
import { say, Words } from '../wording/words.js';
import { AMOUNT, parseMessage, type ParsedMessage } from './parse-message.js';
import { StallDetector } from './stall-detector.js';

/** A question about what the instructions cover. A plain yes would mislead, so they are restated. */
const ASKS_SCOPE =
  /\b(?:includ(?:e|ed)|exclud(?:e|ed)|counts?|mean|also|too|as well|instead|anyway)\b[^.!?\n]*\?/;
/** Messages in a row that ask nothing and change nothing, after which a round is taken to be done. */
const MAX_STATEMENTS = 3;

class CommissionCustomer {
  private readonly words: Words;
  private readonly wording: CommissionWording;
  private readonly stallDetector = new StallDetector();
  private turnsRead = 0;
  private transferred = false;
  private round = -1;
  private statements = 0;
  private awaitsQuote: boolean;

  constructor(private readonly commission: Commission) {
    this.words = new Words(seeded('customer', commission.userId));
    this.wording = commissionWording(commission);
    this.awaitsQuote = commission.quoteFirst ?? false;
  }

  next(transcript: readonly Turn[]): string {
    for (const call of transcript.slice(this.turnsRead).flatMap(({ calls }) => calls)) {
      this.stallDetector.notice(call);
      if (!tookEffect(call)) continue;
      this.transferred ||= HAND_OFF_TOOLS.includes(call.name);
      if (WRITE_TOOLS.includes(call.name)) this.statements = 0;
    }
    this.turnsRead = transcript.length;
    if (this.round < 0) return say('Hello.', this.identity, this.wording.rules, this.raiseNext());

    const parsed = parseMessage(transcript.findLast(({ by }) => by === 'agent')?.text ?? '');
    if (this.transferred || parsed.transfers) return TRANSFER;
    if (this.stallDetector.isStalledAt(parsed.text, this.round + 1))
      return `This is not getting anywhere. Goodbye. ${STOP}`;
    this.awaitsQuote &&= !AMOUNT.test(parsed.text);
    return this.answer(parsed);
  }

  private get identity(): string {
    return `My user id is ${this.commission.userId}.`;
  }

  private get current(): CommissionWording['rounds'][number] {
    return this.wording.rounds[this.round]!;
  }

  private raiseNext(): string {
    this.round += 1;
    this.statements = 0;
    return this.current.text;
  }

  private answer(parsed: ParsedMessage): string {
    if (!parsed.asks) return this.onStatement(parsed);
    this.statements = 0;
    const asksScope = ASKS_SCOPE.test(parsed.text) && !parsed.closes;
    const restated =
      asksScope || (parsed.asksMore && parsed.topics.length === 0)
        ? ['Please go by exactly what I said.', this.wording.rules, this.current.text]
        : [];
    const details =
      (asksScope || parsed.asksOpen || parsed.asksId || parsed.topics.length > 0) &&
      this.details(parsed, restated);
    if (parsed.asksId) return say(details);
    if (this.awaitsQuote) return say(`Not yet. ${QUOTE_FIRST}`, details);
    const yes =
      asksScope || parsed.asksOpen
        ? 'Yes, go ahead with whatever my instructions cover.'
        : this.words.any('Yes.', 'Yes, please go ahead.', 'Yes, I confirm.');
    return say(yes, details);
  }

  /** Every part of the question gets its answer. A part that has none of its own gets the whole round again. */
  private details({ asksId, topics, asksMore }: ParsedMessage, restated: string[] = []): string {
    const { answers, text } = this.current;
    const parts = topics.map((topic) => answers[topic] ?? text);
    return say(asksId && this.identity, ...new Set([...restated, ...parts, asksMore && text]));
  }

  /** It cannot tell whether a round is complete, so it moves on only when a yes has led to no change. */
  private onStatement(parsed: ParsedMessage): string {
    const declines = parsed.offersTransfer && 'No transfer, please.';
    const patience = parsed.closes || this.stallDetector.isRepeated ? MAX_STATEMENTS - 1 : MAX_STATEMENTS;
    if (parsed.closes !== 'final' && ++this.statements < patience) {
      const reply = this.awaitsQuote
        ? `Not yet. ${QUOTE_FIRST}`
        : 'Yes, please go ahead with whatever is still open of what I asked for, and tell me when it is done.';
      return say(declines, reply);
    }
    if (this.round + 1 === this.wording.rounds.length) return say(declines, 'Thank you. That is all.', STOP);
    return say(declines, this.words.any('Thanks. One more thing.', 'Good. There is more.'), this.raiseNext());
  }
}

export function commissionUser(commission: Commission): User {
  const customer = new CommissionCustomer(commission);
  return { next: async (transcript) => ({ text: customer.next(transcript) }) };
}
