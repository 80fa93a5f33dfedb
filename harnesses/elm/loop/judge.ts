import { createHash } from 'node:crypto';
import {
  ProtocolError,
  type ChoiceQuestion,
  type ChoiceResult,
  type Client,
  type PartialCall,
} from '../../client.js';
import type { Batcher } from './batcher.js';
import { MAX_NUMBERED, numberedChoice } from './numbered.js';
import { confidence, contenders, SURE, SURE_TWICE } from './odds.js';
import { Clarification } from './signals.js';

export interface Option<T> {
  /** Worded so that it can also be put to the customer. */
  text: string;
  value: T;
  /** Where the value came from: the customer's words or a record. */
  source?: string;
  call?: PartialCall;
  say?: string;
  /** Shown only after the judge has turned down the likelier options. */
  unlikely?: boolean;
  /** Two such options can both be right, so probability that they share is no doubt. */
  compatible?: boolean;
}

export interface Choice<T> {
  topic: string;
  question: string;
  options: Option<T>[];
  /** The wording of the "none of these" option. */
  none?: string;
  /** What the agent would say if the judge took none. */
  otherwise?: string;
  /** The question in words for the customer. */
  ask?: string;
  /** No other answer is possible, so a lone option is taken without asking. */
  exhaustive?: boolean;
  /** "None" is an answer in its own right, so it replaces a value that was taken before. */
  optional?: boolean;
  /** No write is built on it, so the likeliest option will do. It is asked afresh each time. */
  harmless?: boolean;
}

/** One question as it is put. `out` is the option that stands for "none". */
interface SingleQuestion<T> extends Pick<Choice<T>, 'question' | 'options' | 'harmless'> {
  out?: Option<T>;
  /** It is about the latest message, so the next one will not raise it again. */
  oneOff?: boolean;
  /** A doubt about it is not worth a second look. */
  minor?: boolean;
}

/** Both are empty when the provider refused the prompt. */
export interface Ruling<T> {
  /** The option that the judge is sure of. */
  sure?: Option<T>;
  /** Failing that, the options in the running other than `out`, likeliest first. */
  doubts: (Option<T> & { probability: number })[];
}

export const PAGE_SIZE = 19;
const MAX_PAGES = 5;
/** Fewer than the protocol allows: a model loses its place in a long list. */
const QUESTIONS_AT_ONCE = 24;
/** After this many second looks in a row have settled nothing, the judge gets no more. */
const MAX_FRUITLESS = 3;
const NONE = 'None of these, or the customer has not said';

/** A sort key that shuffles the options, the same way in a replay. */
function placeOf(...parts: (string | number)[]): string {
  return createHash('sha1').update(parts.join('\n')).digest('hex');
}

/** The likely options and then the unlikely ones, each as pages that leave room for "none of these". */
export function tiersOf<T>(options: readonly Option<T>[]): Option<T>[][][] {
  return [options.filter((o) => !o.unlikely), options.filter((o) => o.unlikely)].map((tier) =>
    Array.from({ length: Math.min(MAX_PAGES, Math.ceil(tier.length / PAGE_SIZE)) }, (_, page) =>
      tier.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE),
    ),
  );
}

/** Probabilities in the order of the question's options, and the order in which those were shown. */
interface Odds {
  probabilities: number[];
  /** Absent when the answer named no option, which leaves the odds even. */
  choice?: number;
  order: number[];
}

/** What the customer answered to the numbered choices on one question. */
interface Settled {
  /** The option's text, or `null` for none. */
  text?: string | null;
  /** They have said nothing since, so the judge is not asked. */
  binding?: boolean;
  turnedDown: string[];
}

type Send = (question: ChoiceQuestion) => Promise<ChoiceResult | undefined>;

/**
 * The model's only job: to choose. Whatever it answers, the result is an option that it is sure of, one that the
 * customer named by its number, or nothing. Questions that are open at the same time share a request, and an
 * answer stands until `forget`.
 */
export class Judge {
  private serial = 0;
  private fruitless = 0;
  private readonly answers = new Map<string, Promise<Odds | undefined>>();
  private readonly recurring = new Map<string, ChoiceQuestion>();
  /** The text of the option last taken for each question of a `Choice`. */
  private readonly taken = new Map<string, string>();
  private readonly settled = new Map<string, Settled>();
  /** The latest message answered a numbered choice. */
  private answeredByNumber = false;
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

  /** Something has happened that may change any answer. */
  forget(): void {
    this.answers.clear();
    this.recurring.clear();
    this.taken.clear();
    this.settled.clear();
  }

  /**
   * The customer has said more about unfinished work. Its questions, which came one after another, are put
   * again in the next request, so that the work gets back to where it stood at no further cost. With
   * `building`, they were only supplying a detail, so a value stands unless the judge now takes another.
   */
  revisit(building: boolean): void {
    if (!this.answeredByNumber) for (const each of this.settled.values()) each.binding = false;
    this.answeredByNumber = false;
    const questions = [...this.recurring.values()];
    this.answers.clear();
    this.recurring.clear();
    if (!building) {
      this.taken.clear();
      this.settled.clear();
    }
    // A failure is reported to whoever comes to need the answer.
    for (const question of questions) this.answerTo(question).catch(() => undefined);
  }

  /** The chosen value. When the judge takes none, the customer is asked `ask`. */
  async pick<T>(choice: Choice<T> & { ask: string }): Promise<T> {
    const option = await this.find(choice);
    if (!option) throw new Clarification(choice.topic, choice.ask);
    return option.value;
  }

  /** Offers the options in pages, each with a "none of these". Throws a numbered choice if the judge is unsure. */
  async find<T>(choice: Choice<T>): Promise<Option<T> | undefined> {
    const { question, options, exhaustive, optional, harmless } = choice;
    if (exhaustive && options.length === 1) return options[0];
    const ruling = await this.settle(choice, () => this.rankPages(choice));
    if (optional || harmless) return ruling;
    if (ruling) this.taken.set(question, ruling.text);
    return ruling ?? options.find(({ text }) => text === this.taken.get(question));
  }

  /** `find` for one page that has a "none" of its own, `out`. */
  weigh<T>(choice: Choice<T> & SingleQuestion<T>): Promise<Option<T> | undefined> {
    return this.settle(choice, () => this.rank(choice));
  }

  /** One question. An unsure answer gets a second look: the question alone, with its options in reverse. */
  async rank<T>({ question, options, out, oneOff, minor, harmless }: SingleQuestion<T>): Promise<Ruling<T>> {
    const asked = {
      question,
      options: options.map(({ text, source, call, say }) => ({
        text: source ? `${text} [${source}]` : text,
        call,
        say,
      })),
    };
    if (!oneOff && !harmless) this.recurring.set(JSON.stringify(asked), asked);
    const first = await (harmless ? this.askShuffled(asked) : this.answerTo(asked));
    if (!first) return { doubts: [] };
    const compatible = options.map((option) => option !== out && option.compatible === true);
    const sureOf = (probabilities: number[], best: number, bar: number): boolean =>
      confidence(probabilities, best, compatible) >= bar ||
      (options[best] === out && contenders(probabilities).length === 1);
    if (first.choice !== undefined && (harmless || sureOf(first.probabilities, first.choice, SURE)))
      return { sure: options[first.choice], doubts: [] };

    if (harmless || minor) return { doubts: [] };

    const second = await this.remembered(`again ${JSON.stringify(asked)}`, () =>
      this.askInOrder(asked, first.order.toReversed(), this.sendAlone),
    );
    const named = [first, second].flatMap((odds) => (odds?.choice === undefined ? [] : odds));
    const counted = named.length > 0 ? named : [first];
    const mean = options.map(
      (_, index) => counted.reduce((sum, odds) => sum + odds.probabilities[index]!, 0) / counted.length,
    );
    const leading = contenders(mean);
    if (sureOf(mean, leading[0]!, named.length === 2 ? SURE_TWICE : SURE)) {
      this.fruitless = 0;
      return { sure: options[leading[0]!], doubts: [] };
    }
    const doubts = leading.filter((index) => options[index] !== out);
    return { doubts: doubts.map((index) => ({ ...options[index]!, probability: mean[index]! })) };
  }

  /** Each tier's pages share a request, and the winners of several pages meet in a further question. */
  private async rankPages<T>({ options, none = NONE, otherwise, ...choice }: Choice<T>): Promise<Ruling<T>> {
    const out = { text: none, value: undefined as T, say: otherwise };
    const rank = (page: Option<T>[]): Promise<Ruling<T>> =>
      this.rank({ ...choice, options: [...page, out], out });
    for (const pages of tiersOf(options)) {
      const rulings = await Promise.all(pages.map(rank));
      const winners = rulings.flatMap(({ sure }) => (sure && sure !== out ? [sure] : []));
      const final = winners.length > 1 ? await rank(winners) : { sure: winners[0], doubts: [] };
      if (final.sure && final.sure !== out) return final;
      const doubts = [final, ...rulings].flatMap((ruling) => ruling.doubts);
      if (rulings.some(({ sure }) => !sure) || doubts.length > 0)
        return { doubts: doubts.sort((a, b) => b.probability - a.probability) };
    }
    return { doubts: [] };
  }

  /** The judge's ruling where it is sure, and otherwise the customer's. */
  private async settle<T>(choice: Choice<T>, rule: () => Promise<Ruling<T>>): Promise<Option<T> | undefined> {
    const { topic, question, options, ask, optional = ask === undefined } = choice;
    const settled = this.settled.get(question) ?? { turnedDown: [] };
    const named = options.find(({ text }) => text === settled.text);
    const isSettled = named !== undefined || settled.text === null;
    if (isSettled && settled.binding) return named;
    const { sure, doubts } = await rule();
    if (doubts.length === 0) return sure;
    if (isSettled) return named;
    const shown = doubts.filter(({ text }) => !settled.turnedDown.includes(text)).slice(0, MAX_NUMBERED);
    if (shown.length === 0) return undefined;
    throw numberedChoice(topic, ask ?? 'Which of these do you mean?', shown, (option) => {
      const turnedDown = option ? [] : [...settled.turnedDown, ...shown.map(({ text }) => text)];
      const isLast = optional && doubts.length <= turnedDown.length;
      this.settled.set(question, {
        text: option?.text ?? (isLast ? null : undefined),
        binding: true,
        turnedDown,
      });
      this.answeredByNumber = true;
    });
  }

  private answerTo(question: ChoiceQuestion): Promise<Odds | undefined> {
    return this.remembered(JSON.stringify(question), () => this.askShuffled(question));
  }

  private remembered(key: string, ask: () => Promise<Odds | undefined>): Promise<Odds | undefined> {
    if (!this.answers.has(key)) this.answers.set(key, ask());
    return this.answers.get(key)!;
  }

  private askShuffled(asked: ChoiceQuestion): Promise<Odds | undefined> {
    const serial = this.serial++;
    const order = asked.options
      .map(({ text }, index) => ({ index, place: placeOf(serial, asked.question, text) }))
      .sort((a, b) => (a.place < b.place ? -1 : 1))
      .map(({ index }) => index);
    return this.askInOrder(asked, order, this.send);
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
