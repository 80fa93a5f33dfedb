/** The judge checks a write against the policy's text. That is weaker than rules in code: a wrong judge lets it pass. */
import type { PartialCall } from '../../client.js';
import type { Quote } from '../loop/pack.js';
import type { Denial } from '../loop/signals.js';
import { distinct } from '../text/words.js';
import type { GeneralContext, GeneralWrite } from './context.js';
import { briefOf, clipped } from './describe.js';
import type { Thing } from './records.js';
import type { Tool } from './schema.js';
import { sentencesIn } from './spans.js';

const MAX_CLAUSES = 95;
const MAX_CLAUSE_CHARS = 400;
const MIN_CLAUSE_WORDS = 4;

/** The policy's sentences, or its lines where those are too many, each with the heading above it. */
function clausesOf(policy: string): { text: string; source?: string }[] {
  let source: string | undefined;
  const lines = policy.split('\n').flatMap((line) => {
    const heading = /^\s*#+\s*(.*)/.exec(line)?.[1];
    source = heading ?? source;
    const text = line.replace(/^\s*(?:[-*]|\d+\.)\s+|\*\*/g, '').trim();
    return heading === undefined && text.split(/\s+/).length >= MIN_CLAUSE_WORDS ? { text, source } : [];
  });
  const sentences = lines.flatMap((line) => sentencesIn(line.text).map((text) => ({ ...line, text })));
  return distinct(sentences.length <= MAX_CLAUSES ? sentences : lines, ({ text }) => text);
}

/** A clause that ends in a colon says nothing without the list below it. */
export function withItsList(clause: string, policy: string): string {
  const rest = clause.endsWith(':') ? policy.replaceAll('**', '').split(clause)[1] : undefined;
  const list = /^(?:\s*\n[ \t]*(?:[-*]|\d+\.) .*)+/.exec(rest ?? '')?.[0] ?? '';
  const items = [...list.matchAll(/^[ \t]*\S+ (.*?)\.?\s*$/gm)].map(([, item]) => item);
  return items.length > 0 ? `${clause} ${items.join('; ')}` : clause;
}

/** The clause that answers `question`, in quotes. */
export async function clauseFor(c: GeneralContext, question: string): Promise<string | undefined> {
  const options = clausesOf(c.policy).map(({ text, source }) => {
    const value = clipped(text, MAX_CLAUSE_CHARS);
    return { text: value, source, value };
  });
  const chosen = await c.judge.find({
    topic: 'policy',
    question,
    options,
    none: 'None of these',
    harmless: true,
  });
  return chosen && `"${withItsList(chosen.value, c.policy).replace(/\.$/, '')}"`;
}

export const aboutOf = (tool: Tool, subject: Thing | undefined): string =>
  subject ? `${tool.action}, for ${subject.kind} ${briefOf(subject)}` : tool.action;

/** Only a sure "allowed" lets a write through, since the customer cannot be asked what the policy says. */
async function check(
  c: GeneralContext,
  what: string,
  step: string,
  question: string,
  call: PartialCall,
  parts: readonly string[] = [],
): Promise<Denial | null> {
  const { sure } = await c.judge.rank({
    question: `${step}\n${question}`,
    options: [
      { text: 'Yes, it is allowed', value: true, call },
      { text: 'No, a rule forbids it', value: false },
    ],
  });
  if (sure?.value) return null;
  if (!sure) return { what, why: 'I could not make sure that the policy allows it' };
  const [clause, part] = await Promise.all([
    clauseFor(c, `${step}\nThe policy forbids this. Which rule does it break?`),
    c.judge.find({
      topic: 'policy',
      question: `${step}\nThe policy forbids this. Which part of it is at fault?`,
      options: distinct(parts).map((text) => ({ text, value: text })),
      none: 'No single part',
      harmless: true,
    }),
  ]);
  const rule = clause ? `the policy says ${clause}` : 'the policy does not allow it';
  return part
    ? {
        what,
        why: `${rule}. What stands in the way is this: ${part.value}`,
        instead: 'If you choose another, I will look at it again.',
      }
    : { what, why: rule };
}

/** Before the customer is asked for details: whether any details could make it allowed. */
export function objectionInPrinciple(
  c: GeneralContext,
  tool: Tool,
  subject: Thing | undefined,
): Promise<Denial | null> {
  const what = aboutOf(tool, subject);
  const question =
    'Some details are still to be asked for, and the customer will then be asked to confirm. Given suitable details, does the policy allow this, as the records stand?';
  const args = subject ? { [tool.subject!.key]: subject.id } : {};
  return check(c, what, `The customer wants the agent to ${what}.`, question, {
    name: tool.name,
    arguments: args,
  });
}

export async function objectionTo(
  c: GeneralContext,
  { intent }: Quote<GeneralWrite>,
  earlier: readonly Quote<GeneralWrite>[],
): Promise<Denial | null> {
  const { tool, subject, action, call, parts } = intent;
  if (c.handOffs.some(({ name }) => name === tool.name)) return null;
  const before = earlier
    .filter((each) => subject && each.intent.subject?.id === subject.id)
    .map((each) => each.intent.tool.action);
  const order =
    before.length > 0
      ? `\nJust before it, on the same ${subject!.kind}, the agent will ${before.join(', and ')}.`
      : '';
  const question =
    'The customer will be asked to confirm it first, so leave aside rules on confirming and reminding. Going by the records, does the policy allow it, with each of these values?';
  return check(
    c,
    aboutOf(tool, subject),
    `The agent is about to offer to ${action}.${order}`,
    question,
    call,
    parts.slice(subject ? 1 : 0),
  );
}
