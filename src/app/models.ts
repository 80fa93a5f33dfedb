/** Opens the models that `--model`, `--user-model` and `--grader-model` name. */
import { oracle } from '../../adapters/builtin/oracle.js';
import { randomModel } from '../../adapters/builtin/random.js';
import { findPriceList } from '../../adapters/provider/billing.js';
import type { Provider } from '../model/attempt.js';
import { builtInModel } from '../model/built-in.js';
import { Endpoint } from '../model/endpoint.js';
import type { PriceList } from '../model/meter.js';
import type { Model } from '../model/model.js';
import { ProviderModel } from '../model/provider-model.js';
import type { Caller } from '../records/episode.js';
import type { RunModels } from '../run/setup.js';
import { UsageError } from '../util/errors.js';
import { canonical } from '../util/json.js';
import type { RunControl } from '../util/run-control.js';
import { isLoopback } from '../util/url.js';
import { chooseModel, MODEL_FLAGS, type ModelChoice, OPENAI, OPENAI_KEY, runBaseUrl } from './model-specs.js';
import type { Settings } from './settings/schema.js';

const SCRIPTED = 'scripted';

/** Every agent is a built-in model, and the user is scripted. */
export const isSimulated = ({ model, userModel = SCRIPTED }: Settings): boolean =>
  model.every(findBuiltIn) && userModel.toLowerCase() === SCRIPTED;

function findBuiltIn(given: string): Model | null {
  const name = given.toLowerCase().replace(/\s/g, '');
  if (name === 'random') return builtInModel(name, randomModel);
  if (name === 'oracle') return builtInModel(name, oracle(1));
  if (!name.startsWith('oracle:')) return null;
  const accuracy = Number(/^oracle:(\d*\.?\d+)$/.exec(name)?.[1]);
  if (accuracy <= 1) return builtInModel(name, oracle(accuracy));
  throw new UsageError(`--model ${given}: the accuracy must be a number from 0 to 1, such as oracle:0.9.`);
}

function apiKeyOf({ name, baseUrl, apiKeyEnv, where }: ModelChoice): string | undefined {
  if (apiKeyEnv === undefined) return undefined;
  const key = process.env[apiKeyEnv]?.trim() || undefined;
  if (key === undefined && (baseUrl === OPENAI || apiKeyEnv !== OPENAI_KEY)) {
    throw new UsageError(
      `Model "${name}" needs a key, and ${apiKeyEnv} is not set. Set it (.env works), point ${where.baseUrl} at a ` +
        'local server, or choose a built-in model: oracle, oracle:ACCURACY or random.',
    );
  }
  if (key && /[^\x21-\x7e]/.test(key)) {
    throw new UsageError(`${apiKeyEnv} holds a space or another character that no key has. Paste it again.`);
  }
  return key;
}

/** The client loads while the run is being planned, and a run of built-in models never loads it. */
function loadProvider(baseUrl: string, key: string | undefined): Provider {
  const opened = import('../../adapters/provider/client.js').then((client) =>
    client.openProvider(baseUrl, key),
  );
  return {
    send: async (...request) => (await opened).send(...request),
    close: async () => (await opened).close(),
  };
}

/** A server on this machine is in no list, whatever its model is called. */
async function priceListOf(choice: ModelChoice): Promise<PriceList | null> {
  const { name, id, price, listedAs, baseUrl } = choice;
  if (price || (listedAs === undefined && isLoopback(new URL(baseUrl)))) return null;
  const list = await findPriceList(choice);
  if (list || listedAs === undefined) return list;
  throw new UsageError(
    `The price list has no ${id} at a provider called ${listedAs}. Correct models.${name}.listedAs, or give a price.`,
  );
}

/** `offline`: the answers will come from a recording, so no key or price is needed. */
export async function openModels(
  settings: Settings,
  control: RunControl,
  offline: boolean,
): Promise<RunModels> {
  const policy = { retries: settings.retries, requestTimeoutMs: settings.requestTimeout * 1000 };
  const providers: Provider[] = [];
  const endpoints = new Map<string, Endpoint>();
  function endpointOf(choice: ModelChoice): Endpoint {
    const id = canonical([choice.baseUrl, choice.apiKeyEnv]);
    if (!endpoints.has(id)) {
      const provider = loadProvider(choice.baseUrl, offline ? undefined : apiKeyOf(choice));
      providers.push(provider);
      endpoints.set(id, new Endpoint(choice.baseUrl, provider, policy, control));
    }
    return endpoints.get(id)!;
  }

  const live = new Map<string, ProviderModel>();
  async function providerModel(caller: Caller, name: string, given = settings): Promise<ProviderModel> {
    if (findBuiltIn(name) || name.toLowerCase() === SCRIPTED) {
      const choices = { agent: ', oracle, oracle:ACCURACY or random', user: ' or scripted', grader: '' }[
        caller
      ];
      throw new UsageError(
        `${MODEL_FLAGS[caller]} cannot be "${name}". Choose a provider's model${choices}.`,
      );
    }
    const choice = chooseModel(given, caller, name);
    const id = canonical({ ...choice, where: null });
    if (!live.has(id)) {
      const endpoint = endpointOf(choice);
      const priceList = offline ? null : await priceListOf(choice);
      live.set(id, new ProviderModel({ ...choice, priceList }, endpoint));
    }
    return live.get(id)!;
  }

  const agents: Model[] = [];
  for (const name of settings.model) agents.push(findBuiltIn(name) ?? (await providerModel('agent', name)));
  const twice = agents.find(({ name }, index) => agents.findIndex((other) => other.name === name) < index);
  if (twice) throw new UsageError(`Model ${twice.name} is given twice. Use --trials to repeat episodes.`);
  const { userModel = agents[0]!.builtIn ? SCRIPTED : agents[0]!.name, graderModel } = settings;
  const user = userModel.toLowerCase() === SCRIPTED ? undefined : await providerModel('user', userModel);
  const grader = graderModel === undefined ? undefined : await providerModel('grader', graderModel);
  return {
    agents,
    user,
    grader,
    async openSecond(names) {
      // --price and --model-args were written for the run's model.
      const own = { ...settings, price: undefined, modelArgs: {} };
      const second: [string, Model][] = [];
      for (const [asked, name] of Object.entries(names)) {
        const known = agents.find((agent) => agent.name === name) ?? findBuiltIn(name);
        second.push([asked, known ?? (await providerModel('agent', name, own))]);
      }
      return Object.fromEntries(second);
    },
    get live() {
      return offline ? [] : [...live.values()];
    },
    get baseUrl() {
      return live.size > 0 ? runBaseUrl(settings) : null;
    },
    close: async () => void (await Promise.all(providers.map((provider) => provider.close()))),
  };
}
