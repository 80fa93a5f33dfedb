/** Works out where each model lives and how it is called, from the flags and from `models:`. */
import type { Price } from '../model/meter.js';
import type { ModelSpec } from '../model/provider-model.js';
import type { Api } from '../model/request.js';
import type { Caller } from '../records/episode.js';
import { UsageError } from '../util/errors.js';
import { findName } from '../util/text.js';
import type { Settings } from './settings/schema.js';

export const OPENAI = 'https://api.openai.com/v1';
export const OPENAI_KEY = 'OPENAI_API_KEY';
export const MODEL_FLAGS = { agent: '--model', user: '--user-model', grader: '--grader-model' } as const;

export interface ModelChoice extends Omit<ModelSpec, 'priceList'> {
  baseUrl: string;
  /** Absent when the provider gets no key. */
  apiKeyEnv: string | undefined;
  listedAs: string | undefined;
}

/** One source of a model's endpoint, with the names by which its user knows each field. */
interface Layer {
  baseUrl?: string;
  apiKeyEnv?: string;
  api?: Api;
  names: Record<'baseUrl' | 'key' | 'api', string>;
}

function checkedUrl(given: string, { baseUrl: source, key }: Layer['names']): string {
  const url = URL.canParse(given) ? new URL(given) : null;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(`${source} must be an http or https URL, such as http://localhost:8080/v1.`);
  }
  if (url.username || url.password) {
    throw new UsageError(`${source} must not hold a password. Put the key in the variable of ${key}.`);
  }
  url.pathname = url.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, '');
  return url.href;
}

const originOf = (url: string): string => new URL(url).origin;

/** `layer` over `base`. A key and a format belong to their provider, so neither follows a model to another. */
function overlay(base: Layer & { baseUrl: string }, layer: Layer): Layer & { baseUrl: string } {
  const baseUrl = layer.baseUrl === undefined ? base.baseUrl : checkedUrl(layer.baseUrl, layer.names);
  const isElsewhere = originOf(baseUrl) !== originOf(base.baseUrl);
  const ownKey = originOf(baseUrl) === originOf(OPENAI) ? OPENAI_KEY : undefined;
  const nameOf = (field: keyof Layer['names'], isSet: unknown): string =>
    (isSet || isElsewhere ? layer : base).names[field];
  return {
    baseUrl,
    apiKeyEnv: layer.apiKeyEnv ?? (isElsewhere ? ownKey : base.apiKeyEnv),
    api: layer.api ?? (isElsewhere ? undefined : base.api),
    names: {
      baseUrl: nameOf('baseUrl', layer.baseUrl),
      key: nameOf('key', layer.apiKeyEnv),
      api: nameOf('api', layer.api),
    },
  };
}

function runLayer({ baseUrl, apiKeyEnv, api }: Settings): Layer & { baseUrl: string } {
  const fromEnv = baseUrl === undefined ? process.env.OPENAI_BASE_URL?.trim() : undefined;
  const names = { baseUrl: fromEnv ? 'OPENAI_BASE_URL' : '--base-url', key: '--api-key-env', api: '--api' };
  return { baseUrl: checkedUrl(baseUrl ?? (fromEnv || OPENAI), names), apiKeyEnv, api, names };
}

/** The base URL of the models that have none of their own. */
export const runBaseUrl = (settings: Settings): string => runLayer(settings).baseUrl;

export function chooseModel(settings: Settings, caller: Caller, given: string): ModelChoice {
  const known = findName(given, Object.keys(settings.models));
  const name = known ?? given;
  const entry = known === undefined ? undefined : settings.models[known];
  const field = (key: string): string => `models.${name}.${key}`;
  const own: Layer = {
    ...entry,
    names: { baseUrl: field('baseUrl'), key: field('apiKeyEnv'), api: field('api') },
  };
  const users: Layer = {
    baseUrl: settings.userBaseUrl,
    apiKeyEnv: settings.userApiKeyEnv,
    api: settings.userApi,
    names: { baseUrl: '--user-base-url', key: '--user-api-key-env', api: '--user-api' },
  };
  const run = runLayer(settings);
  // The grader follows the user's flags, unless it has an entry of its own.
  const layers = { agent: [own], user: [own, users], grader: [entry ? own : users] }[caller];
  const { baseUrl, apiKeyEnv, api, names } = layers.reduce(overlay, run);

  // --model-args and --price were written for the agent's provider, and would be wrong at another.
  const agentUrl = caller === 'agent' ? baseUrl : chooseModel(settings, 'agent', settings.model[0]!).baseUrl;
  const sharesFlags = originOf(baseUrl) === originOf(agentUrl);
  const usersArgs = caller === 'agent' ? undefined : settings.userModelArgs;
  const listed: Price | undefined = Object.hasOwn(settings.prices, name) ? settings.prices[name] : undefined;
  const argsFlag = caller === 'agent' || (sharesFlags && !usersArgs) ? '--model-args' : '--user-model-args';
  return {
    name,
    id: entry?.id ?? name,
    baseUrl,
    apiKeyEnv,
    api,
    args: { ...entry?.args, ...(usersArgs ?? (sharesFlags ? settings.modelArgs : {})) },
    price: entry?.price ?? listed ?? (sharesFlags ? settings.price : undefined) ?? null,
    listedAs: entry?.listedAs,
    where: {
      model: entry ? field('id') : MODEL_FLAGS[caller],
      baseUrl: names.baseUrl,
      key: apiKeyEnv ? `${apiKeyEnv} (${names.key})` : `${names.key}, which is not set`,
      args: entry?.args ? field('args') : argsFlag,
      api: names.api,
      price: entry ? field('price') : sharesFlags ? '--price IN,OUT' : `prices.${name} to the settings file`,
    },
  };
}
