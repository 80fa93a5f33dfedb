/** What the loop needs from a domain. Nothing under `loop/` knows which domain it serves. */
import type { Dialogue } from './dialogue.js';
import type { Judge } from './judge.js';
import type { Call, Tools } from './tools.js';

/** What the loop lends to a pack. */
export interface Desk {
  dialogue: Dialogue;
  judge: Judge;
  tools: Tools;
}

/** A complete write, and what it will do, in words that follow "I will". */
export interface Proposal {
  call: Call;
  summary: string;
}

/** One kind of write, or the hand-off. */
export interface Job {
  text: string;
  tool: string;
  /** It ends the agent's part in the conversation. */
  handsOff?: boolean;
  /** Whether these words of the customer's suggest it. */
  cuedBy(words: string): boolean;
  /** Builds the call through small choices. Throws a `Question` or a `Refusal` where it cannot. */
  assemble(): Promise<Proposal>;
}

/** Something that the customer seems to want and the policy forbids. */
export interface Denial {
  text: string;
  say: string;
  /** The latest message brings it up, so it may be said again. */
  pressed: boolean;
}

/** A question that the records can answer. */
export interface Answer {
  text: string;
  /** Cued answers are offered first. */
  cued: boolean;
  /** The reads that `compose` relies on. */
  needs: Call[];
  compose(): string;
}

export interface Pack {
  /** The judge's role and the policy in brief. It never changes during an episode. */
  readonly briefing: string;
  /** The records read so far, bounded in size. */
  facts(): string;
  /** Makes the reads that the conversation calls for. Throws a `Question` while the customer is unknown. */
  gather(): Promise<void>;
  jobs(): Job[];
  denials(): Denial[];
  answers(): Answer[];
  /** The rule that this write would break now, in words for the customer; `null` when there is none. */
  objection(call: Call): string | null;
  /** Takes in a successful write's result, and words it for the customer. */
  record(call: Call, result: string): string;
}

export interface Domain {
  name: string;
  /** The pack serves any suite that has all these tools. */
  tools: string[];
  open(desk: Desk, policy: string): Pack;
}
