/** The pack for any suite. It knows the tools' schemas and the policy's text, and no word of any domain. */
import type { EpisodeStart } from '../../client.js';
import type { Pack, PackContext, Remark } from '../loop/pack.js';
import type { ToolCall } from '../loop/tools.js';
import { distinct } from '../text/words.js';
import { answers } from './answers.js';
import type { GeneralContext, GeneralWrite } from './context.js';
import { briefOf, capitalised, changesIn, clipped, detailsOf, inline } from './describe.js';
import { isSpokenOf } from './follow.js';
import { parseResult } from './json.js';
import { labelOf } from './keys.js';
import { failureText, gather } from './lookups.js';
import { objectionTo } from './policy.js';
import { Records, titleOf, type Entry } from './records.js';
import { questionGroups, scopeOf } from './requests.js';
import { toolOf, type Field } from './schema.js';
import { totalOf } from './wording.js';

/** The limits on what the judge is shown, in characters. A record that does not fit gets a line. */
const SHOWN = { record: 4000, records: 28_000, line: 200, description: 500 };
const MAX_NOTES = 10;
const ASSENT: Remark = {
  kind: 'assent',
  text: 'The last message accepts what the agent said, thanks it or takes leave, and asks for nothing',
  needs: [],
  compose: () => 'Thank you.',
};

function instructions({ policy, writes }: GeneralContext): string {
  const actions = writes.map(
    ({ name, description }) => `- ${labelOf(name)}: ${clipped(description, SHOWN.description)}`,
  );
  return `You make the decisions for a service agent. Code makes the lookups, words the replies, and has the customer confirm each change before it is made.
Go by what the customer wants now: a later message overrides an earlier one. Trust the records over the customer's claims.
Customers name things loosely, by description, and often without an id. Work out from the records which ones they mean. Where two actions bring about much the same, take the one that fits the record's present state, whichever word the customer used. Asking what is possible, or what something would cost, is not yet a request.

The agent's policy
${policy.trim()}

The agent's actions
${actions.join('\n')}`;
}

function facts({ records, dialogue, done }: GeneralContext): string {
  const isSpoken = ({ self }: Entry): boolean =>
    self !== undefined && (dialogue.text.includes(String(self.id)) || isSpokenOf(self.name, dialogue.latest));
  const texts = new Map<Entry, string>();
  let room = SHOWN.records;
  for (const entry of distinct([...records.all.filter(isSpoken), ...records.all])) {
    const text = clipped(detailsOf(entry), SHOWN.record);
    const line = entry.self ? `${entry.self.kind} ${briefOf(entry.self)}` : titleOf(entry);
    texts.set(entry, text.length <= room ? text : clipped(line, SHOWN.line));
    room -= texts.get(entry)!.length;
  }
  const lines = [
    ...records.all.map((entry) => texts.get(entry)!),
    ...records.failures.slice(-MAX_NOTES).map(failureText),
    ...done
      .slice(-MAX_NOTES)
      .map(({ action }) => `Already done: ${clipped(action.replace(/:?\n\s*-/g, ';'), 700)}`),
  ];
  return lines.join('\n') || 'None have been read.';
}

function subjectRecord({ records, writes }: GeneralContext, call: ToolCall): Entry | undefined {
  const field = writes.find(({ name }) => name === call.name)?.subject;
  return field?.kind ? records.recordOf(field.kind, call.arguments[field.key]) : undefined;
}

/** The words that the policy quotes after it names the tool, if it does. */
function farewell({ policy }: GeneralContext, tool: string): string {
  const [, after = ''] = policy.split(tool);
  return /^[^\n]*?\s['"“]([^'"”\n]{15,})['"”]/.exec(after)?.[1] ?? 'I have transferred you to a human agent.';
}

function record(c: GeneralContext, write: GeneralWrite, result: string): string {
  const { call, tool } = write;
  if (c.handOffs.some(({ name }) => name === call.name)) return farewell(c, call.name);
  const before = subjectRecord(c, call);
  const after = c.records.update(call, result, before);
  c.done.push(write);
  for (const entry of c.records.all) entry.stale = entry !== after;
  if (!after)
    return `${capitalised(tool.action)}: ${clipped(inline(parseResult(result)), 300).replace(/\.$/, '')}.`;
  const changes = after.call === before?.call ? changesIn(before.data, after.data) : '';
  return `${capitalised(titleOf(after))} ${changes ? `now has ${changes}` : 'is saved'}.`;
}

const kindsIn = (fields: readonly Field[]): string[] =>
  fields.flatMap(({ isId, kind, element, fields: inner }) => [
    ...(isId && kind ? [kind] : []),
    ...kindsIn(element?.fields ?? inner),
  ]);

export function general(
  context: PackContext,
  { policy, tools, writeTools, handOffTools }: EpisodeStart,
): Pack<GeneralWrite> {
  const all = tools.map(toolOf);
  const handOffs = all.filter(({ name }) => handOffTools.includes(name));
  const writes = all.filter((tool) => writeTools.includes(tool.name) && !handOffs.includes(tool));
  const c: GeneralContext = {
    ...context,
    policy,
    today: /\d{4}-\d\d-\d\d/.exec(policy)?.[0] ?? new Date().toISOString().slice(0, 10),
    reads: all.filter((tool) => !writes.includes(tool) && !handOffs.includes(tool)),
    writes,
    handOffs,
    records: new Records(distinct(all.flatMap(({ fields }) => kindsIn(fields)))),
    done: [],
  };
  return {
    instructions: instructions(c),
    scope: scopeOf(c),
    facts: () => facts(c),
    gather: () => gather(c),
    questionGroups: () => questionGroups(c),
    answers: () => answers(c),
    remarks: () => [ASSENT],
    overall: (quotes) => totalOf(quotes.map(({ intent }) => intent)),
    objectionTo: (quote, earlier) => objectionTo(c, quote, earlier),
    record: ({ intent }, result) => record(c, intent, result),
  };
}
