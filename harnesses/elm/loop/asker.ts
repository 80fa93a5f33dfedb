import { createHash } from 'node:crypto';
import { ProtocolError, type ChoiceQuestion, type ChoiceResult, type Client } from '../../client.js';
import type { Batcher } from './batcher.js';

/** Fewer than the protocol allows: a model loses its place in a long list. */
const QUESTIONS_AT_ONCE = 24;
/** After this many second looks in a row have settled nothing, the model gets no more. */
const MAX_FRUITLESS = 3;

/** Probabilities in the order of the question's options, and the order in which those were shown. */
export interface Odds {
  probabilities: number[];
  /** Absent when the answer named no option, which leaves the odds even. */
  choice?: number;
  order: number[];
}

type Send = (question: ChoiceQuestion) => Promise<ChoiceResult | undefined>;

/** A sort key that shuffles the options, the same way in a replay. */
function placeOf(...parts: (string | number)[]): string {
  return createHash('sha1').update(parts.join('\n')).digest('hex');
}

/**
 * Puts questions to the model, with their options shuffled, and keeps the answers. Questions that are open at the
 * same time share a request. An answer is `undefined` when the question could not be put.
 */
export class Asker {
  private serial = 0;
  private fruitless = 0;
  private readonly answers = new Map<string, Promise<Odds | undefined>>();
  private readonly recurring = new Map<string, ChoiceQuestion>();
  private readonly send: Send;
  private readonly sendAlone: Send;

  constructor(
    private readonly client: Pick<Client, 'chooseEach'>,
    private readonly context: () => string,
    batcher: Batcher,
  ) {
    this.send = batcher.batch(QUESTIONS_AT_ONCE, (questions) => this.request(questions));
    this.sendAlone = batcher.batch(1, async (questions) =>
      this.fruitless++ < MAX_FRUITLESS ? this.request(questions) : [],
    );
  }

  forget(): void {
    this.answers.clear();
    this.recurring.clear();
  }

  /** Forgets every answer, and puts the recurring questions again in the next request. */
  refresh(): void {
    const questions = [...this.recurring.values()];
    this.forget();
    // A failure is reported to whoever comes to need the answer.
    for (const question of questions) this.ask(question, false).catch(() => undefined);
  }

  /** A question that `recurs` is likely to come up again after the customer's next message. */
  ask(question: ChoiceQuestion, recurs: boolean): Promise<Odds | undefined> {
    const key = JSON.stringify(question);
    if (recurs) this.recurring.set(key, question);
    return this.remembered(key, () => this.askAfresh(question));
  }

  /** The answer is not kept. */
  askAfresh(asked: ChoiceQuestion): Promise<Odds | undefined> {
    const serial = this.serial++;
    const order = asked.options
      .map(({ text }, index) => ({ index, place: placeOf(serial, asked.question, text) }))
      .sort((a, b) => (a.place < b.place ? -1 : 1))
      .map(({ index }) => index);
    return this.askInOrder(asked, order, this.send);
  }

  /** A second look: the question alone, with its options in reverse. */
  askAgain(question: ChoiceQuestion, first: Odds): Promise<Odds | undefined> {
    return this.remembered(`again ${JSON.stringify(question)}`, () =>
      this.askInOrder(question, first.order.toReversed(), this.sendAlone),
    );
  }

  /** A second look has settled its question, so more of them are worth their requests. */
  noteFruitful(): void {
    this.fruitless = 0;
  }

  private remembered(key: string, ask: () => Promise<Odds | undefined>): Promise<Odds | undefined> {
    if (!this.answers.has(key)) this.answers.set(key, ask());
    return this.answers.get(key)!;
  }

  private async askInOrder(
    { question, options }: ChoiceQuestion,
    order: number[],
    send: Send,
  ): Promise<Odds | undefined> {
    const result = await send({ question, options: order.map((index) => options[index]!) });
    if (!result) return undefined;
    if (result.method === 'unparsed') return { probabilities: options.map(() => 1 / options.length), order };
    const choice = order[result.choice];
    const probabilities = options.map((_, index) => result.probabilities[order.indexOf(index)] ?? 0);
    return { probabilities, choice, order };
  }

  private async request(questions: ChoiceQuestion[]): Promise<(ChoiceResult | undefined)[]> {
    try {
      return (await this.client.chooseEach({ context: this.context(), questions })).answers;
    } catch (error) {
      // The provider refused this one prompt, as too long for instance. The conversation can go on.
      if (error instanceof ProtocolError && [400, 413, 422].includes(error.status)) {
        console.error(error.message);
        return [];
      }
      throw error;
    }
  }
}
