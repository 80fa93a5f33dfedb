/** Decides whose fault a refusal is. It is the caller's only when its own request caused it. */
import { errorText, type Refusal } from './attempt.js';
import type { Outcome } from './endpoint.js';
import { isBroken } from './history.js';
import type { ModelResult, Failure } from './model.js';
import { type ModelRequest, partsOf } from './request.js';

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

/** Whether this failure will last until the user changes the account or the model. */
export const isBarrier = ({ fault, code }: { fault: string; code: string }): boolean =>
  fault === 'provider' && ['entitlement', 'over_tier', 'model', CONVERSATION_REFUSED].includes(code);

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
  /** Sends the request, as often as it is called. */
  send(): Promise<Outcome>;
  /** Sends a short request of our own of the same kind. */
  sendKnownGood(): Promise<Outcome>;
  /** Sends the episode so far as a request of our own. `null` when that would show nothing more. */
  sendConversation(): Promise<Outcome | null>;
  /** Called when our short request is refused too. */
  onShared(message: string): void;
}

/** A provider that refuses at random seldom does so this often running, and a refusal costs nothing. */
const RESENDS = 3;

/** A refusal's words, without the ids and counts that differ each time. */
const wordingOf = ({ message }: Refusal): string => message.replace(/\w*\d\w*/g, '');

/** Classifies the refusals of one caller in one episode. */
export class RefusalClassifier {
  /** Refusals already traced to this caller, so that a loop that repeats one does not multiply the traffic. */
  private readonly traced = new Set<string>();

  /** `erratic` holds the wordings that this model has given to a request that it also answered, in any episode. */
  constructor(private readonly erratic: Set<string>) {}

  async answer(tests: RefusalTests): Promise<ModelResult> {
    const first = await tests.send();
    const { refusal } = first;
    if (!refusal) return first;
    const known = knownVerdict(refusal, tests.request);
    if (known) return known;

    const wording = wordingOf(refusal);
    const cleared = this.traced.has(wording) ? null : await this.test(refusal, tests);
    if (cleared) return cleared;
    this.traced.add(wording);

    const isOwnHistory = isBroken(tests.request.messages);
    if (!isOwnHistory && this.erratic.has(wording))
      return providersFault(refusal, `The provider gives this refusal at random (${errorText(refusal)})`);
    if (refusal.cause === 'overflow')
      return callersFault({ ...refusal, status: 400, code: 'context_length_exceeded' });
    return callersFault({ ...refusal, ...(isOwnHistory && { code: 'broken_history' }) });
  }

  /** Sends test requests. `null` when none of them shows the provider to be at fault. */
  private async test(refusal: Refusal, tests: RefusalTests): Promise<ModelResult | null> {
    const ours = await tests.sendKnownGood();
    if (ours.failure) return ours;
    if (ours.refusal && ours.refusal.cause !== 'garbled') {
      const message = `The provider refuses a known-good request too (${errorText(refusal)})`;
      tests.onShared(message);
      return providersFault(refusal, message);
    }

    // An overflow does not pass, unless the server itself ran out of the room that its requests share.
    const mayPass = refusal.cause !== 'overflow' || refusal.status >= 500;
    for (let resent = 0; mayPass && resent < RESENDS; resent++) {
      const again = await tests.send();
      if (again.reply) this.erratic.add(wordingOf(refusal));
      if (!again.refusal) return again;
      const verdict = knownVerdict(again.refusal, tests.request);
      if (verdict) return verdict;
    }

    if (refusal.cause === 'overflow' || isBroken(tests.request.messages)) return null;
    const whole = await tests.sendConversation();
    if (whole?.failure) return whole;
    // Other words may be about our rendering of the episode, such as a call that the model never signed.
    if (!whole?.refusal || wordingOf(whole.refusal) !== wordingOf(refusal)) return null;
    const message = `The provider refuses this conversation from twoloop too (${errorText(refusal)})`;
    return { failure: { fault: 'provider', status: refusal.status, code: CONVERSATION_REFUSED, message } };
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
