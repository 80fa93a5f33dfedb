/** Answers an episode from an earlier recording of it, until the first request that is new. */
import type { Episode, Exchange, Spend } from '../records/episode.js';
import type { Slot } from '../store/runs.js';
import { billedUsd } from './billed.js';
import { CODECS } from './codecs/table.js';
import { Meter } from './meter.js';
import { Meters } from './meters.js';
import type { EpisodeView, ModelResult, ModelClient, Model, Parties, PinnedRequest } from './model.js';
import { Playback } from './playback.js';
import type { Channel } from './recording.js';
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
  private readonly meters: Meters;
  private isLive = false;

  constructor(
    private readonly source: ReuseSource,
    parties: Parties,
    slot: Slot,
    private readonly view: EpisodeView,
    private readonly over: AbortSignal,
  ) {
    this.recorded = relocated(source.load(slot), view);
    // No opening check may have run, so the recorded answers alone show whether there are bills.
    this.meters = new Meters(parties, ({ price, priceList }) => new Meter({ price, priceList, bills: true }));
  }

  /** `live`, with the recording in front of it. */
  before(live: ModelClient, channel: Channel, model: Model): ModelClient {
    const playback = new Playback(this.recorded, channel, CODECS[model.api], this.view.varies);
    const meter = this.meters.of(channel);
    return async (pinned: PinnedRequest): Promise<ModelResult> => {
      const exchange = this.isLive ? null : playback.take(pinned);
      // A grader's answers that led to no reward would lead to none again.
      const isUngraded = channel.caller === 'grader' && this.recorded?.reward === null;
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
    const spend = this.meters.spend(true);
    return Object.values(spend).some(({ requests }) => requests !== 0) ? spend : undefined;
  }
}
