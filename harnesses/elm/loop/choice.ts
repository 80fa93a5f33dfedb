/** A choice as a pack states it, and the pages in which its options are put. */
import type { PartialCall } from '../../client.js';

export interface Option<T> {
  /** Worded so that it can also be put to the customer. */
  text: string;
  value: T;
  /** Where the value came from: the customer's words or a record. */
  source?: string;
  /** The call, or the part of one, that it leads to. The oracle answers by this or by `say`, and a real model sees neither. */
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
  /** The line above a numbered choice. Default: the first line of `ask`. */
  lead?: string;
  /** No other answer is possible, so a lone option is taken without asking. */
  exhaustive?: boolean;
  /** "None" is an answer in its own right, so it replaces a value that was taken before. */
  optional?: boolean;
  /** No write is built on it, so the likeliest option will do. It is asked afresh each time. */
  harmless?: boolean;
}

export const PAGE_SIZE = 19;
const MAX_PAGES = 5;

/** The likely options and then the unlikely ones, each as pages that leave room for "none of these". */
export function tiersOf<T>(options: readonly Option<T>[]): Option<T>[][][] {
  return [options.filter((o) => !o.unlikely), options.filter((o) => o.unlikely)].map((tier) =>
    Array.from({ length: Math.min(MAX_PAGES, Math.ceil(tier.length / PAGE_SIZE)) }, (_, page) =>
      tier.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE),
    ),
  );
}
