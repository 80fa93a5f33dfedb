/** All of one episode's model use, by the agent, the user and the grader: pinned, metered and recorded. */
import { setImmediate as yieldToIo } from 'node:timers/promises';
import { seeded } from '../util/random.js';
import type { Redactor } from '../util/secrets.js';
import { within } from '../util/time.js';
import type { ChoicesRequest, ChoicesResult } from '../protocol.js';
import type { Caller, Decision, Episode, Spend } from '../records/episode.js';
import type { Slot } from '../store/runs.js';
import { choicePrompt, readChoices } from '../model/choose.js';
import { Meter } from '../model/meter.js';
import { Meters } from '../model/meters.js';
import type {
  ModelResult,
  ModelClient,
  EpisodeView,
  Failure,
  Model,
  Parties,
  PinnedRequest,
} from '../model/model.js';
import { CODECS } from '../model/codecs/table.js';
import type { ModelReply, ModelRequest } from '../model/request.js';
import { promptSize } from '../model/prompt-size.js';
import { type Channel, channelName, Recording } from '../model/recording.js';
import { EpisodeReuse, type ReuseSource } from '../model/reuse.js';
import { cuttingLimit, ReplacedSettings } from './replaced-settings.js';
import { SecretMask } from './secret-mask.js';
import { Waits } from './waits.js';

export interface Models extends Parties {
  /** With `--reuse`: what answers in their place, as far as it can. */
  reuse?: ReuseSource;
}

/** A model that the runner itself asked, as the user or the grader, gave no answer. */
export class ModelFailure extends Error {
  constructor(
    readonly caller: Caller,
    readonly failure: Failure,
  ) {
    super(failure.message);
  }
}

export class ModelTraffic {
  readonly recording = new Recording();
  readonly decisions: Decision[] = [];
  readonly served: Episode['served'] = [];
  readonly replaced = new ReplacedSettings();
  readonly waits = new Waits();
  readonly reuse: EpisodeReuse | undefined;
  private readonly meters: Meters;
  private readonly clients: Record<string, ModelClient> = {};
  private readonly over = new AbortController();
  private readonly playOver = new AbortController();
  private readonly abandoned = new AbortController();
  private readonly pending = new Set<Promise<ModelResult>>();
  private readonly mask: SecretMask;

  constructor(
    private readonly models: Models,
    private readonly slot: Slot,
    private readonly view: EpisodeView,
    onSpend: (spend: Spend) => void,
    secrets?: Redactor,
  ) {
    this.mask = new SecretMask(secrets);
    this.meters = new Meters(models, (model) => new Meter(model, () => onSpend(this.spend())));
    this.reuse = models.reuse && new EpisodeReuse(models.reuse, models, slot, view, this.playOver.signal);
  }

  spend(): Spend {
    return this.meters.spend(this.reuse !== undefined);
  }

  async ask(
    caller: Caller,
    given: ModelRequest,
    how: Pick<PinnedRequest, 'questions' | 'mustSpeak'> = {},
  ): Promise<ModelResult> {
    const model = caller === 'agent' ? this.agentModel(given.model) : this.models[caller];
    if (!model) throw new Error(`this run has no ${caller} model`);
    const isSecond = caller === 'agent' && model.name !== this.models.agent.name;
    const channel = { caller, ...(isSecond && { secondModel: model.name }) };
    const masked = this.mask.hide(given);
    // Nothing leaves for a built-in model or a recording, and an older recording holds the secret itself.
    const request = model.builtIn || model.recorded ? given : masked;
    const codec = CODECS[model.api];
    const body = codec.encodeRequest(request, model);
    const exchange = this.recording.open(channel, body, codec);
    if (model.api !== 'chat') exchange.api = model.api;
    exchange.after = { turns: this.view.transcript.length, decisions: this.decisions.length };
    if (masked !== given) exchange.heldSecret = true;
    const startMs = performance.now();

    const client = (this.clients[channelName(channel)] ??= this.open(channel, model));
    const key = (): string => {
      this.recording.storeRequests();
      return exchange.key;
    };
    const asked = client({ request, body, key, onAttempt: () => exchange.attempts++, ...how }).finally(
      this.waits.request(),
    );
    this.pending.add(asked);
    // The request goes out first, so that the loop does not wait for our records.
    await Promise.race([asked, yieldToIo()]);
    this.recording.storeRequests();
    this.replaced.compare(request, body);
    exchange.chars = promptSize(given);
    const answer = await asked;
    this.pending.delete(asked);

    exchange.durationMs = performance.now() - startMs;
    if (answer.failure) {
      const { fault, status, code, message } = answer.failure;
      exchange.error = { fault, status, code, message };
    } else {
      const response = codec.encodeReply(answer.reply);
      if (this.recording.admit(JSON.stringify(response).length)) exchange.response = response;
      if (answer.noUsableTool) exchange.noUsableTool = true;
      const cutAt = cuttingLimit(request, answer.reply, model.args);
      if (cutAt !== undefined) exchange.cutAt = cutAt;
      if (caller === 'agent' && !isSecond) this.noteServed(answer.reply);
    }
    return answer.failure ? answer : { ...answer, reply: this.mask.restore(answer.reply) };
  }

  /** One request to the model, and one decision for each question. */
  async choose(request: ChoicesRequest): Promise<ChoicesResult | { failure: Failure }> {
    const { questions, model } = request;
    const turn = this.view.transcript.length;
    const answer = await this.ask('agent', { model, messages: choicePrompt(request) }, { questions });
    if (answer.failure) return answer;
    const draw = seeded(this.slot.task, this.slot.trial, turn, questions[0]!.question, this.decisions.length);
    const answers = readChoices(answer.reply, questions, draw);
    for (const [index, result] of answers.entries()) {
      if (this.agentModel(model).builtIn) result.method = 'built-in';
      const decision = { turn, ...questions[index]!, ...result };
      if (this.recording.admit(JSON.stringify(decision).length)) this.decisions.push(decision);
    }
    return { answers };
  }

  /** From now on, only the grader's requests are started or retried. */
  endPlay(): void {
    this.playOver.abort();
  }

  /** Starts no more requests, gives those in flight `graceMs` to report their usage, then abandons them. */
  async close(graceMs: number): Promise<void> {
    this.endPlay();
    this.over.abort();
    const settled = Promise.allSettled(this.pending);
    if (this.pending.size > 0) await within(graceMs, settled);
    this.abandoned.abort();
    await settled;
  }

  /** The model that answers a harness which asked for `name`. */
  private agentModel(name: string | undefined): Model {
    const { agent, second = {} } = this.models;
    if (!name) return agent;
    if (Object.hasOwn(second, name)) return second[name]!;
    this.replaced.add('model', name === agent.origin?.id ? agent.name : name);
    return agent;
  }

  private open(channel: Channel, model: Model): ModelClient {
    const { view, mask } = this;
    // twoloop's own test requests quote the conversation.
    const masked = {
      ...view,
      get transcript() {
        return mask.hide(view.transcript);
      },
    };
    const live = model.open({
      slot: this.slot,
      ...channel,
      view: model.builtIn ? view : masked,
      meter: this.meters.of(channel),
      over: (channel.caller === 'grader' ? this.over : this.playOver).signal,
      abandoned: this.abandoned.signal,
      delayed: this.waits.delayed,
      held: this.waits.held,
    });
    return this.reuse?.before(live, channel, model) ?? live;
  }

  private noteServed({ model, fingerprint }: ModelReply): void {
    const systemFingerprint = fingerprint ?? null;
    const known = this.served.some(
      (seen) => seen.model === model && seen.systemFingerprint === systemFingerprint,
    );
    if (model && !known) this.served.push({ model, systemFingerprint });
  }
}
