/** Resolves `--model`, `--user-model` and `--grader-model`. */
import { oracle } from '../../adapters/builtin/oracle.js';
import { randomModel } from '../../adapters/builtin/random.js';
import { UsageError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import { builtInModel } from '../model/built-in.js';
import { Endpoint, type Provider } from '../model/endpoint.js';
import type { Model } from '../model/model.js';
import { ProviderModel } from '../model/provider-model.js';
import type { RunControl } from '../util/run-control.js';
import type { RunModels } from '../run/setup.js';
import type { Settings } from './settings/schema.js';

const OPENAI = 'https://api.openai.com/v1';
const SCRIPTED = 'scripted';

function findBuiltIn(given: string): Model | null {
  const name = given.toLowerCase().replace(/\s/g, '');
  if (name === 'random') return builtInModel(name, randomModel);
  if (name === 'oracle') return builtInModel(name, oracle(1));
  if (!name.startsWith('oracle:')) return null;
  const accuracy = Number(/^oracle:(\d*\.?\d+)$/.exec(name)?.[1]);
  if (accuracy <= 1) return builtInModel(name, oracle(accuracy));
  throw new UsageError(`--model ${given}: the accuracy must be a number from 0 to 1, such as oracle:0.9.`);
}

export function baseUrlOf({ baseUrl }: Settings): string {
  const given = baseUrl ?? (process.env.OPENAI_BASE_URL?.trim() || OPENAI);
  const url = URL.canParse(given) ? new URL(given) : null;
  const source = baseUrl ? '--base-url' : 'OPENAI_BASE_URL';
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(`${source} must be an http or https URL, such as http://localhost:8080/v1.`);
  }
  if (url.username || url.password) {
    throw new UsageError(`${source} must not hold a password. Put the key in the variable of --api-key-env.`);
  }
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '');
  return url.href;
}

function apiKeyOf({ apiKeyEnv }: Settings, baseUrl: string, model: string): string | undefined {
  const key = process.env[apiKeyEnv]?.trim() || undefined;
  if (key === undefined && (baseUrl === OPENAI || apiKeyEnv !== 'OPENAI_API_KEY')) {
    throw new UsageError(
      `Model "${model}" needs a key, and ${apiKeyEnv} is not set. Set it (.env works), point --base-url at a ` +
        'local server, or choose a built-in model: oracle, oracle:ACCURACY or random.',
    );
  }
  if (key && /[^\x21-\x7e]/.test(key)) {
    throw new UsageError(`${apiKeyEnv} holds a space or another character that no key has. Paste it again.`);
  }
  return key;
}

/** Opens at the first request, so that a run of built-in models or a replay never loads a client. */
function lazyProvider(baseUrl: string, key: () => string | undefined): Provider {
  let opened: Promise<Provider> | undefined;
  const open = async (): Promise<Provider> =>
    (await import('../../adapters/provider/client.js')).openProvider(baseUrl, key());
  return {
    send: async (...request) => (await (opened ??= open())).send(...request),
    close: async () => (await opened)?.close(),
  };
}

/** `offline`: the answers will come from a recording, so no key or price is needed. */
export function openModels(settings: Settings, control: RunControl, offline: boolean): RunModels {
  const builtIns = settings.model.map(findBuiltIn);
  const userName = settings.userModel ?? (builtIns[0] ? SCRIPTED : (settings.model[0] ?? SCRIPTED));
  const isScripted = userName.toLowerCase() === SCRIPTED;
  const isLive = builtIns.includes(null) || !isScripted || settings.graderModel !== undefined;
  const baseUrl = isLive ? baseUrlOf(settings) : OPENAI;
  const provider = lazyProvider(baseUrl, () => apiKeyOf(settings, baseUrl, ''));
  const policy = { retries: settings.retries, requestTimeoutMs: settings.requestTimeout * 1000 };
  const endpoint = new Endpoint(baseUrl, provider, policy, control);

  const live = new Map<string, ProviderModel>();
  function providerModel(flag: string, name: string, args: JsonObject): ProviderModel {
    if (findBuiltIn(name) || name.toLowerCase() === SCRIPTED) {
      const choices = { '--model': ', oracle, oracle:ACCURACY or random', '--user-model': ' or scripted' }[
        flag
      ];
      throw new UsageError(`${flag} cannot be "${name}". Choose a provider's model${choices ?? ''}.`);
    }
    const price = (Object.hasOwn(settings.prices, name) ? settings.prices[name] : settings.price) ?? null;
    if (!offline) apiKeyOf(settings, baseUrl, name);
    if (!offline && settings.maxCost !== undefined && price === null) {
      throw new UsageError(`--max-cost needs the price of ${name}. Add --price IN,OUT.`);
    }
    const id = JSON.stringify([name, args]);
    if (!live.has(id)) live.set(id, new ProviderModel(name, 'chat', args, price, endpoint));
    return live.get(id)!;
  }

  const agents = settings.model.map(
    (name, i) => builtIns[i] ?? providerModel('--model', name, settings.modelArgs),
  );
  const twice = agents.find(({ name }, index) => agents.findIndex((other) => other.name === name) < index);
  if (twice) throw new UsageError(`Model ${twice.name} is given twice. Use --trials to repeat episodes.`);
  const otherArgs = settings.userModelArgs ?? settings.modelArgs;
  const { graderModel } = settings;
  return {
    agents,
    user: isScripted ? undefined : providerModel('--user-model', userName, otherArgs),
    grader: graderModel === undefined ? undefined : providerModel('--grader-model', graderModel, otherArgs),
    live: offline ? [] : [...live.values()],
    baseUrl: isLive ? baseUrl : null,
    close: provider.close,
  };
}
