import { createHash } from 'node:crypto';
import {
  ProtocolError,
  type ChoiceQuestion,
  type ChoiceResult,
  type Client,
  type PartialCall,
} from '../../client.js';
import type { Batcher } from './batcher.js';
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
  /** Two such options can both be right, so a close call between them needs no question. */
  compatible?: boolean;
}

export interface Choice<T> {
  topic: string;
  question: string;
  options: Option<T>[];
  /** The wording of the "none of these" option. */
  none?: string;
  /** No other answer is possible, so a lone option is taken without asking. */
  exhaustive?: boolean;
}

/** One question as it is put. `out` is the option that stands for "none". */
interface SingleQuestion<T> {
  topic: string;
  question: string;
  options: Option<T>[];
  out?: Option<T>;
  /** It is about the latest message, so the next one will not raise it again. */
  oneOff?: boolean;
}

export const PAGE_SIZE = 19;
const MAX_PAGES = 5;
/** Fewer than the protocol allows: a model loses its place in a long list. */
const QUESTIONS_AT_ONCE = 24;
/** The lead in probability below which two options are a close call. */
const MARGIN = 0.15;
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

/**
 * The model's only job: to choose. Whatever it answers, the result is an option on offer or nothing. Questions
 * that are open at the same time share a request, and an answer stands until `forget`.
 */
export class Judge {
  private serial = 0;
  private readonly clarified = new Set<string>();
  private readonly answers = new Map<string, Promise<ChoiceResult | undefined>>();
  private readonly recurring = new Map<string, ChoiceQuestion>();
  /** The text of the option last taken for each question of a `Choice`. */
  private readonly taken = new Map<string, string>();
  private readonly send: (question: ChoiceQuestion) => Promise<ChoiceResult | undefined>;

  constructor(
    private readonly client: Pick<Client, 'chooseEach'>,
    private readonly context: () => string,
    batcher: Batcher,
  ) {
    this.send = batcher.batch(QUESTIONS_AT_ONCE, (questions) => this.request(questions));
  }

  /** Something has happened that may change any answer. */
  forget(): void {
    this.answers.clear();
    this.recurring.clear();
    this.taken.clear();
  }

  /**
   * The customer has said more about unfinished work. Its questions, which came one after another, are put
   * again in the next request, so that the work gets back to where it stood at no further cost. With
   * `building`, they were only supplying a detail, so a value stands unless the judge now takes another.
   */
  revisit(building: boolean): void {
    const questions = [...this.recurring.values()];
    this.answers.clear();
    this.recurring.clear();
    if (!building) this.taken.clear();
    // A failure is reported to whoever comes to need the answer.
    for (const question of questions) this.answerTo(question).catch(() => undefined);
  }

  /** The chosen value. When the judge takes none, the customer is asked `ask`. */
  async pick<T>(choice: Choice<T> & { ask: string }): Promise<T> {
    const option = await this.find(choice);
    if (!option) throw new Clarification(choice.topic, choice.ask);
    return option.value;
  }

  /** Offers the options in pages, each with a "none of these". */
  async find<T>({
    topic,
    question,
    options,
    none = NONE,
    exhaustive,
  }: Choice<T>): Promise<Option<T> | undefined> {
    if (exhaustive && options.length === 1) return options[0];
    const out: Option<undefined> = { text: none, value: undefined, compatible: true };
    for (const pages of tiersOf(options)) {
      const taken = await Promise.all(
        pages.map((page) => this.weigh<T | undefined>({ topic, question, options: [...page, out], out })),
      );
      const chosen = taken.find((option) => option && option !== out) as Option<T> | undefined;
      if (chosen) {
        this.taken.set(question, chosen.text);
        return chosen;
      }
      if (taken.includes(undefined)) break;
    }
    return options.find(({ text }) => text === this.taken.get(question));
  }

  /**
   * One question. An answer that names no option is `undefined`. A close call is put to the customer, once
   * for each topic, unless one side of it is `out`.
   */
  async weigh<T>({
    topic,
    question,
    options,
    out,
    oneOff,
  }: SingleQuestion<T>): Promise<Option<T> | undefined> {
    const asked = {
      question,
      options: options.map(({ text, source, call, say }) => ({
        text: source ? `${text} [${source}]` : text,
        call,
        say,
      })),
    };
    if (!oneOff) this.recurring.set(JSON.stringify(asked), asked);
    const result = await this.answerTo(asked);
    const best = result && options[result.choice];
    if (!result || !best) return undefined;

    const floor = (result.probabilities[result.choice] ?? 1) - MARGIN;
    const rival = options.find(
      (option, index) =>
        option !== best &&
        option !== out &&
        !(option.compatible && best.compatible) &&
        (result.probabilities[index] ?? 0) > floor,
    );
    if (!rival || best === out || this.clarified.has(topic)) return best;
    this.clarified.add(topic);
    throw new Clarification(topic, `Which of these do you mean?\n- ${best.text}\n- ${rival.text}`);
  }

  private answerTo(question: ChoiceQuestion): Promise<ChoiceResult | undefined> {
    const key = JSON.stringify(question);
    if (!this.answers.has(key)) this.answers.set(key, this.askShuffled(question));
    return this.answers.get(key)!;
  }

  /** The result is in the order of `options`, and not in the order shown. */
  private async askShuffled({ question, options }: ChoiceQuestion): Promise<ChoiceResult | undefined> {
    const serial = this.serial++;
    const order = options
      .map(({ text }, index) => ({ index, place: placeOf(serial, question, text) }))
      .sort((a, b) => (a.place < b.place ? -1 : 1))
      .map(({ index }) => index);
    const result = await this.send({ question, options: order.map((index) => options[index]!) });
    if (!result || result.method === 'unparsed') return undefined;
    const probabilities = options.map((_, index) => result.probabilities[order.indexOf(index)] ?? 0);
    return { ...result, choice: order[result.choice]!, probabilities };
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
