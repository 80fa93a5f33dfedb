/** What one model refuses, learned from its first refusal and applied to every later request. */
import type { JsonObject } from '../util/json.js';
import type { Adaptation, Recall } from './codecs/codec.js';
import { type ModelReply, textIn } from './request.js';

export class Dialect {
  /** Whether `/choose` can have log-probabilities; `null` until its first answer. */
  logprobs: boolean | null = null;
  /** A model that thinks first would spend a short token limit before its label. */
  thinks = false;
  private readonly learned = new Set<Adaptation>();

  constructor(
    private readonly rules: readonly Adaptation[],
    private readonly modelArgs: JsonObject,
  ) {}

  adapt(body: JsonObject, recall: Recall): JsonObject {
    return [...this.learned].reduce((now, rule) => (rule.applies(now) ? rule.apply(now, recall) : now), body);
  }

  /** Whether the refusal of `sent` taught something that makes another try worthwhile. */
  learn(sent: JsonObject, refusal: string): boolean {
    const rule = this.rules.find(
      (r) => r.sign.test(refusal) && r.applies(sent) && !(r.setting in this.modelArgs),
    );
    if (rule) this.learned.add(rule);
    return rule !== undefined;
  }

  observe({ parts, tokens }: ModelReply): void {
    this.thinks ||= Boolean(
      textIn(parts, 'reasoning') || tokens?.reasoning || textIn(parts)?.includes('<think>'),
    );
  }

  /** Each adaptation, as the rest of a sentence about the model. */
  notes(): string[] {
    return [...this.learned].map(({ note }) => note);
  }
}
