/** Decides whose fault a refusal is. It is the caller's only when its own request caused it. */
import type { JsonObject } from '../util/json.js';
import { errorText, type Refusal } from './attempt.js';
import type { Outcome } from './endpoint.js';
import { isBroken } from './history.js';
import type { ModelResult, Failure } from './model.js';
import { type Api, type ModelRequest, partsOf } from './request.js';

const CAUSES = {
  key: 'The provider refused the key',
  balance: 'The provider says that the balance is empty or a limit is reached',
  model: 'The provider does not know the model',
  entitlement: 'The account may not make this request',
  over_tier: "The request is too large for the account's rate limit",
  filter: "The provider's content filter intervened",
  overflow: "The request does not fit the model's context",
  garbled: "The provider could not read the model's call",
  unknown: 'The provider refused the request',
} satisfies Record<Refusal['cause'], string>;

export const refusalText = (refusal: Refusal): string => `${CAUSES[refusal.cause]} (${errorText(refusal)})`;

/** No later request can succeed. */
export const isFatal = ({ cause }: Refusal): boolean => cause === 'key' || cause === 'balance';

/** The code for a limit or a filter that also refuses twoloop's own rendering of the episode. */
const CONVERSATION_REFUSED = 'conversation_refused';

/** The code for a refusal that may be about twoloop's changes to the caller's request. */
const CHANGED_REQUEST_REFUSED = 'changed_request_refused';

/** Whether this failure will last until the user changes the account or the model. */
export const isBarrier = ({ fault, code }: { fault: string; code: string }): boolean =>
  fault === 'provider' &&
  ['entitlement', 'over_tier', 'model', CONVERSATION_REFUSED, CHANGED_REQUEST_REFUSED].includes(code);

function providersFault(refusal: Refusal, message: string = refusalText(refusal)): { failure: Failure } {
  const code = refusal.cause === 'filter' ? 'content_filter' : refusal.cause;
  return { failure: { fault: 'provider', status: refusal.status, code, message } };
}

function callersFault({ status, code, message }: Refusal): { failure: Failure } {
  return {
    failure: { fault: 'request', status: status >= 400 && status < 500 ? status : 400, code, message },
  };
}

export interface RefusalTests {
  request: ModelRequest;
  /** The provider's format. */
  api: Api;
  /** Sends a short request of our own of the same kind. */
  sendKnownGood(): Promise<Outcome>;
  /** Sends the episode so far as a request of our own. `null` when that would show nothing more. */
  sendConversation(): Promise<Outcome | null>;
  /** Sends a harness's request in the provider's own format as it was written. Its answer goes to nobody. */
  sendAsWritten(body: JsonObject): Promise<Outcome>;
  /** Called when our short request is refused too. */
  onShared(message: string): void;
}

/** A provider that refuses at random seldom does so this often running, and a refusal costs nothing. */
const RESENDS = 3;

/** A refusal's words, without the ids and counts that differ each time. */
const wordingOf = ({ message }: Refusal): string => message.replace(/\w*\d\w*/g, '');

/** The wordings of refusals whose cause has been found. */
export interface KnownRefusals {
  /** Given by this model to a request that it also answered, in any episode. */
  erratic: Set<string>;
  /** Traced to this caller in this episode, so that a loop that repeats one does not multiply the traffic. */
  traced: Set<string>;
}

/** Finds out whose fault the refusal of one request is. */
export class Inquiry {
  private tested: Refusal | undefined;
  private verdict: ModelResult | null = null;
  private refusals = 0;

  constructor(
    private readonly tests: RefusalTests,
    private readonly known: KnownRefusals,
  ) {}

  /** Whether the request is worth sending again unchanged. Its first refusal is tested with a known-good request. */
  async mayPass(refusal: Refusal): Promise<boolean> {
    if (knownVerdict(refusal, this.tests.request) || this.known.traced.has(wordingOf(refusal))) return false;
    if (!this.tested) {
      this.tested = refusal;
      this.verdict = await this.testKnownGood(refusal);
    }
    // An overflow does not pass, unless the server itself ran out of the room that its requests share.
    const isLasting = refusal.cause === 'overflow' && refusal.status < 500;
    return !this.verdict && !isLasting && ++this.refusals <= RESENDS;
  }

  /** What the caller gets for the request's last outcome. */
  async conclude(outcome: Outcome): Promise<ModelResult> {
    const { refusal } = outcome;
    const { request } = this.tests;
    if (!refusal) {
      if (outcome.reply && this.tested && this.refusals > 0 && this.refusals <= RESENDS)
        this.known.erratic.add(wordingOf(this.tested));
      return outcome;
    }
    const settled = this.verdict ?? knownVerdict(refusal, request);
    if (settled) return settled;

    const wording = wordingOf(refusal);
    const isOwnHistory = isBroken(request.messages);
    const isUnexplained = !isOwnHistory && refusal.cause !== 'overflow';
    if (!isOwnHistory && this.known.erratic.has(wording))
      return providersFault(refusal, `The provider gives this refusal at random (${errorText(refusal)})`);
    const cleared =
      this.tested &&
      isUnexplained &&
      ((await this.testConversation(refusal)) ?? (await this.testAsWritten(refusal)));
    if (cleared) return cleared;
    this.known.traced.add(wording);
    if (refusal.cause === 'overflow')
      return callersFault({ ...refusal, status: 400, code: 'context_length_exceeded' });
    return callersFault({ ...refusal, ...(isOwnHistory && { code: 'broken_history' }) });
  }

  /** Each test gives `null` when it does not clear the caller. */
  private async testKnownGood(refusal: Refusal): Promise<ModelResult | null> {
    const ours = await this.tests.sendKnownGood();
    if (ours.failure) return ours;
    if (!ours.refusal || ours.refusal.cause === 'garbled') return null;
    const message = `The provider refuses a known-good request too (${errorText(refusal)})`;
    this.tests.onShared(message);
    return providersFault(refusal, message);
  }

  private async testConversation(refusal: Refusal): Promise<ModelResult | null> {
    const whole = await this.tests.sendConversation();
    if (whole?.failure) return whole;
    // Other words may be about our rendering of the episode, such as a call that the model never signed.
    if (!whole?.refusal || wordingOf(whole.refusal) !== wordingOf(refusal)) return null;
    const message = `The provider refuses this conversation from twoloop too (${errorText(refusal)})`;
    return { failure: { fault: 'provider', status: refusal.status, code: CONVERSATION_REFUSED, message } };
  }

  /** A harness is blamed only for words that its request gets with no change of ours. A translation cannot show that. */
  private async testAsWritten(refusal: Refusal): Promise<ModelResult | null> {
    const { request, api } = this.tests;
    if (!request.raw) return null;
    const own = request.raw.api === api ? await this.tests.sendAsWritten(request.raw.body) : null;
    if (own?.failure) return own;
    if (own?.refusal && wordingOf(own.refusal) === wordingOf(refusal)) return null;
    const what = own
      ? "the loop's request only as twoloop changed it"
      : `the loop's request as twoloop translated it. If it also speaks ${request.raw.api}, --api ${request.raw.api} shows whose fault that is`;
    const message = `The provider refuses ${what} (${errorText(refusal)})`;
    return { failure: { fault: 'provider', status: refusal.status, code: CHANGED_REQUEST_REFUSED, message } };
  }
}

/** `null` when the refusal's words do not settle it. */
function knownVerdict(refusal: Refusal, request: ModelRequest): ModelResult | null {
  if (refusal.cause === 'unknown' || refusal.cause === 'overflow') return null;
  if (refusal.cause !== 'garbled') return providersFault(refusal);
  // llama.cpp has one error for a broken call in the history and for one that the model has just written.
  if (isBroken(request.messages)) return callersFault({ ...refusal, code: 'malformed_tool_call' });
  // Other servers hand over an unreadable call as text, which leaves the loop a chance to recover.
  return { reply: { id: 'garbled', parts: partsOf(refusal.generation ?? ''), finish: 'stop', tokens: null } };
}
