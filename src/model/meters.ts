/** An episode's meters: one for each caller, and one for each second model of its harness. */
import type { Caller, Spend, Usage } from '../records/episode.js';
import { NOTHING_SPENT, usageByModel } from '../records/usage.js';
import { FREE, Meter } from './meter.js';
import type { Model, Parties } from './model.js';
import { type Channel, channelName } from './recording.js';

/** Of a caller that has no model. */
const UNUSED = new Meter({ price: FREE }).usage();

export class Meters {
  private readonly meters = new Map<string, { caller: Caller; model: string; meter: Meter }>();

  constructor({ agent, user, grader, second = {} }: Parties, open: (model: Model) => Meter) {
    const add = (channel: Channel, model: Model | undefined): unknown =>
      model && this.meters.set(channelName(channel), { ...channel, model: model.name, meter: open(model) });
    add({ caller: 'agent' }, agent);
    add({ caller: 'user' }, user);
    add({ caller: 'grader' }, grader);
    for (const model of Object.values(second))
      if (model.name !== agent.name) add({ caller: 'agent', secondModel: model.name }, model);
  }

  of(channel: Channel): Meter {
    return this.meters.get(channelName(channel))!.meter;
  }

  /** With `isUnusedFree`, a model that was not asked cost nothing, whether or not its price is known. */
  spend(isUnusedFree: boolean): Spend {
    const usageOf = (caller: Caller): Usage => {
      const own = [...this.meters.values()].filter((one) => one.caller === caller);
      const usages = own.map(({ model, meter }): [string, Usage] => {
        const usage = meter.usage();
        return [
          model,
          usage.requests === 0 && (isUnusedFree || own.length > 1) ? NOTHING_SPENT[caller] : usage,
        ];
      });
      return usages.length > 1 ? usageByModel(Object.fromEntries(usages)) : (usages[0]?.[1] ?? UNUSED);
    };
    return { agent: usageOf('agent'), user: usageOf('user'), grader: usageOf('grader') };
  }
}
