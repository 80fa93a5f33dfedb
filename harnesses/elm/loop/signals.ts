/** The ways in which assembling a call stops short. The loop catches each and turns it into a reply. */
import type { ChoiceOption } from '../../client.js';

export interface NumberedChoice {
  /** All that are in the running. The first few are listed. */
  options: readonly ChoiceOption[];
  /** Takes the customer's reply, and says if it named a number. */
  read(reply: string): boolean;
}

/** Only the customer can settle this. Questions on one `topic` are counted, so that none is asked for ever. */
export class Clarification extends Error {
  /** Others that came up at the same time. */
  readonly further: readonly Clarification[];
  /** Such a question is asked alone, so that a number has one meaning. */
  readonly choice: NumberedChoice | undefined;

  constructor(
    readonly topic: string,
    text: string,
    { further = [], choice }: Partial<Pick<Clarification, 'further' | 'choice'>> = {},
  ) {
    super(text);
    this.further = further;
    this.choice = choice;
  }
}

/** Something that the policy or the records rule out, in words for the customer. */
export interface Denial {
  /** Follows "I cannot". */
  what: string;
  /** The rule, and the fact in the records that it turns on. */
  why: string;
  /** A sentence on what the policy does allow. */
  instead?: string;
}

export const denialText = ({ what, why }: Denial): string => `I cannot ${what}: ${why}.`;

export class Refusal extends Error {
  constructor(readonly denial: Denial) {
    super(denialText(denial));
  }
}

/** The runner has ended the conversation. */
export class Ended extends Error {}

export type Signal = Clarification | Refusal;

export const isSignal = (value: unknown): value is Signal =>
  value instanceof Clarification || value instanceof Refusal;

/** The result of some work, or the signal that stopped it. */
export async function outcomeOf<T>(work: () => T | Promise<T>): Promise<T | Signal> {
  try {
    return await work();
  } catch (error) {
    if (isSignal(error)) return error;
    throw error;
  }
}

/** `Promise.all` for choices: they share a request, and what they leave open is asked in one message. */
export async function together<const T extends readonly Promise<unknown>[]>(
  choices: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  const outcomes = await Promise.all(choices.map((choice) => outcomeOf(() => choice)));
  const refusal = outcomes.find((outcome) => outcome instanceof Refusal);
  if (refusal) throw refusal;
  const [first, ...rest] = clarificationsIn(outcomes);
  if (first) throw new Clarification(first.topic, first.message, { further: rest, choice: first.choice });
  return Promise.all(choices);
}

export function clarificationsIn(outcomes: readonly unknown[]): Clarification[] {
  return outcomes.flatMap((outcome) =>
    outcome instanceof Clarification ? [outcome, ...outcome.further] : [],
  );
}
