/** What a user's own pack is written against, exported as `twoloop/elm`. */
import type { EpisodeStart } from '../client.js';
import type { Pack, PackContext } from './loop/pack.js';
import type { Clarification, Refusal } from './loop/signals.js';

export type { Choice, Option } from './loop/choice.js';
export type {
  CustomerRequest,
  LookupAnswer,
  Pack,
  PlannedWrite,
  QuestionGroup,
  Quote,
  Remark,
  Write,
} from './loop/pack.js';
export type { Denial } from './loop/signals.js';
export type { ToolCall } from './loop/tools.js';

export interface OwnPackContext extends PackContext {
  /** Opens the general pack, to add to it or to replace parts of it. */
  general(): Pack;
  /** Thrown to ask the customer. */
  Clarification: typeof Clarification;
  /** Thrown to refuse a request. */
  Refusal: typeof Refusal;
}

/** The default export of a pack's file. It is called once for each episode. */
export type OwnPack = (context: OwnPackContext, start: EpisodeStart) => Pack;
