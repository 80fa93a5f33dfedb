/** Decides whose fault a refusal is. It is the asker's only when its own request caused it. */
import { errorText, type Refusal } from './attempt.js';
import type { Outcome } from './endpoint.js';
import { isBroken } from './history.js';
import type { Answer, Failure } from './model.js';
import { type ModelRequest, partsOf } from './request.js';

const CAUSES = {
  key: 'The provider refused the key',
  balance: 'The provider says that the balance is empty or a limit is reached',
  model: 'The provider does not know the model',
  entitlement: 'The account may not make this request',
  filter: "The provider's content filter intervened",
  overflow: "The request does not fit the model's context",
  garbled: "The provider could not read the model's call",
  unknown: 'The provider refused the request',
} satisfies Record<Refusal['cause'], string>;

export const refusalText = (refusal: Refusal): string => `${CAUSES[refusal.cause]} (${errorText(refusal)})`;

/** No later request can succeed. */
export const isFatal = ({ cause }: Refusal): boolean => cause === 'key' || cause === 'balance';

function providersFault(refusal: Refusal, message: string = refusalText(refusal)): { failure: Failure } {
  const code = refusal.cause === 'filter' ? 'content_filter' : refusal.cause;
  return { failure: { fault: 'provider', status: refusal.status, code, message } };
}

function askersFault({ status, code, message }: Refusal): { failure: Failure } {
  return {
    failure: { fault: 'request', status: status >= 400 && status < 500 ? status : 400, code, message },
  };
}

export interface Case {
  request: ModelRequest;
  /** Sends the request, as often as it is called. */
  send(): Promise<Outcome>;
  /** Sends a request of our own of the same kind. */
  sendKnownGood(): Promise<Outcome>;
  /** Told of a refusal that our own request got too. */
  onShared(message: string): void;
}

/** One caller's judge in one episode. */
export class Blame {
  /** Refusals already traced to this asker, so that a loop that repeats one does not triple the traffic. */
  private readonly traced = new Set<string>();

  async answer(asked: Case): Promise<Answer> {
    const first = await asked.send();
    if (!first.refusal) return first;
    const known = knownVerdict(first.refusal, asked.request);
    if (known) return known;

    const wording = first.refusal.message.replace(/\w*\d\w*/g, '');
    if (!this.traced.has(wording)) {
      const ours = await asked.sendKnownGood();
      if (ours.failure) return ours;
      if (ours.refusal && ours.refusal.cause !== 'garbled') {
        const message = `The provider refuses a known-good request too (${errorText(first.refusal)})`;
        asked.onShared(message);
        return providersFault(first.refusal, message);
      }
      // The refusal may have passed by itself in the meantime.
      const again = await asked.send();
      if (!again.refusal) return again;
      const verdict = knownVerdict(again.refusal, asked.request);
      if (verdict) return verdict;
      this.traced.add(wording);
    }
    return askersFault({
      ...first.refusal,
      ...(isBroken(asked.request.messages) && { code: 'broken_history' }),
    });
  }
}

/** `null` when the refusal's words do not settle it. */
function knownVerdict(refusal: Refusal, request: ModelRequest): Answer | null {
  if (refusal.cause === 'unknown') return null;
  if (refusal.cause === 'overflow')
    return askersFault({ ...refusal, status: 400, code: 'context_length_exceeded' });
  if (refusal.cause !== 'garbled') return providersFault(refusal);
  // llama.cpp has one error for a broken call in the history and for one that the model has just written.
  if (isBroken(request.messages)) return askersFault({ ...refusal, code: 'malformed_tool_call' });
  // Other servers hand over an unreadable call as text, which leaves the loop a chance to recover.
  return { reply: { id: 'garbled', parts: partsOf(refusal.generation ?? ''), finish: 'stop', tokens: null } };
}
