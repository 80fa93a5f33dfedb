/** A provider's model, spoken to in its own dialect. */
import { digestOf, type JsonObject, tryParse } from '../util/json.js';
import { MAX_OPTIONS } from './choose.js';
import type { Codec, Recall } from './codecs/codec.js';
import { CODECS } from './codecs/table.js';
import { Dialect } from './dialect.js';
import type { Endpoint, Sender } from './endpoint.js';
import type { Price } from './meter.js';
import type { Answer, Answerer, Failure, Model, Session } from './model.js';
import { type Api, callsIn, type ModelRequest, type Part, textIn } from './request.js';

/** Room for "The answer is **B**", and too little for an essay. */
const LABEL_TOKENS = 16;
/** Room for each further line such as "**12**: B". */
const LINE_TOKENS = 10;

/** Identifies an assistant message by what it did, since clients re-serialise its arguments and ids. */
function gistOf(parts: readonly Part[]): string {
  const calls = callsIn(parts).map(({ name, arguments: args }) => [name, tryParse(args) ?? null]);
  return digestOf(calls.length > 0 ? calls : textIn(parts)?.trim());
}

/** A refusal that other settings might avoid. No setting helps a prompt that is too long. */
function isAboutSettings(failure: Failure | undefined): failure is Failure & { fault: 'request' } {
  return failure?.fault === 'request' && failure.code !== 'context_length_exceeded';
}

/** A `/choose` prompt, and the tokens that its answer may take from a model that does not think first. */
interface Ballot {
  request: ModelRequest;
  cap: number;
}

export class ProviderModel implements Model {
  readonly builtIn = false;
  /** Whether `check` has been tried. */
  checked = false;
  private readonly codec: Codec;
  private readonly dialect: Dialect;
  /** The `/choose` that is finding out whether logprobs work. The others wait for it. */
  private firstChoice: Promise<Answer> | null = null;

  constructor(
    readonly name: string,
    readonly api: Api,
    readonly args: JsonObject,
    readonly price: Price | null,
    readonly endpoint: Endpoint,
  ) {
    this.codec = CODECS[api];
    this.dialect = new Dialect(this.codec.adaptations, args);
  }

  /** The cheap request that checks the key, the model and its settings. */
  check(sender: Sender): Promise<Answer> {
    this.checked = true;
    const messages = [{ role: 'user' as const, text: 'Reply with the word OK.' }];
    return this.send(this.codec.encodeRequest({ messages, maxTokens: LABEL_TOKENS }, this), sender);
  }

  /** How its requests have had to be changed, as sentences. */
  notes(): string[] {
    return this.dialect.notes().map((note) => `${this.name} ${note}.`);
  }

  open(session: Session): Answerer {
    const reasoned = new Map<string, Part[]>();
    const recall: Recall = (kept) => reasoned.get(gistOf(kept)) ?? kept;
    return async ({ request, body, questions, mustSpeak, onAttempt }) => {
      const sender = { ...session, mustSpeak, onAttempt };
      if (questions)
        return this.choose({ request, cap: LABEL_TOKENS + LINE_TOKENS * (questions.length - 1) }, sender);
      const answer = await this.send(body, sender, recall);
      const parts = answer.failure ? [] : answer.reply.parts;
      if (textIn(parts, 'reasoning')) reasoned.set(gistOf(parts), parts);
      return answer;
    };
  }

  private async send(body: JsonObject, sender: Sender, recall: Recall = (kept) => kept): Promise<Answer> {
    for (;;) {
      const sent = this.dialect.adapt(body, recall);
      const answer = await this.endpoint.send(this, sent, sender);
      if (!answer.failure) this.dialect.observe(answer.reply);
      if (!isAboutSettings(answer.failure) || !this.dialect.learn(sent, answer.failure.message))
        return answer;
    }
  }

  private async choose(ballot: Ballot, sender: Sender): Promise<Answer> {
    while (this.dialect.logprobs === null && this.firstChoice) await this.firstChoice;
    if (this.dialect.logprobs !== null) return this.askForLabel(ballot, sender, this.dialect.logprobs);
    return (this.firstChoice = this.findOutLogprobs(ballot, sender).finally(() => (this.firstChoice = null)));
  }

  private async findOutLogprobs(ballot: Ballot, sender: Sender): Promise<Answer> {
    const answer = await this.askForLabel(ballot, sender, true);
    if (!answer.failure) {
      if (answer.reply.logprobs?.[0]?.alternatives.length) this.dialect.logprobs = true;
      else if (textIn(answer.reply.parts)) this.dialect.logprobs = false;
      return answer;
    }
    if (!isAboutSettings(answer.failure)) return answer;
    const plain = await this.askForLabel(ballot, sender, false);
    if (!plain.failure) this.dialect.logprobs = false;
    return plain;
  }

  private async askForLabel(ballot: Ballot, sender: Sender, logprobs: boolean): Promise<Answer> {
    const { request, cap } = ballot;
    const body = this.codec.encodeRequest(logprobs ? { ...request, logprobs: MAX_OPTIONS } : request, this);
    const capped = this.dialect.thinks ? null : this.codec.capTokens(body, cap, this.args);
    const answer = await this.send(capped ?? body, sender);
    if (answer.failure || !capped) return answer;
    if (answer.reply.finish !== 'length' || (textIn(answer.reply.parts) && !this.dialect.thinks))
      return answer;
    this.dialect.thinks = true;
    return this.askForLabel(ballot, sender, logprobs);
  }
}
