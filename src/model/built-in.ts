/** Models that live in the runner. Adapters implement them. */
import type { ChoiceOption } from '../protocol.js';
import { answerText } from './choose.js';
import { FREE } from './meter.js';
import type { EpisodeView, Model } from './model.js';
import { callsIn, type ModelRequest, type Part, partsOf } from './request.js';

/** Opened once per episode. */
export type BuiltInModel = (episode: EpisodeView) => {
  /** The next message of a tool loop. */
  complete(request: ModelRequest): Part[];
  /** Whether no request so far has offered a tool that it could use. */
  lacksTools?(): boolean;
  choose(options: readonly ChoiceOption[]): number;
};

export function builtInModel(name: string, model: BuiltInModel): Model {
  return {
    name,
    api: 'chat',
    builtIn: true,
    args: {},
    price: FREE,
    open({ view, meter }) {
      const player = model(view);
      return async ({ request, key, questions, known, onAttempt }) => {
        const choices = questions?.map(({ options }) => player.choose(options));
        const parts = choices ? partsOf(answerText(choices)) : player.complete(request);
        const noUsableTool = player.lacksTools?.();
        if (known) return { reply: known, noUsableTool };
        onAttempt();
        meter.countLocal();
        const finish = callsIn(parts).length > 0 ? 'calls' : 'stop';
        const tokens = { input: 0, output: 0, cached: 0, cacheWrites: 0, reasoning: 0 };
        return { reply: { id: key(), model: name, parts, finish, tokens }, noUsableTool };
      };
    },
  };
}
