/** The reads that start from the customer's words. The judge allows each, since the policy may want another first. */
import type { Option } from '../loop/choice.js';
import { isCourtesy } from '../loop/consent.js';
import { Clarification } from '../loop/signals.js';
import type { ToolCall } from '../loop/tools.js';
import { distinct, listed } from '../text/words.js';
import { fillFields, valuesOf } from './arguments.js';
import { candidatesFor } from './candidates.js';
import type { GeneralContext } from './context.js';
import { clipped, inline } from './describe.js';
import { follow, mentionsIn, read } from './follow.js';
import { labelOf } from './keys.js';
import type { Records } from './records.js';
import { subjectsOf } from './requests.js';
import type { Tool } from './schema.js';
import { numbersIn, textSpans } from './spans.js';

const MAX_ROUNDS = 4;
const CANNOT_FIND = 'I cannot find that.';

/** `find_x_by_a` and `find_x_by_b` are two ways to one result. */
const purposeOf = ({ name }: Pick<Tool, 'name'>): string => labelOf(name).split(' by ')[0]!;

/** Whether anything is known that a write could act on. */
function hasFooting(c: GeneralContext): boolean {
  const withSubjects = c.writes.filter(({ subject }) => subject);
  return withSubjects.length > 0
    ? withSubjects.some((tool) => subjectsOf(c, tool).length > 0)
    : c.records.all.length > 0;
}

export const failureText = ({ call, error }: Records['failures'][number]): string =>
  `The lookup with ${inline(call.arguments)} failed (${clipped(inline(error), 120)}).`;

/** A whole call where one value makes it, and otherwise `null`: its values are then chosen one by one. */
function optionsFor(c: GeneralContext, tool: Tool): Option<ToolCall | null>[] {
  const { name, required } = tool;
  const [field] = required;
  const option = (args: ToolCall['arguments'], source?: string): Option<ToolCall | null>[] => {
    const call = { name, arguments: args };
    return c.records.has(call)
      ? []
      : [{ text: field ? `Yes, for ${inline(args)}` : 'Yes', value: call, call, source }];
  };
  if (!field) return option({});
  const spans = textSpans(field, c.dialogue.heard, c.today);
  const isCode =
    field === tool.subject || (field.type === 'text' && !field.choices && spans.unlikely.length === 0);
  if (required.length > 1 || !isCode) {
    const isKnown = c.records.all.some(
      ({ call, things }) =>
        purposeOf(call) === purposeOf(tool) && purposeOf(tool).endsWith(' id') && things.length > 0,
    );
    const canFill = required.every(
      (each) => each.fields.length > 0 || candidatesFor(c, each.element ?? each).length > 0,
    );
    const text = `Yes, and the ${listed(required.map(({ label }) => label))} to use can be told from the conversation`;
    return canFill && !isKnown ? [{ text, value: null, call: { name } }] : [];
  }
  const said = field.type === 'number' ? numbersIn(c.dialogue.heard) : [...spans.likely, ...spans.unlikely];
  const others = c.records.all
    .flatMap(({ things }) => things)
    .filter(({ kind, data }) => data && kind !== field.kind);
  return [
    ...said
      .filter((id) => !others.some((thing) => thing.id === id))
      .flatMap((id) => option({ [field.key]: id }, "the customer's words")),
    ...distinct(
      mentionsIn(c).filter(({ kind }) => kind === field.kind),
      ({ id }) => id,
    ).flatMap(({ id, name: named }) => option({ [field.key]: id }, named)),
  ];
}

async function chooseLookup(c: GeneralContext, tool: Tool): Promise<ToolCall | undefined> {
  const options = optionsFor(c, tool);
  const needed = !hasFooting(c) || options.some(({ source }) => source === "the customer's words");
  const choice = { harmless: true, otherwise: needed ? CANNOT_FIND : undefined };
  const chosen = await c.judge.find({
    ...choice,
    topic: tool.name,
    question: `Should the agent now make the lookup "${tool.action}"? Say yes only if the policy allows it at this point, and it is needed to identify the customer or to deal with what they ask.`,
    options,
    none: 'No',
  });
  if (!chosen || chosen.value) return chosen?.value ?? undefined;
  const made = c.records.all
    .filter(({ call }) => call.name === tool.name)
    .map(({ call }) => `(${inline(call.arguments)})`);
  const { filled, open } = await fillFields(c, tool.fields, {
    about: `For the lookup "${tool.action}"${made.length > 0 ? `, made so far with ${listed(made.slice(-6))}` : ''}`,
    callWith: (values) => ({ name: tool.name, arguments: values as ToolCall['arguments'] }),
    choice,
  });
  return open.length === 0 ? { name: tool.name, arguments: valuesOf(filled) } : undefined;
}

/** What the customer has to give before anything can be looked up; `undefined` when no lookup is needed. */
async function chooseKey(c: GeneralContext): Promise<string | undefined> {
  const keyed = c.reads.filter(({ required }) => required.length > 0);
  const options = distinct(keyed.map(purposeOf)).map((purpose) => {
    const ways = keyed.filter((tool) => purposeOf(tool) === purpose);
    const value = ways
      .map(({ required }) => `the ${listed(required.map(({ label }) => label))}`)
      .join(', or else ');
    return { text: `Ask for ${value}, to ${purpose}`, value, say: value };
  });
  const question =
    'If no lookup can be made yet, what must the agent ask the customer for first, going by the policy?';
  const none = 'Nothing: what the customer wants needs no lookup';
  return (await c.judge.find({ topic: 'lookup', question, options, none, harmless: true }))?.value;
}

/** Rounds of lookups, for as long as one leads to another. Throws a `Clarification` when none can start. */
export async function gather(c: GeneralContext): Promise<void> {
  const { dialogue, records } = c;
  await follow(c);
  if (hasFooting(c) && (dialogue.news === '' || isCourtesy(dialogue.news))) return;
  const failuresBefore = records.failures.length;
  let tools = c.reads;
  let key: string | undefined;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [needed, ...chosen] = await Promise.all([
      hasFooting(c) ? undefined : chooseKey(c),
      ...tools.map((tool) => chooseLookup(c, tool)),
    ]);
    key = needed;
    const calls = chosen.flatMap((call) => (call && !records.has(call) ? call : []));
    if (calls.length === 0) break;
    await read(c, calls);
    await follow(c);
    // Values that were chosen one by one and found nothing are not shuffled about: the customer is asked.
    const failed = records.failures.slice(failuresBefore).map(({ call }) => call.name);
    tools = tools.filter(({ name, required }) => required.length < 2 || !failed.includes(name));
  }
  if (hasFooting(c) || key === undefined) return;
  const failures = records.failures.slice(failuresBefore).map(failureText);
  throw new Clarification(
    'details to look you up',
    [...failures, `To look that up, I need ${key}. What can you give me?`].join(' '),
  );
}
