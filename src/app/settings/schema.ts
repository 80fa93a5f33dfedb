/** Every setting (docs/settings.md). Flags and `twoloop.yaml` go through the same schema. */
import * as z from 'zod';
import { isObject, tryParse } from '../../util/json.js';
import { gateRulesSchema } from '../../records/manifest.js';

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

/** Dollars per million tokens. Without `cached`, cached tokens cost the same as other input. */
export interface Price {
  input: number;
  output: number;
  cached: number;
}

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
  return { input, output, cached };
});

export const harnessSettingsSchema = z.strictObject({
  /** May be left out to add `cwd`, `env` or `sources` to a harness given as `NAME=COMMAND`. */
  command: text.optional(),
  cwd: text.optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional(),
  sources: list.optional(),
});
export type HarnessSettings = z.infer<typeof harnessSettingsSchema>;

const tolerance = numeric(z.number({ error: 'must be a share, such as 0.25 for 25%' }).min(0));

/** How far above the baseline each figure may rise, as a share of it. Checked only when set. */
export const tolerancesSchema = z.strictObject({
  memory: tolerance.optional(),
  turns: tolerance.optional(),
  cost: tolerance.optional(),
});

export const gateSettingsSchema = gateRulesSchema.extend({ tasks: taskSpec.default('dev3') });
const gateSettings = z.preprocess(
  (gate) =>
    isObject(gate) ? Object.fromEntries(Object.entries(gate).map(([key, v]) => [key, asNumber(v)])) : gate,
  gateSettingsSchema,
);

export const settingsSchema = z.strictObject({
  suite: text.default('airline'),
  tasks: taskSpec.default('dev3'),
  data: text.optional(),
  harness: list.optional(),
  reference: text.default('reference'),
  harnesses: z
    .record(
      z.string(),
      z.preprocess(
        (value) => (typeof value === 'string' ? { command: value } : value),
        harnessSettingsSchema,
      ),
    )
    .default({}),
  model: list.default(['oracle']),
  userModel: text.optional(),
  graderModel: text.optional(),
  modelArgs: modelArgs.default({}),
  userModelArgs: modelArgs.optional(),
  baseUrl: text.optional(),
  apiKeyEnv: text
    .refine((name) => /^[A-Za-z_]\w*$/.test(name), 'must be the name of a variable, not the key itself')
    .default('OPENAI_API_KEY'),
  price: price.optional(),
  prices: z.record(z.string(), price).default({}),
  maxCost: positive(1e9).optional(),
  retries: whole(0, 20).default(5),
  requestTimeout: positive(86_400).default(660),
  trials: whole(1, 10_000).default(1),
  seed: whole(0, 2 ** 31 - 1).default(0),
  concurrency: whole(1, 1024).default(8),
  maxSteps: whole(1, 100_000).default(200),
  maxRss: positive(2 ** 24).default(2048),
  timeout: positive(2_000_000).default(1800),
  minFreeMemory: whole(0, 2 ** 30).default(512),
  out: text.default('results'),
  gate: gateSettings.prefault({}),
  regress: tolerancesSchema.default({}),
});
export type Settings = z.infer<typeof settingsSchema>;
