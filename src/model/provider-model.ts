/** A model that a provider serves: its opening check, and how an episode's requests reach it. */
import type { Usage } from '../records/episode.js';
import { callsOf } from '../records/transcript.js';
import type { JsonObject } from '../util/json.js';
import { isAboutSettings, type Refusal } from './attempt.js';
import { Inquiry, isFatal, type RefusalTests, refusalText } from './refusal-classifier.js';
import { messagesFor } from './conversation.js';
import { type Adapting, RequestAdapter, type Target } from './request-adapter.js';
import type { Endpoint, Outcome, Sender } from './endpoint.js';
import { Meter, type Price, type PriceList } from './meter.js';
import type { ModelClient, Model, Session } from './model.js';
import {
  asWritten,
  type SuitePrompt,
  checkTools,
  CHOICE_CHECK,
  PLAIN_CHECK,
  quoting,
  withConversation,
  type ToolCheck,
} from './opening-check.js';
import { ReasoningMemory } from './reasoning.js';
import type { Api, ModelReply, ModelRequest } from './request.js';
import { StablePrefixes } from './stable-prefix.js';

/** How much of what the customer said a known-good request quotes. */
const QUOTED_CHARS = 4000;
/** The greeting and the customer's first words, which the known-good request has covered. */
const OPENING_TURNS = 2;

function customersWords({ view }: Session): string {
  const said = view.transcript.flatMap(({ by, text }) => (by === 'user' && text ? [text] : []));
  return said.join('\n').slice(-QUOTED_CHARS);
}

export interface ModelSpec extends Omit<Target, 'api'> {
  /** Absent when the opening check may choose. */
  api: Api | undefined;
  price: Price | null;
  priceList: PriceList | null;
  /** Where the user sets each thing about this model: a flag, a setting or a variable. */
  where: Record<'model' | 'baseUrl' | 'key' | 'args' | 'api' | 'price', string>;
}

export class ProviderModel implements Model {
  readonly builtIn = false;
  readonly name: string;
  readonly price: Price | null;
  readonly priceList: PriceList | null;
  bills = false;
  /** Whether `check` has been tried. */
  checked = false;
  /** What the account may not do, if that is why the opening check stopped the run. */
  barrier: string | null = null;
  private adapter: RequestAdapter;
  private toolCheck: ToolCheck | null = null;
  /** Counts our own requests, which belong to no cell. */
  private checkMeter = new Meter(this);
  private readonly erraticRefusals = new Set<string>();
  private readonly stable = new StablePrefixes();
  private garbles = false;
  private isProven = false;
  private isMovable: boolean;

  constructor(
    readonly spec: ModelSpec,
    readonly endpoint: Endpoint,
  ) {
    ({ name: this.name, price: this.price, priceList: this.priceList } = spec);
    this.adapter = this.adapterFor(spec.api ?? 'chat');
    this.isMovable = spec.api === undefined;
  }

  get api(): Api {
    return this.adapter.target.api;
  }

  get args(): JsonObject {
    return this.spec.args;
  }

  get origin(): Model['origin'] {
    return { baseUrl: this.endpoint.baseUrl, id: this.spec.id, api: this.spec.api };
  }

  get provenApi(): Api | undefined {
    return this.isProven ? this.api : undefined;
  }

  keepTo(api: Api): void {
    if (!this.isMovable) return;
    this.adapter = this.adapterFor(api);
    this.isMovable = false;
    this.isProven = true;
  }

  /**
   * The opening check. An agent, which has a `suite`, gets tools and a choice, and any other model one plain
   * request. Returns each step's outcome; `tools` is `null` when they were not tried.
   */
  async check(
    suite: SuitePrompt | null,
    waits: Omit<Sender, 'meter'>,
  ): Promise<{ tools: Outcome | null; plain: Outcome }> {
    this.checked = true;
    const sender = { ...waits, meter: this.checkMeter };
    const tools = suite && (await this.checkToolsInAnyFormat(suite, sender));
    // A server with no tool support may answer 500 to tools, and still serve a loop that sends none.
    if (tools?.failure?.status === null || (tools?.refusal && isFatal(tools.refusal)))
      return { tools, plain: tools };
    const plain = suite
      ? await this.adapter.choose(CHOICE_CHECK, 1, sender)
      : await this.adapter.send(PLAIN_CHECK, sender);
    this.isProven ||= suite !== null && plain.reply !== undefined;
    this.bills = this.checkMeter.usage().costSource === 'billed';
    return { tools, plain };
  }

  /** What our own requests have used since this was last called; `null` when there were none. */
  takeCheckUsage(): Usage | null {
    const usage = this.checkMeter.usage();
    this.checkMeter = new Meter(this);
    return usage.requests === 0 ? null : usage;
  }

  /** How its requests have had to be changed, as sentences. */
  notes(): string[] {
    const notes = [
      ...(this.api === (this.spec.api ?? 'chat')
        ? []
        : ['calls tools only in the Responses format, so every cell uses that']),
      ...this.adapter.notes(),
      ...(this.garbles
        ? ['wrote calls that its provider could not read, so those were passed on as text']
        : []),
    ];
    return notes.map((note) => `${this.name} ${note}.`);
  }

  open(session: Session): ModelClient {
    const { adapter, endpoint } = this;
    const memory = new ReasoningMemory();
    const inEpisode: Adapting['inEpisode'] = new Map();
    const refusals = { erratic: this.erraticRefusals, traced: new Set<string>() };
    return async ({ request, questions, mustSpeak, known, onAttempt }) => {
      if (known && !questions) adapter.recall(request, known, { memory, inEpisode });
      if (known) return { reply: known };
      const tests: RefusalTests = {
        request,
        api: this.api,
        sendKnownGood: () =>
          questions ? this.sendKnownChoice(session) : this.sendKnownGood(request, session),
        sendConversation: () => this.sendConversation(request, session),
        sendAsWritten: (written) => this.sendAsWritten(written, session),
        onShared: (message) => endpoint.countFailure(this.name, message),
      };
      const inquiry = new Inquiry(tests, refusals);
      const isUsable = mustSpeak ? (reply: ModelReply) => adapter.speaks(reply) : undefined;
      const sender = { ...session, isUsable, onAttempt };
      const adapting: Adapting = { inEpisode, mayPass: (refusal) => inquiry.mayPass(refusal) };
      const stableUpTo = questions && this.stable.lengthIn(request, session.slot.cell);
      const outcome = questions
        ? await adapter.choose({ ...request, stableUpTo }, questions.length, sender, adapting)
        : await adapter.send(request, sender, { ...adapting, memory });
      if (outcome.refusal?.cause === 'garbled') this.garbles = true;
      return inquiry.conclude(this.stopIfFatal(outcome));
    };
  }

  /** Why the run cannot go on after this refusal, and what to look at. */
  stopText(refusal: Refusal): string {
    const advice = refusal.cause === 'balance' ? '' : `. Check ${this.spec.where.key}`;
    return `${refusalText(refusal)} for ${this.name} at ${this.endpoint.baseUrl}${advice}`;
  }

  private stopIfFatal(outcome: Outcome): Outcome {
    if (outcome.refusal && isFatal(outcome.refusal))
      this.endpoint.control.abort(this.stopText(outcome.refusal));
    return outcome;
  }

  private adapterFor(api: Api): RequestAdapter {
    const { name, id, args } = this.spec;
    return new RequestAdapter({ name, id, api, args }, this.endpoint);
  }

  private async checkToolsInAnyFormat(suite: SuitePrompt, sender: Sender): Promise<Outcome> {
    this.toolCheck = await checkTools(this.adapter, suite, sender);
    const { refusal } = this.toolCheck.outcome;
    if (this.isMovable && isAboutSettings(refusal)) {
      const adapter = this.adapterFor('responses');
      const there = await checkTools(adapter, suite, sender);
      if (there.outcome.reply) [this.adapter, this.toolCheck] = [adapter, there];
    }
    return this.toolCheck.outcome;
  }

  /** The opening check's request with tools, if `refused` is about tools too. */
  private toolCheckFor(refused: ModelRequest): ToolCheck | null {
    const usesTools = Boolean(refused.tools?.length) || refused.messages.some(({ role }) => role === 'tool');
    return usesTools ? this.toolCheck : null;
  }

  private sendKnownGood(refused: ModelRequest, session: Session): Promise<Outcome> {
    const check = this.toolCheckFor(refused);
    return this.sendOwn(
      quoting(check?.request ?? PLAIN_CHECK, customersWords(session)),
      check?.memory,
      session,
    );
  }

  /** With all that twoloop adds to a choice: log-probabilities, a short limit and a mark for the cache. */
  private async sendKnownChoice(session: Session): Promise<Outcome> {
    const request = { ...quoting(CHOICE_CHECK, customersWords(session)), stableUpTo: 1 };
    const sender = { ...session, meter: this.checkMeter };
    return this.stopIfFatal(await this.adapter.choose(request, 1, sender, { inEpisode: new Map() }));
  }

  private async sendConversation(refused: ModelRequest, session: Session): Promise<Outcome | null> {
    const { transcript } = session.view;
    const base = this.toolCheckFor(refused)?.request ?? PLAIN_CHECK;
    // A call of a tool that does not exist is the loop's to keep out of its history.
    const hasStrayCall = callsOf(transcript).some(
      ({ by, name }) => by === 'agent' && base.tools?.every((tool) => tool.name !== name),
    );
    if (session.caller !== 'agent' || transcript.length <= OPENING_TURNS || hasStrayCall) return null;
    return this.sendOwn(withConversation(base, messagesFor('agent', transcript)), undefined, session);
  }

  private async sendOwn(
    request: ModelRequest,
    memory: ReasoningMemory | undefined,
    session: Session,
  ): Promise<Outcome> {
    const sender = { ...session, meter: this.checkMeter };
    return this.stopIfFatal(await this.adapter.send(request, sender, { memory, inEpisode: new Map() }));
  }

  private async sendAsWritten(written: JsonObject, session: Session): Promise<Outcome> {
    const { target } = this.adapter;
    const outgoing = { body: (): JsonObject => asWritten(written, target) };
    // What the harness chose for itself may be refused for reasons that must not stop the run.
    return this.endpoint.send(target, outgoing, { ...session, meter: this.checkMeter });
  }
}
