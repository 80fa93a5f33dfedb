/** Changes requests to suit one model in one format. Keeps an adaptation only if the retried request succeeds. */
import { type JsonObject, sameJson } from '../util/json.js';
import { type Adaptation, NO_LOGPROBS, suggestedBy } from './adaptations.js';
import { isAboutSettings } from './attempt.js';
import { cachingAlike } from './caching.js';
import { MAX_OPTIONS } from './choose.js';
import { CODECS } from './codecs/table.js';
import type { Endpoint, Outcome, Sender } from './endpoint.js';
import { type Api, callsIn, type ModelReply, type ModelRequest, textIn } from './request.js';
import { spokenIn, thinksAloud } from './thinking.js';

/** Room for "The answer is **B**", and too little for an essay. */
const LABEL_TOKENS = 16;
/** Room for each further line such as "**12**: B". */
const LINE_TOKENS = 10;

/** `name` is the run's name for the model, and `id` the provider's. */
export interface Target {
  name: string;
  id: string;
  api: Api;
  args: JsonObject;
}

export class RequestAdapter {
  /** A model that thinks first would spend a short token limit before its label. */
  private thinks = false;
  private thinksAloud = false;
  private readonly learned = new Map<string, Adaptation>();
  private readonly learnedInEpisodes = new Set<string>();

  constructor(
    readonly target: Target,
    private readonly endpoint: Endpoint,
  ) {}

  encode(request: ModelRequest): JsonObject {
    return CODECS[this.target.api].encodeRequest(request, this.target);
  }

  /**
   * Sends `body`, and again with each change that a refusal suggests. The opening check also tries `guesses`,
   * whatever the refusal's words.
   */
  async send(body: JsonObject, sender: Sender, guesses: readonly Adaptation[] = []): Promise<Outcome> {
    const plain = cachingAlike({ ...body, model: this.target.id }, this.target);
    const { episodeAdaptations } = sender;
    const tried = new Set<string>();
    const helping: Adaptation[] = [];
    const adapted = (): JsonObject =>
      [...this.learned.values(), ...(episodeAdaptations?.values() ?? []), ...helping].reduce(
        (now, one) => one.apply(now),
        plain,
      );
    for (let earlier: string | undefined; ;) {
      let sent = adapted();
      const outcome = await this.endpoint.send(this.target, sent, sender);
      if (outcome.reply) {
        for (const one of helping) {
          (episodeAdaptations ?? this.learned).set(one.note, one);
          if (episodeAdaptations) this.learnedInEpisodes.add(one.note);
        }
        this.observe(outcome.reply);
      }
      if (!isAboutSettings(outcome.refusal)) return outcome;
      const { message } = outcome.refusal;
      if (message === earlier) {
        helping.pop();
        sent = adapted();
      }
      const next = [...suggestedBy(message), ...(episodeAdaptations ? [] : guesses)].find(
        ({ note, setting = 'model', apply }) =>
          !tried.has(note) && !(setting in this.target.args) && !sameJson(apply(sent), sent),
      );
      if (!next) return outcome;
      tried.add(next.note);
      helping.push(next);
      earlier = message;
    }
  }

  /** Asks a `/choose` prompt with log-probabilities and a short limit, as far as the model allows those. */
  async choose(request: ModelRequest, questions: number, sender: Sender): Promise<Outcome> {
    const { api, args } = this.target;
    const body = this.encode({ ...request, logprobs: MAX_OPTIONS });
    const limit = LABEL_TOKENS + LINE_TOKENS * (questions - 1);
    const capped = this.thinks ? null : CODECS[api].capTokens(body, limit, args);
    if (!capped) return this.send(body, sender, [NO_LOGPROBS]);

    const short = await this.send(capped, sender, [NO_LOGPROBS]);
    const { reply, refusal } = short;
    const ranOut = reply?.finish === 'length' && (this.thinks || !textIn(reply.parts));
    if (!ranOut && !isAboutSettings(refusal)) return short;
    const long = await this.send(body, sender, [NO_LOGPROBS]);
    if (long.reply) this.thinks = true;
    return long;
  }

  /** Whether a reply holds a call, or words that are not thinking. */
  speaks({ parts, finish }: ModelReply): boolean {
    // Thinking that is cut off before its closing tag may have no tag at all.
    if (finish === 'length' && this.thinksAloud && !thinksAloud(parts)) return false;
    return callsIn(parts).length > 0 || Boolean(spokenIn(parts)?.trim());
  }

  /** Each adaptation, as the rest of a sentence about the model. */
  notes(): string[] {
    const local = [...this.learnedInEpisodes].map((note) => `${note} (only in the episodes that met this)`);
    return [...this.learned.keys(), ...local];
  }

  private observe({ parts, tokens }: ModelReply): void {
    this.thinksAloud ||= thinksAloud(parts);
    this.thinks ||= this.thinksAloud || Boolean(textIn(parts, 'reasoning') || tokens?.reasoning);
  }
}
