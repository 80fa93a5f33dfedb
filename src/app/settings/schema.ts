/** Every setting (docs/reference.md). Flags and `twoloop.yaml` go through the same schema. */
import * as z from 'zod';
import type { Price } from '../../model/meter.js';
import { isObject, tryParse } from '../../util/json.js';
import { isolationSchema } from '../../records/harness.js';
import { gateRulesSchema } from '../../records/manifest.js';
import { regExpOf } from '../../util/text.js';

/** Flags arrive as text, and people quote numbers in YAML. */
const asNumber = (value: unknown): unknown =>
  typeof value === 'string' && /^\s*-?\d*\.?\d+(e-?\d+)?\s*$/i.test(value) ? Number(value) : value;
const numeric = <T extends z.ZodType>(schema: T) => z.preprocess(asNumber, schema);
const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return numeric(z.int({ error }).min(min, error).max(max, error));
};
const positive = (max: number) => {
  const error = `must be a number above 0 and at most ${max}`;
  return numeric(z.number({ error }).positive(error).max(max, error));
};
const text = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string({ error: 'must be text' }).trim().min(1, 'must not be empty'),
);
const list = z.preprocess((v) => (Array.isArray(v) ? v : [v]), z.array(text).min(1, 'must not be empty'));
const taskSpec = z.preprocess((value) => (Array.isArray(value) ? value.join(',') : value), text);

const jsonObject = z.preprocess(
  (value) => (typeof value === 'string' ? tryParse(value) : value),
  z.record(z.string(), z.unknown(), { error: `must be a JSON object, such as '{"temperature": 0.2}'` }),
);
const modelArgs = jsonObject.refine(
  (args) => !['model', 'messages', 'tools'].some((key) => key in args),
  'must not set model, messages or tools',
);

const price = z.unknown().transform((value, context): Price => {
  const given = isObject(value) ? [value.input, value.output, value.cached ?? value.input] : value;
  const parts = (Array.isArray(given) ? given : String(given).split(',')).map((part) =>
    /^\s*\$?\d*\.?\d+(e-?\d+)?\s*$/.test(String(part)) ? Number(String(part).replace('$', '')) : NaN,
  );
  const [input = NaN, output = NaN, cached = input] = parts;
  if (parts.length > 3 || [input, output, cached].some(Number.isNaN)) {
    context.addIssue('must be IN,OUT or IN,OUT,CACHED in dollars per million tokens, such as 0.27,1.10');
  } else if (cached > input) {
    context.addIssue('has CACHED above IN. Write IN,OUT,CACHED with a decimal point, such as 0.27,1.10,0.07');
  }
  // Only by name: a fourth number in a row is more likely to come from decimal commas.
  const cacheWrites = isObject(value) ? asNumber(value.cacheWrites) : undefined;
  if (typeof cacheWrites === 'number' && cacheWrites >= 0) return { input, output, cached, cacheWrites };
  if (cacheWrites !== undefined) context.addIssue('must give cacheWrites in dollars per million tokens');
  return { input, output, cached };
});

/** By their paths in the episode's `HOME`. */
const homeFiles = z.record(
  z.string().refine((path) => !/^[/~]|(^|\/)\.\.(\/|$)/.test(path)),
  z.unknown(),
  { error: 'must map paths inside HOME, such as .mine/config.json, to their contents' },
);

export const harnessSettingsSchema = z.strictObject({
  /** May be left out to add the others to a harness given as `NAME=COMMAND`. */
  command: text.optional(),
  cwd: text.optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional(),
  sources: list.optional(),
  share: list.optional(),
  models: z.record(z.string(), text, { error: 'must map names to models, as in {helper: cheap}' }).optional(),
  varies: list
    .refine((all) => all.every((source) => regExpOf(source)), 'must be regular expressions')
    .optional(),
  // The rest describe an agent program (docs/programs.md).
  program: text.optional(),
  extends: text.optional(),
  args: text.optional(),
  files: homeFiles.optional(),
  conversation: z
    .strictObject({ args: text.optional(), resume: text.optional(), files: homeFiles.optional() })
    .optional(),
  install: text.optional(),
  versionArgs: text.optional(),
  minVersion: text.optional(),
});
export type HarnessSettings = z.infer<typeof harnessSettingsSchema>;

const tolerance = numeric(z.number({ error: 'must be a share, such as 0.25 for 25%' }).min(0));

/** How far above the baseline each figure may rise, as a share of it. Checked only when set. */
export const tolerancesSchema = z.strictObject({
  memory: tolerance.optional(),
  turns: tolerance.optional(),
  cost: tolerance.optional(),
  conduct: z.boolean().optional(),
});

export const gateSettingsSchema = gateRulesSchema.extend({
  policy: text
    .transform((name) => name.toLowerCase())
    .pipe(z.enum(['sequential', 'classic'], 'must be sequential or classic'))
    .optional(),
  tasks: taskSpec.default('dev3'),
});
/** A control set or a check that the user names is the whole gate, unless they name the policy too. */
const gateSettings = z.preprocess((gate) => {
  if (!isObject(gate)) return gate;
  const named = Object.entries(gate).map(([key, value]) => [key, asNumber(value)]);
  return named.length === 0 ? { policy: 'sequential' } : Object.fromEntries(named);
}, gateSettingsSchema);

/** What `--help` and the reference say of a setting. One with a `value` is also a flag. */
export interface SettingHelp {
  about: string;
  value?: string;
  repeatable?: true;
  /** The default, in words, where the schema holds none. */
  otherwise?: string;
}
export const settingHelp = z.registry<SettingHelp>();

function setting<T extends z.ZodType>(
  schema: T,
  value: string | undefined,
  about: string,
  more?: Partial<SettingHelp>,
): T {
  settingHelp.add(schema as z.ZodType, { value, about, ...more });
  return schema;
}
const NO_FLAG = undefined;

const variableName = text.refine(
  (name) => /^[A-Za-z_]\w*$/.test(name),
  'must be the name of a variable, not the key itself',
);
const api = z.preprocess(
  (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
  z.enum(['chat', 'responses', 'messages'], { error: 'must be chat, responses or messages' }),
);
export const modelSettingsSchema = z.strictObject({
  /** The provider's name for it. Default: the entry's own. */
  id: text.optional(),
  api: api.optional(),
  baseUrl: text.optional(),
  apiKeyEnv: variableName.optional(),
  price: price.optional(),
  /** The provider in the price list, for a model behind a proxy. */
  listedAs: text.optional(),
  args: modelArgs.optional(),
});
const harnessEntry = z.preprocess(
  (value) => (typeof value === 'string' ? { command: value } : value),
  harnessSettingsSchema,
);

// prettier-ignore
export const settingsSchema = z.strictObject({
  suite: setting(text.default('airline'), '<name>', 'airline, code, tau2-airline, tau2:DOMAIN, or the path of your own suite or of a folder of tasks'),
  tasks: setting(taskSpec.default('dev3'), '<set>', 'a named set, ids such as 0,1,7, fresh:N[:SEED] or hard:N[:SEED]'),
  data: setting(text.optional(), '<dir>', "data in tau2's layout", { otherwise: 'TAU2_DATA_DIR, else the download cache' }),

  harness: setting(list.optional(), '<name>', 'a built-in or configured name, NAME=COMMAND, elm:PACK or tau2:AGENT', { repeatable: true, otherwise: 'the reference, noop and, on an airline suite, elm' }),
  reference: setting(text.default('reference'), '<name>', 'the harness that candidates are judged against'),
  harnesses: setting(z.record(z.string(), harnessEntry).default({}), NO_FLAG, 'how to start each harness, by its name'),

  model: setting(list.default(['oracle']), '<name>', "a provider's model, oracle, oracle:ACCURACY or random", { repeatable: true }),
  models: setting(z.record(z.string(), modelSettingsSchema).default({}), NO_FLAG, 'the provider of each model, by a name of your choice'),
  userModel: setting(text.optional(), '<name>', "who plays the customer: a provider's model or scripted", { otherwise: 'the first --model, or scripted if that is built in' }),
  graderModel: setting(text.optional(), '<name>', "a provider's model that checks natural-language assertions"),
  modelArgs: setting(modelArgs.default({}), '<json>', 'provider settings over temperature 0; a null removes one'),
  userModelArgs: setting(modelArgs.optional(), '<json>', 'the same for the user and the grader', { otherwise: '--model-args' }),
  baseUrl: setting(text.optional(), '<url>', "the provider's endpoint", { otherwise: 'OPENAI_BASE_URL, else OpenAI' }),
  apiKeyEnv: setting(variableName.default('OPENAI_API_KEY'), '<name>', "the variable that holds the provider's key"),
  api: setting(api.optional(), '<format>', "the provider's format: chat, responses or messages", { otherwise: 'chat, or responses if tools work only there' }),
  userBaseUrl: setting(text.optional(), '<url>', 'another provider for the user and the grader', { otherwise: '--base-url' }),
  userApiKeyEnv: setting(variableName.optional(), '<name>', "the variable that holds that provider's key"),
  userApi: setting(api.optional(), '<format>', "that provider's format"),
  price: setting(price.optional(), '<in,out[,cached]>', 'dollars per million tokens', { otherwise: 'as billed, else as listed, else unknown' }),
  prices: setting(z.record(z.string(), price).default({}), NO_FLAG, 'a price for each model, over --price'),
  maxCost: setting(positive(1e9).optional(), '<dollars>', 'stop at this budget'),
  retries: setting(whole(0, 20).default(5), '<n>', 'retries of a failed provider request'),
  requestTimeout: setting(positive(86_400).default(660), '<s>', 'limit on one provider request'),

  trials: setting(whole(1, 10_000).default(1), '<n>', 'episodes per task'),
  seed: setting(whole(0, 2 ** 31 - 1).default(0), '<n>', 'seed of everything random'),
  concurrency: setting(whole(1, 1024).optional(), '<n>', 'episodes at once', { otherwise: '8, or 1 if they share ports' }),
  maxSteps: setting(whole(1, 100_000).default(200), '<n>', 'steps per episode'),
  maxRss: setting(positive(2 ** 24).default(2048), '<mib>', "memory of an episode's process tree"),
  timeout: setting(positive(2_000_000).optional(), '<s>', 'time per episode', { otherwise: "the task's own, or 1800" }),
  isolation: setting(text.transform((name) => name.toLowerCase()).pipe(isolationSchema).optional(), '<level>', 'how episodes are kept apart: sandbox or folders', { otherwise: 'sandbox where bubblewrap works' }),
  minFreeMemory: setting(whole(0, 2 ** 30).default(512), '<mib>', 'start no episode while the machine has less free'),

  out: setting(text.default('results'), '<dir>', 'results folder'),
  gate: setting(gateSettings.prefault({}), NO_FLAG, 'what admits a candidate'),
  regress: setting(tolerancesSchema.default({}), NO_FLAG, 'how far memory, turns and cost may rise over the baseline, and whether conduct is checked'),
});
export type SettingName = keyof typeof settingsSchema.shape;
export type Settings = z.infer<typeof settingsSchema> & {
  /** The file that they were read from. */
  config?: string;
};

/** The settings that may be given in a looser form than they are held in. */
interface LooseSettings {
  tasks: string | (string | number)[];
  harness: string | string[];
  harnesses: Record<string, string | HarnessSettings>;
  model: string | string[];
  models: Record<string, Omit<Settings['models'][string], 'price'> & { price?: LooseSettings['price'] }>;
  price: string | number[] | Price;
  prices: Record<string, string | number[] | Price>;
  gate: Partial<Settings['gate']>;
}

/** Settings as a command takes them. They win over the settings file. */
export interface SettingOptions extends Partial<Omit<Settings, keyof LooseSettings> & LooseSettings> {
  /** The settings file. Default: `twoloop.yaml`, if there is one. */
  config?: string;
}
