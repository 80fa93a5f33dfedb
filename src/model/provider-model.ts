/** A provider's model, spoken to in its own dialect. */
import { digestOf, isObject, type JsonObject, tryParse } from '../util/json.js';
import type { Price } from '../app/settings/schema.js';
import { MAX_OPTIONS } from './choose.js';
import { Dialect, reasoningOf, type Recall } from './dialect.js';
import type { Answer, Ask, Failure, Model, Session } from './model.js';
import { pin } from './pin.js';
import type { Sender, Upstream } from './upstream.js';

/** Room for "The answer is **B**", and too little for an essay. */
const LABEL_TOKENS = 16;
const noRecall: Recall = () => undefined;

/** Identifies an assistant message by what it did, since clients re-serialise its arguments and ids. */
function gistOf({ content, tool_calls: calls }: { content?: unknown; tool_calls?: unknown }): string {
  if (!Array.isArray(calls) || calls.length === 0) return digestOf(String(content).trim());
  const called = calls.map((call) => (isObject(call) && isObject(call.function) ? call.function : {}));
  return digestOf(called.map(({ name, arguments: args }) => [name, tryParse(String(args)) ?? null]));
}

/** A refusal that other settings might avoid. No setting helps a prompt that is too long. */
function isAboutSettings(failure: Failure | undefined): failure is Failure & { fault: 'request' } {
  return failure?.fault === 'request' && failure.code !== 'context_length_exceeded';
}

export class ProviderModel implements Model {
  readonly builtIn = false;
  /** Whether `check` has been tried. */
  checked = false;
  private readonly dialect: Dialect;
  /** The `/choose` that is finding out whether logprobs work. The others wait for it. */
  private probe: Promise<unknown> | null = null;

  constructor(
    readonly name: string,
    readonly args: JsonObject,
    readonly price: Price | null,
    private readonly upstream: Upstream,
  ) {
    this.dialect = new Dialect(args);
  }

  /** The cheap request that checks the key, the model and its settings. */
  check(sender: Sender): Promise<Answer> {
    this.checked = true;
    const request = {
      messages: [{ role: 'user', content: 'Reply with the word OK.' }],
      max_tokens: LABEL_TOKENS,
    };
    return this.send(pin(request, this.name, this.args), sender);
  }

  /** How its requests have had to be changed, as sentences. */
  notes(): string[] {
    return this.dialect.notes().map((note) => `${this.name} ${note}.`);
  }

  open(session: Session): (ask: Ask) => Promise<Answer> {
    const reasonings = new Map<string, string>();
    const recall: Recall = (message) => reasonings.get(gistOf(message));
    return async ({ body, options, mustSpeak, onAttempt }) => {
      const sender = { ...session, mustSpeak, onAttempt };
      if (options) return this.judge(body, sender);
      const answer = await this.send(body, sender, recall);
      const reasoning = answer.failure ? undefined : reasoningOf(answer.completion);
      if (!answer.failure && reasoning)
        reasonings.set(gistOf(answer.completion.choices[0].message), reasoning);
      return answer;
    };
  }

  private async send(body: JsonObject, sender: Sender, recall: Recall = noRecall): Promise<Answer> {
    for (;;) {
      const sent = this.dialect.adapt(body, recall);
      const answer = await this.upstream.send(sent, sender);
      if (!answer.failure) this.dialect.observe(answer.completion);
      if (!isAboutSettings(answer.failure) || !this.dialect.learn(sent, answer.failure.message))
        return answer;
    }
  }

  private async judge(body: JsonObject, sender: Sender): Promise<Answer> {
    while (this.dialect.logprobs === null && this.probe) await this.probe;
    if (this.dialect.logprobs !== null) return this.askForLabel(body, sender, this.dialect.logprobs);
    const probe = this.findOutLogprobs(body, sender).finally(() => (this.probe = null));
    this.probe = probe;
    return probe;
  }

  private async findOutLogprobs(body: JsonObject, sender: Sender): Promise<Answer> {
    const answer = await this.askForLabel(body, sender, true);
    if (!answer.failure) {
      const [{ message, logprobs }] = answer.completion.choices;
      if (logprobs?.content?.[0]?.top_logprobs?.length) this.dialect.logprobs = true;
      else if (message.content) this.dialect.logprobs = false;
      return answer;
    }
    if (!isAboutSettings(answer.failure)) return answer;
    const plain = await this.askForLabel(body, sender, false);
    if (!plain.failure) this.dialect.logprobs = false;
    return plain;
  }

  private async askForLabel(body: JsonObject, sender: Sender, logprobs: boolean): Promise<Answer> {
    const limit = 'max_completion_tokens' in body ? 'max_completion_tokens' : 'max_tokens';
    const limited =
      !this.dialect.thinks && this.args[limit] !== null && Number(body[limit] ?? Infinity) > LABEL_TOKENS;
    const request = {
      ...(logprobs && !('logprobs' in this.args) && { logprobs: true, top_logprobs: MAX_OPTIONS }),
      ...body,
      ...(limited && { [limit]: LABEL_TOKENS }),
    };
    const answer = await this.send(request, sender);
    if (answer.failure || !limited) return answer;
    const [{ message, finish_reason: finish }] = answer.completion.choices;
    if (finish !== 'length' || (message.content && !this.dialect.thinks)) return answer;
    this.dialect.thinks = true;
    return this.askForLabel(body, sender, logprobs);
  }
}
