/** Answers an episode from an earlier recording of it, until the first request that is new. */
import type { Caller, Episode, Exchange, Spend, Usage } from '../records/episode.js';
import { NOTHING_SPENT } from '../records/usage.js';
import type { Slot } from '../store/runs.js';
import { billedUsd } from './billed.js';
import { CODECS } from './codecs/table.js';
import { Meter } from './meter.js';
import type { EpisodeView, ModelResult, ModelClient, Model, PinnedRequest } from './model.js';
import { Playback } from './playback.js';
import { relocated } from './relocate.js';

/** Where one cell's earlier answers are. */
export interface ReuseSource {
  load(slot: Slot): Episode | null;
  /** Settles once the provider may be asked. */
  beforeLive(): Promise<void>;
}

/** The provider's answer to that very request. An outage, or an answer that was not kept, is asked again. */
const isReusable = ({ response, error }: Exchange): boolean =>
  response !== null || error?.fault === 'request';

export class EpisodeReuse {
  private readonly recorded: Episode | null;
  private readonly meters = new Map<Caller, Meter>();
  private isLive = false;

  constructor(
    private readonly source: ReuseSource,
    slot: Slot,
    view: EpisodeView,
    private readonly over: AbortSignal,
  ) {
    this.recorded = relocated(source.load(slot), view);
  }

  /** `live`, with the recording in front of it. */
  before(live: ModelClient, caller: Caller, model: Model): ModelClient {
    const playback = new Playback(this.recorded, caller, CODECS[model.api]);
    // No opening check may have run, so the recorded answers alone show whether there are bills.
    const meter = new Meter({ price: model.price, priceList: model.priceList, bills: true });
    this.meters.set(caller, meter);
    return async (pinned: PinnedRequest): Promise<ModelResult> => {
      const exchange = this.isLive ? null : playback.take(pinned);
      // A grader's answers that led to no reward would lead to none again.
      const isUngraded = caller === 'grader' && this.recorded?.reward === null;
      if (exchange === null || !isReusable(exchange) || isUngraded) {
        this.isLive = true;
        await this.source.beforeLive();
        return live(pinned);
      }
      const answer = await playback.answer(exchange, this.over);
      const usd = exchange.response && billedUsd(exchange.response);
      meter.send();
      meter.settle(answer.failure || model.builtIn ? null : { tokens: answer.reply.tokens, usd });
      return answer.failure ? answer : live({ ...pinned, known: answer.reply });
    };
  }

  /** What the reused answers would have cost; `undefined` when there were none. */
  saved(): Spend | undefined {
    const spend = {
      agent: this.usageOf('agent'),
      user: this.usageOf('user'),
      grader: this.usageOf('grader'),
    };
    return Object.values(spend).some(({ requests }) => requests !== 0) ? spend : undefined;
  }

  private usageOf(caller: Caller): Usage {
    const usage = this.meters.get(caller)?.usage();
    return usage?.requests ? usage : NOTHING_SPENT[caller];
  }
}
