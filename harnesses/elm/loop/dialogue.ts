import type { Message } from '../../client.js';
import { isCourtesy } from './consent.js';
import type { Connection } from './connection.js';
import type { Clarification, NumberedChoice } from './signals.js';

const MAX_MESSAGE_CHARS = 8000;
const MAX_CHOICE_CHARS = 24;
const SHOWN = { customer: 4000, agent: 420, latestAgent: 4000, conversation: 14_000 };
const MAX_ASKS = { unanswered: 2, answered: 4 };
const REPHRASINGS = ['To put it once more:', 'Sorry to repeat myself.', 'One more time:'];

/** Keeps both ends of a long text: requests and questions tend to stand there. */
function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit * 0.6)} … ${text.slice(-limit * 0.4)}`;
}

/** The spoken conversation: what was heard, what was said, and what has been asked how often. */
export class Dialogue {
  /** The customer's distinct messages, oldest first. */
  readonly heard: string[] = [];
  /** The longer words that the customer has used. It grows when they say something new. */
  readonly vocabulary = new Set<string>();
  latest = '';
  /** The latest message is new, and more than agreement and thanks. */
  fresh = false;
  /** The numbered choice that the customer's next message may answer. */
  choice: NumberedChoice | undefined;
  private readonly lines: { speaker: 'agent' | 'customer'; text: string }[] = [];
  /** How many of `heard` have been looked into: the first ones wait until the customer is identified. */
  private considered = 0;
  private readonly said = new Map<string, number>();
  private readonly asked = new Map<string, number>();

  constructor(
    private readonly connection: Connection,
    opening: readonly Message[],
  ) {
    for (const { role, content } of opening) {
      if (role === 'user') this.hear(content);
      else if (role === 'assistant' && content) this.note('agent', content);
    }
  }

  /** Everything that the customer has said, one message a line. */
  get text(): string {
    return this.heard.join('\n');
  }

  /** What the customer has said that has not been looked into yet. */
  get news(): string {
    return this.heard.slice(this.considered).join('\n');
  }

  noteConsidered(): void {
    this.considered = this.heard.length;
  }

  /** Says something, never twice in the same words, and waits for the reply. */
  async say(text: string): Promise<void> {
    const times = this.said.get(text) ?? 0;
    this.said.set(text, times + 1);
    const lead = REPHRASINGS[times - 1] ?? `For the ${times + 1}th time, with my apologies:`;
    const content = times === 0 ? text : `${lead} ${text}`;
    this.note('agent', content);
    const replies = await this.connection.send({ content });
    const before = this.heard.length;
    this.hear(replies.map((reply) => reply.content).join('\n'));
    // A bare choice is news, but its number is no value of the customer's.
    if (this.choice?.read(this.latest) && this.latest.length <= MAX_CHOICE_CHARS) {
      this.heard.length = before;
      this.fresh = true;
    }
    this.choice = undefined;
  }

  /** The words of a question for the next message; `null` when asking it would go in a circle. */
  pose({ topic, message, choice }: Clarification, engaged: boolean = true): string | null {
    if (!this.mayAsk(topic, engaged)) return null;
    this.choice ??= choice;
    return message;
  }

  /** A pack widens its options on a topic once the customer has been asked about it. */
  hasAsked(topic: string): boolean {
    return this.asked.has(topic);
  }

  /** Counts a question; `false` when asking again would go in a circle, however many turns lie between. */
  mayAsk(topic: string, engaged: boolean = true): boolean {
    const times = this.asked.get(topic) ?? 0;
    if (times >= (this.fresh && engaged ? MAX_ASKS.answered : MAX_ASKS.unanswered)) return false;
    this.asked.set(topic, times + 1);
    return true;
  }

  /** After a write, the same questions are about another request. */
  noteProgress(): void {
    for (const topic of this.asked.keys()) this.asked.set(topic, 0);
  }

  /** For the judge. When it is too long, the agent's oldest lines go first, and the opening request last. */
  transcript(): string {
    const latestAgent = this.lines.findLast(({ speaker }) => speaker === 'agent');
    const kept = this.lines.map((line) => {
      const text = shorten(line.text, SHOWN[line === latestAgent ? 'latestAgent' : line.speaker]);
      return { ...line, text: `${line.speaker === 'agent' ? 'Agent' : 'Customer'}: ${text}` };
    });
    const opening = kept.find(({ speaker }) => speaker === 'customer');
    const joined = (): string => kept.map(({ text }) => text).join('\n');
    while (joined().length > SHOWN.conversation) {
      const older = kept.slice(0, -2);
      const agent = older.findIndex(({ speaker }) => speaker === 'agent');
      const drop = agent >= 0 ? agent : older.findIndex((line) => line !== opening);
      if (drop < 0) break;
      kept.splice(drop, 1);
    }
    return joined();
  }

  private hear(message: string): void {
    this.latest = shorten(message.normalize('NFKC').trim(), MAX_MESSAGE_CHARS);
    const isNew = !this.heard.includes(this.latest);
    this.fresh = isNew && !isCourtesy(this.latest);
    if (isNew) this.heard.push(this.latest);
    for (const word of this.latest.toLowerCase().match(/\p{L}{4,}|\d+/gu) ?? []) this.vocabulary.add(word);
    this.note('customer', isNew || this.latest.length < 200 ? this.latest : '(repeats an earlier message)');
  }

  private note(speaker: 'agent' | 'customer', text: string): void {
    this.lines.push({ speaker, text: text.replace(/\s+/g, ' ') });
  }
}
