import type { Asker } from './asker.js';
import { tiersOf, type Choice, type Option } from './choice.js';
import { numberedChoice } from './numbered.js';
import { confidence, contenders, SURE, SURE_TWICE } from './odds.js';
import { Clarification } from './signals.js';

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

const NONE = 'None of these, or the customer has not said';

/** What the customer answered to the numbered choices on one question. */
interface Settled {
  /** The option's text, or `null` for none. */
  text?: string | null;
  /** They have said nothing since, so the judge is not asked. */
  binding?: boolean;
  turnedDown: string[];
}

/**
 * Decides when a choice is sure. Whatever the model answers, the result is an option that it is sure of, one that
 * the customer named by its number, or nothing. An answer stands until `forget`.
 */
export class Judge {
  /** The text of the option last taken for each question of a `Choice`. */
  private readonly taken = new Map<string, string>();
  private readonly settled = new Map<string, Settled>();
  /** The latest message answered a numbered choice. */
  private answeredByNumber = false;

  constructor(private readonly asker: Asker) {}

  /** Something has happened that may change any answer. */
  forget(): void {
    this.asker.forget();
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
    if (!building) {
      this.taken.clear();
      this.settled.clear();
    }
    this.asker.refresh();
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

  /** One question. An unsure answer gets a second look. */
  async rank<T>({ question, options, out, oneOff, minor, harmless }: SingleQuestion<T>): Promise<Ruling<T>> {
    const asked = {
      question,
      options: options.map(({ text, source, call, say }) => ({
        text: source ? `${text} [${source}]` : text,
        call,
        say,
      })),
    };
    const first = await (harmless ? this.asker.askAfresh(asked) : this.asker.ask(asked, !oneOff));
    if (!first) return { doubts: [] };
    const compatible = options.map((option) => option !== out && option.compatible === true);
    const sureOf = (probabilities: number[], best: number, bar: number): boolean =>
      confidence(probabilities, best, compatible) >= bar ||
      (options[best] === out && contenders(probabilities).length === 1);
    if (first.choice !== undefined && (harmless || sureOf(first.probabilities, first.choice, SURE)))
      return { sure: options[first.choice], doubts: [] };

    if (harmless || minor) return { doubts: [] };

    const second = await this.asker.askAgain(asked, first);
    const named = [first, second].flatMap((odds) => (odds?.choice === undefined ? [] : odds));
    const counted = named.length > 0 ? named : [first];
    const mean = options.map(
      (_, index) => counted.reduce((sum, odds) => sum + odds.probabilities[index]!, 0) / counted.length,
    );
    const leading = contenders(mean);
    if (sureOf(mean, leading[0]!, named.length === 2 ? SURE_TWICE : SURE)) {
      this.asker.noteFruitful();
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
    const { question, options, ask, optional = ask === undefined } = choice;
    const settled = this.settled.get(question) ?? { turnedDown: [] };
    const named = options.find(({ text }) => text === settled.text);
    const isSettled = named !== undefined || settled.text === null;
    if (isSettled && settled.binding) return named;
    const { sure, doubts } = await rule();
    if (doubts.length === 0) return sure;
    if (isSettled) return named;
    const left = doubts.filter(({ text }) => !settled.turnedDown.includes(text));
    if (left.length === 0) return undefined;
    // The further lines of `ask` list the options too.
    const lead = choice.lead ?? ask?.split('\n')[0] ?? 'Which of these do you mean?';
    throw numberedChoice(question, lead, left, (option, listed) => {
      const turnedDown = option ? [] : [...settled.turnedDown, ...listed.map(({ text }) => text)];
      const isLast = optional && doubts.length <= turnedDown.length;
      this.settled.set(question, {
        text: option?.text ?? (isLast ? null : undefined),
        binding: true,
        turnedDown,
      });
      this.answeredByNumber = true;
    });
  }
}
