/** What the loop needs from a domain. Nothing under `loop/` knows which domain it serves. */
import type { EpisodeStart, PartialCall } from '../../client.js';
import type { Dialogue } from './dialogue.js';
import type { Judge } from './judge.js';
import type { Denial, Signal } from './signals.js';
import type { ToolCall, Tools } from './tools.js';

/** The parts of the loop that a pack may use. */
export interface PackContext {
  dialogue: Dialogue;
  judge: Judge;
  tools: Tools;
}

/**
 * Something that the customer may be asking for. An `Intent` is the pack's own note of what exactly they want,
 * before any price or payment.
 */
export interface CustomerRequest<Intent = unknown> {
  text: string;
  /** Of the requests with one kind and subject, only one can be meant. */
  kind: string;
  /** The record that it is about. */
  subject?: string;
  /** That record in words, for a customer who does not know its id. */
  subjectText?: string;
  /** What it leads to as the records stand: a write, or words such as a refusal. */
  leadsTo: { call: PartialCall } | { say: string; pointedAt: boolean };
  /** It ends the agent's part in the conversation, so it waits for all the others. */
  handsOff?: boolean;
  /** Another write of the same plan may make it allowed, so it is never planned ahead of them. */
  dependsOnOthers?: boolean;
  /** It is taken up only when there is nothing else to respond to. */
  lastResort?: boolean;
  /** It is no request that the customer could be asked about in a numbered choice. */
  unlisted?: boolean;
  /** Whether these words of the customer's suggest it. Without cues, any words do. */
  cuedBy?: (words: string) => boolean;
  /** Settles the details through small choices. Throws a `Clarification` or a `Refusal` where it cannot. */
  assemble(all: readonly CustomerRequest<Intent>[]): Promise<Intent>;
}

/** One question for the judge, about which of these requests are asked for. */
export interface QuestionGroup<Intent = unknown> {
  /** It says what has been done about these requests, so that it is asked again when that changes. */
  question: string;
  requests: CustomerRequest<Intent>[];
}

/** The intent of a pack that has no prices: a whole call, and its wording. */
export interface Write {
  call: ToolCall;
  /** Follows "I will", with no full stop. */
  action: string;
  /** Sentences that the customer should hear before agreeing. */
  terms?: string;
  /** It may rule out other writes, so it goes after them. */
  final?: boolean;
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
  /** Tells apart two writes whose calls are equal, such as one payment for each of two records. */
  occasion?: string;
}

/** A complete write. */
export interface PlannedWrite<Intent = unknown> extends Quote<Intent> {
  call: ToolCall;
  /** Sentences on the price, and on how it is paid. */
  terms: string;
}

/** Words that the records can supply. */
export interface Statement {
  text: string;
  /** The reads that `compose` relies on. */
  needs: ToolCall[];
  compose(): string;
}

/** The answer to a question. Cued answers are offered first. */
export interface LookupAnswer extends Statement {
  cued?: boolean;
  /** Puts a further choice to the judge once this is chosen, and gives the words in place of `compose`. */
  narrow?(): Promise<string>;
}

/** The response to what a customer puts forward besides a request. */
export interface Remark extends Statement {
  /** An argument presses a request, a grievance has none yet, and assent accepts what the agent said. */
  kind: 'argument' | 'grievance' | 'assent';
  /** Added when a request is refused: why this does not change it. */
  rebuttal?: string;
}

/** All that ELM knows about one domain. Without `quote`, its intents must be `Write`s. */
export interface Pack<Intent = unknown> {
  /** The judge's role and the policy in brief. It never changes during an episode. */
  readonly instructions: string;
  /** A sentence on what the agent can do, for a customer who was not understood. */
  readonly scope: string;
  /** The records read so far, bounded in size. */
  facts(): string;
  /** Makes the reads that the conversation calls for. Throws a `Clarification` while the customer is unknown. */
  gather?(): Promise<void>;
  questionGroups(): QuestionGroup<Intent>[];
  answers?(): LookupAnswer[];
  remarks?(): Remark[];
  /** Orders the intents so that the customer pays least, and prices each after those before it. */
  quote?(intents: readonly Intent[]): { quotes: Quote<Intent>[]; denials: Denial[] };
  /** Settles how each is paid. The results are in the order of `quotes`. */
  pay?(quotes: readonly Quote<Intent>[]): Promise<(PlannedWrite<Intent> | Signal)[]>;
  /** What is to be said of them as a whole, such as their total. It may be empty. */
  overall?(quotes: readonly (Quote<Intent> | PlannedWrite<Intent>)[]): string;
  /** The rule that this write would break now; `null` when there is none. */
  ruleBrokenBy?(call: ToolCall): Denial | null;
  /** Has the judge check a write before it is offered. `earlier` are the writes of the plan that come before it. */
  objectionTo?(quote: Quote<Intent>, earlier: readonly Quote<Intent>[]): Promise<Denial | null>;
  /** Finds out from the records whether a write that reported a failure went through, and with what result. */
  readBack?(call: ToolCall): Promise<{ result: string } | 'not made' | 'unknown'>;
  /** Takes in a successful write's result, and words it for the customer. */
  record(step: PlannedWrite<Intent>, result: string): string;
  /** What all the writes so far come to. It may be empty. */
  runningTotal?(): string;
}

/** Makes the pack for one episode. */
export type OpenPack = (context: PackContext, start: EpisodeStart) => Pack;

export const isCued = ({ cuedBy }: CustomerRequest, words: string): boolean => cuedBy?.(words) ?? true;
