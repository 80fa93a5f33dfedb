import { createHash } from 'node:crypto';
import { ProtocolError, type ChoiceResult, type Client, type PartialCall } from '../../client.js';
import { Question } from './signals.js';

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
  /** The wording of the way out. */
  none?: string;
}

export const PAGE_SIZE = 19;
const MAX_PAGES = 4;
/** The lead in probability below which two options are a close call. */
const MARGIN = 0.15;
const NONE = 'None of these, or the customer has not said';

/** A place for an option that owes nothing to the order in which the proposer thought of it. */
function placeOf(...parts: (string | number)[]): string {
  return createHash('sha1').update(parts.join('\n')).digest('hex');
}

function pagesOf<T>(options: Option<T>[]): Option<T>[][] {
  const tiers = [options.filter((o) => !o.unlikely), options.filter((o) => o.unlikely)];
  const pages = tiers.flatMap((tier) =>
    Array.from({ length: Math.ceil(tier.length / PAGE_SIZE) }, (_, page) =>
      tier.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE),
    ),
  );
  return pages.slice(0, MAX_PAGES);
}

/** The model's only job: to choose. Whatever it answers, the result is an option on offer or nothing. */
export class Judge {
  private requests = 0;
  private readonly clarified = new Set<string>();

  constructor(
    private readonly client: Pick<Client, 'choose'>,
    private readonly context: () => string,
  ) {}

  /** The chosen value. When the judge takes none, the customer is asked `ask`. */
  async pick<T>(choice: Choice<T> & { ask: string }): Promise<T> {
    const option = await this.find(choice);
    if (!option) throw new Question(choice.topic, choice.ask);
    return option.value;
  }

  /** Offers the options a page at a time, each page with a way out. */
  async find<T>({ topic, question, options, none = NONE }: Choice<T>): Promise<Option<T> | undefined> {
    const out: Option<undefined> = { text: none, value: undefined, compatible: true };
    for (const page of pagesOf(options)) {
      const chosen = await this.weigh<T | undefined>(topic, question, [...page, out], out);
      if (chosen !== out) return chosen as Option<T> | undefined;
    }
    return undefined;
  }

  /**
   * One request. An answer that names no option is `undefined`. A close call is put to the customer, once
   * for each topic, unless one side of it is `out`, the option that stands for "none".
   */
  async weigh<T>(
    topic: string,
    question: string,
    options: Option<T>[],
    out?: Option<T>,
  ): Promise<Option<T> | undefined> {
    const serial = this.requests++;
    const shown = options
      .map((option) => ({ option, place: placeOf(serial, question, option.text) }))
      .sort((a, b) => (a.place < b.place ? -1 : 1))
      .map(({ option }) => option);
    const result = await this.request(question, shown);
    const best = result && result.method !== 'unparsed' ? shown[result.choice] : undefined;
    if (!result || !best) return undefined;

    const floor = (result.probabilities[result.choice] ?? 1) - MARGIN;
    const rival = shown.find(
      (option, index) =>
        option !== best &&
        option !== out &&
        !(option.compatible && best.compatible) &&
        (result.probabilities[index] ?? 0) > floor,
    );
    if (!rival || best === out || this.clarified.has(topic)) return best;
    this.clarified.add(topic);
    throw new Question(topic, `Which of these do you mean?\n- ${best.text}\n- ${rival.text}`);
  }

  private async request<T>(question: string, shown: Option<T>[]): Promise<ChoiceResult | undefined> {
    const options = shown.map(({ text, source, call, say }) => ({
      text: source ? `${text} [${source}]` : text,
      call,
      say,
    }));
    try {
      return await this.client.choose({ context: this.context(), question, options });
    } catch (error) {
      // The provider refused this one prompt, as too long for instance. The conversation can go on.
      if (error instanceof ProtocolError && [400, 413, 422].includes(error.status)) {
        console.error(error.message);
        return undefined;
      }
      throw error;
    }
  }
}
