/** What the loop needs from a domain. Nothing under `loop/` knows which domain it serves. */
import type { PartialCall } from '../../client.js';
import type { Dialogue } from './dialogue.js';
import type { Judge } from './judge.js';
import type { Denial, Signal } from './signals.js';
import type { Call, Tools } from './tools.js';

/** What the loop lends to a pack. */
export interface Desk {
  dialogue: Dialogue;
  judge: Judge;
  tools: Tools;
}

/**
 * Something that the customer may be asking for. An `Intent` is the pack's own note of what exactly they want,
 * before any price or payment.
 */
export interface Job<Intent = unknown> {
  text: string;
  /** Of the jobs with one kind and subject, only one can be meant. */
  kind: string;
  /** The record that it is about. */
  subject?: string;
  /** What it leads to as the records stand: a write, or words such as a refusal. */
  leadsTo: { call: PartialCall } | { say: string; pointedAt: boolean };
  /** It ends the agent's part in the conversation, so it waits for all the others. */
  handsOff?: boolean;
  /** Another write of the same plan may earn it, so it is never planned ahead of them. */
  hangsOnOthers?: boolean;
  /** It is taken up only when there is nothing else to respond to. */
  lastResort?: boolean;
  /** Whether these words of the customer's suggest it. */
  cuedBy: (words: string) => boolean;
  /** Settles the details through small choices. Throws a `Question` or a `Refusal` where it cannot. */
  assemble(all: readonly Job<Intent>[]): Promise<Intent>;
}

/** One question for the judge, about which of these jobs are asked for. */
export interface Matter<Intent = unknown> {
  /** It says what has been done about the matter, so that it is asked again when that changes. */
  question: string;
  jobs: Job<Intent>[];
}

/** An intent with its price at its place in the plan. */
export interface Quote<Intent = unknown> {
  intent: Intent;
  /** The whole call, but for how it is paid. */
  call: PartialCall;
  /** Follows "I will", with no full stop. */
  action: string;
  /** Such as "a charge of $50"; `null` when no money moves. */
  price: string | null;
  /** Tells equal calls apart that are different writes, such as one payment for each of two records. */
  occasion?: string;
}

/** A complete write. */
export interface Step<Intent = unknown> extends Quote<Intent> {
  call: Call;
  /** Sentences on the price, and on how it is paid. */
  terms: string;
}

/** Words that the records can supply. */
export interface Statement {
  text: string;
  /** The reads that `compose` relies on. */
  needs: Call[];
  compose(): string;
}

/** The answer to a question. Cued answers are offered first. */
export interface Answer extends Statement {
  cued: boolean;
}

/** The response to what a customer puts forward besides a request. */
export interface Remark extends Statement {
  /** An argument presses a request, a grievance has none yet, and assent lets the matter rest. */
  kind: 'argument' | 'grievance' | 'assent';
  /** Added when a request is refused: why this does not change it. */
  rebuttal?: string;
}

export interface Pack<Intent = unknown> {
  /** The judge's role and the policy in brief. It never changes during an episode. */
  readonly briefing: string;
  /** A sentence on what the agent can do, for a customer who was not understood. */
  readonly scope: string;
  /** The records read so far, bounded in size. */
  facts(): string;
  /** Makes the reads that the conversation calls for. Throws a `Question` while the customer is unknown. */
  gather(): Promise<void>;
  matters(): Matter<Intent>[];
  answers(): Answer[];
  remarks(): Remark[];
  /** Orders the intents so that the customer pays least, and prices each after those before it. */
  quote(intents: readonly Intent[]): { quotes: Quote<Intent>[]; denials: Denial[] };
  /** Settles how each is paid. The results are in the order of `quotes`. */
  pay(quotes: readonly Quote<Intent>[]): Promise<(Step<Intent> | Signal)[]>;
  /** What is to be said of them as a whole, such as their total. It may be empty. */
  overall(quotes: readonly (Quote<Intent> | Step<Intent>)[]): string;
  /** The rule that this write would break now; `null` when there is none. */
  objection(call: Call): Denial | null;
  /** Finds out from the records whether a write that reported a failure went through, and with what result. */
  readBack(call: Call): Promise<{ result: string } | 'not made' | 'unknown'>;
  /** Takes in a successful write's result, and words it for the customer. */
  record(step: Step<Intent>, result: string): string;
  /** What all the writes so far come to. It may be empty. */
  tally(): string;
}

export interface Domain {
  name: string;
  /** The pack serves any suite that has all these tools. */
  tools: string[];
  open(desk: Desk, policy: string): Pack;
}
