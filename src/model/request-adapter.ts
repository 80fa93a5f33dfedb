/** Suits requests to one model in one format. Keeps an adaptation only if the retried request succeeds. */
import type { JsonObject } from '../util/json.js';
import { AdaptationSearch } from './adaptations/search.js';
import {
  type Adaptation,
  type AdaptationId,
  NO_LOGPROBS,
  NO_RESTORED_REASONING,
  NO_SHORT_LIMIT,
  PORTABLE_TOOLS,
  suggestedBy,
} from './adaptations/table.js';
import { ownName } from './adaptations/tool-names.js';
import { isAboutSettings, type Refusal } from './attempt.js';
import { MAX_OPTIONS } from './choose.js';
import type { Codec } from './codecs/codec.js';
import { CODECS } from './codecs/table.js';
import type { Endpoint, Outcome, Sender } from './endpoint.js';
import type { ReasoningMemory } from './reasoning.js';
import { type Api, callsIn, edited, type ModelReply, type ModelRequest, textIn } from './request.js';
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

export type Adaptations = Map<AdaptationId, Adaptation>;

export interface Adapting {
  memory?: ReasoningMemory;
  /**
   * The adaptations found in this episode, which apply to it alone: one harness's odd request must not change
   * another's. The opening check has none, and what it finds applies to the whole run.
   */
  inEpisode?: Adaptations;
  /** What the opening check tries, whatever a refusal's words. */
  guesses?: readonly Adaptation[];
  /** Whether a refusal that no adaptation ends might pass if the request is just sent again. */
  mayPass?(refusal: Refusal): Promise<boolean>;
}

/** A request as it goes out. */
interface Prepared {
  request: ModelRequest;
  body: JsonObject;
  ids: ReadonlySet<AdaptationId>;
}

export class RequestAdapter {
  /** A model that thinks first would spend a short token limit before its label. */
  private thinks = false;
  private thinksAloud = false;
  private readonly learned: Adaptations = new Map();
  private readonly learnedInEpisodes: Adaptations = new Map();
  private readonly codec: Codec;

  constructor(
    readonly target: Target,
    private readonly endpoint: Endpoint,
  ) {
    this.codec = CODECS[target.api];
  }

  /** Sends `request`, changed as its refusals suggest. The reply has the harness's own names for its tools. */
  async send(request: ModelRequest, sender: Sender, adapting: Adapting = {}): Promise<Outcome> {
    const { memory, inEpisode, guesses = [], mayPass } = adapting;
    const search = new AdaptationSearch((helping) => this.prepare(request, adapting, helping));
    const isFree = ({ setting }: Adaptation): boolean => !(setting && setting in this.target.args);

    const retries = async ({ reply, refusal }: Outcome): Promise<boolean> => {
      if (reply) {
        this.observe(reply);
        const ranOut = reply.finish === 'length' && (this.thinks || !textIn(reply.parts));
        return ranOut && search.advance([NO_SHORT_LIMIT]);
      }
      if (!isAboutSettings(refusal)) return refusal !== undefined && Boolean(await mayPass?.(refusal));
      const words = refusal.message;
      search.refused(words);
      const candidates = [...suggestedBy(words), ...PORTABLE_TOOLS, ...guesses, NO_SHORT_LIMIT].filter(
        isFree,
      );
      // Reasoning is given up last, since a refusal that passes by itself would seem to be cured by that.
      return (
        search.advance(candidates, words) ||
        (await mayPass?.(refusal)) ||
        search.advance([NO_RESTORED_REASONING], words)
      );
    };
    const outcome = await this.endpoint.send(
      this.target,
      { body: () => search.current.body, retries },
      sender,
    );
    if (!outcome.reply) return outcome;

    for (const one of search.helping) {
      (inEpisode ?? this.learned).set(one.id, one);
      if (inEpisode) this.learnedInEpisodes.set(one.id, one);
    }
    this.thinks ||= search.helping.includes(NO_SHORT_LIMIT);
    const { reply } = outcome;
    if (this.codec.holdsReasoning(reply)) memory?.remember(search.current.request, reply);
    if (!search.current.ids.has('portable_names')) return outcome;
    const named = this.codec.renameCalls(this.codec.encodeReply(reply), (name) => ownName(name, request));
    return { reply: this.codec.decodeReply(named)! };
  }

  /** Asks a `/choose` prompt with log-probabilities and a short limit, as far as the model allows those. */
  choose(
    request: ModelRequest,
    questions: number,
    sender: Sender,
    adapting: Adapting = {},
  ): Promise<Outcome> {
    const shortLimit = this.thinks ? undefined : LABEL_TOKENS + LINE_TOKENS * (questions - 1);
    const guesses = adapting.inEpisode ? [] : [NO_LOGPROBS];
    return this.send({ ...request, logprobs: MAX_OPTIONS, shortLimit }, sender, { ...adapting, guesses });
  }

  /** Goes on as if the model had just given `reply`, which comes from a recording. */
  recall(request: ModelRequest, reply: ModelReply, adapting: Adapting): void {
    if (this.codec.holdsReasoning(reply))
      adapting.memory?.remember(this.prepare(request, adapting, []).request, reply);
  }

  /** Whether a reply holds a call, or words that are not thinking. */
  speaks({ parts, finish }: ModelReply): boolean {
    // Thinking that is cut off before its closing tag may have no tag at all.
    if (finish === 'length' && this.thinksAloud && !thinksAloud(parts)) return false;
    return callsIn(parts).length > 0 || Boolean(spokenIn(parts)?.trim());
  }

  /** Each adaptation, as the rest of a sentence about the model. */
  notes(): string[] {
    const notesOf = (kept: Adaptations): string[] => [...kept.values()].flatMap(({ note }) => note ?? []);
    const local = notesOf(this.learnedInEpisodes).map(
      (note) => `${note} (only in the episodes that met this)`,
    );
    return [...notesOf(this.learned), ...local];
  }

  private prepare(
    given: ModelRequest,
    { memory, inEpisode }: Adapting,
    helping: readonly Adaptation[],
  ): Prepared {
    const adaptations = [...this.learned.values(), ...(inEpisode?.values() ?? []), ...helping];
    let [request, { args }] = [given, this.target];
    if (request.deferred && !this.codec.defersTools) request = edited(request, { deferred: undefined });
    for (const { edit, args: over } of adaptations) {
      if (edit) request = edited(request, edit(request, args));
      args = { ...args, ...over };
    }
    const ids = new Set(adaptations.map(({ id }) => id));
    const origins = memory && !ids.has('no_restored_reasoning') ? memory.origins(request) : [];
    const sending = { has: (quirk: AdaptationId): boolean => ids.has(quirk), origins };
    return { request, ids, body: this.codec.encodeRequest(request, { name: this.target.id, args }, sending) };
  }

  private observe({ parts, tokens }: ModelReply): void {
    this.thinksAloud ||= thinksAloud(parts);
    this.thinks ||= this.thinksAloud || Boolean(textIn(parts, 'reasoning') || tokens?.reasoning);
  }
}
