/** What the customer may be asking for: each write on each record, a hand-off, or something that no tool does. */
import type { CustomerRequest, QuestionGroup } from '../loop/pack.js';
import { isCourtesy } from '../loop/consent.js';
import { PAGE_SIZE } from '../loop/choice.js';
import { Clarification, Refusal } from '../loop/signals.js';
import { distinct, listed } from '../text/words.js';
import { fillFields, valuesOf } from './arguments.js';
import type { GeneralContext, GeneralWrite } from './context.js';
import { briefOf, capitalised, clipped } from './describe.js';
import { isSpokenOf } from './follow.js';
import type { Data } from './json.js';
import { labelOf } from './keys.js';
import { clauseFor, objectionInPrinciple } from './policy.js';
import type { Thing } from './records.js';
import type { Tool } from './schema.js';
import { sentencesIn } from './spans.js';
import { wordWrite } from './wording.js';

type Request = CustomerRequest<GeneralWrite>;

const MAX_SUBJECTS = 20;
const MAX_NOTED = 6;
/** Only a tool's description says that it can be used once. Such a write goes last in a plan. */
const ONLY_ONCE = /\b(only\b[^.]{0,30}\bonce|once only)\b/i;

export const scopeOf = ({ writes }: GeneralContext): string =>
  `I can ${listed(['look things up', ...writes.slice(0, 12).map(({ name }) => labelOf(name))])}.`;

/** The known things that a tool can act on. Of too many, those that the customer has spoken of come first. */
export function subjectsOf({ records, dialogue }: GeneralContext, { subject }: Tool): Thing[] {
  const things = subject?.kind ? records.thingsOf(subject.kind).filter(({ data }) => data) : [];
  if (things.length <= MAX_SUBJECTS) return things;
  const spoken = things.filter(
    ({ id, name }) => dialogue.text.includes(String(id)) || isSpokenOf(name, dialogue.text),
  );
  return distinct([...spoken, ...things.toReversed()]).slice(0, MAX_SUBJECTS);
}

async function assemble(
  c: GeneralContext,
  tool: Tool,
  subject: Thing | undefined,
  given: Data,
): Promise<GeneralWrite> {
  const about = `To ${tool.action}${subject ? `, for ${subject.kind} ${subject.id}` : ''}`;
  const callWith = (values: unknown): GeneralWrite['call'] => ({
    name: tool.name,
    arguments: { ...given, ...(values as Data) },
  });
  const fields = tool.fields.filter(({ key }) => !(key in given));
  const { filled, open } = await fillFields(c, fields, { about, callWith, subject });
  const worded = wordWrite(tool, subject, filled);
  if (open.length === 0) {
    const final = ONLY_ONCE.test(tool.description);
    const terms = final ? 'This can be done only once, so it has to be complete.' : '';
    return { ...worded, call: callWith(valuesOf(filled)), tool, subject, final, terms };
  }

  const objection = await objectionInPrinciple(c, tool, subject);
  if (objection) throw new Refusal(objection);
  const numbered = open.find(({ choice }) => choice);
  const asked = numbered ? [numbered] : open;
  const text = [`I can ${worded.action}.`, ...asked.map(({ message }) => message)].join('\n');
  throw new Clarification(asked[0]!.topic, text, { choice: numbered?.choice });
}

function writeRequest(c: GeneralContext, tool: Tool, subject?: Thing): Request {
  const given = subject ? { [tool.subject!.key]: subject.id } : {};
  return {
    kind: tool.name,
    subject: subject && String(subject.id),
    subjectText: subject && capitalised(`${subject.kind} ${briefOf(subject)}`),
    text: capitalised(tool.action) + (tool.action === labelOf(tool.name) ? '' : ` (${labelOf(tool.name)})`),
    leadsTo: { call: { name: tool.name, arguments: given } },
    assemble: () => assemble(c, tool, subject, given),
  };
}

/** Its free text is the start of what the customer said, which is not read back to them. */
function handOffRequest(c: GeneralContext, tool: Tool): Request {
  const summary = clipped(c.dialogue.text.replace(/\s+/g, ' '), 600);
  const texts = tool.required.filter(({ type, choices, isId }) => type === 'text' && !choices && !isId);
  const given = Object.fromEntries(texts.map(({ key }) => [key, summary]));
  return {
    kind: tool.name,
    text: 'A transfer to a human agent, which the customer asks for or the policy calls for (a refusal alone is no reason)',
    leadsTo: { call: { name: tool.name } },
    handsOff: true,
    assemble: () => assemble(c, { ...tool, action: 'transfer you to a human agent' }, undefined, given),
  };
}

function impossibleRequest(c: GeneralContext, sentence: string): Request {
  const quoted = `"${clipped(sentence, 200)}"`;
  return {
    kind: `impossible ${quoted}`,
    text: quoted,
    unlisted: true,
    leadsTo: { say: 'I cannot do that.', pointedAt: false },
    async assemble() {
      const clause = await clauseFor(
        c,
        `The customer said ${quoted}, and the agent cannot do that. Which rule says so?`,
      );
      const why = clause ? `the policy says ${clause}` : 'it is not among the things that I can do';
      throw new Refusal({ what: `do what you ask in ${quoted}`, why, instead: scopeOf(c) });
    },
  };
}

/** For a customer who has not said enough to tell which record they mean. */
function unplacedRequest(things: readonly Thing[]): Request {
  const ask = [
    'What exactly would you like me to do, and to which of these?',
    ...things.map((thing) => `- ${thing.kind} ${briefOf(thing)}`),
  ].join('\n');
  return {
    kind: 'unplaced',
    text: 'A change that one of the actions can make, but the customer has not said enough to tell to which record',
    leadsTo: { say: ask, pointedAt: false },
    lastResort: true,
    assemble: () => Promise.reject(new Clarification('record', ask)),
  };
}

function doneNote(writes: readonly GeneralWrite[]): string {
  const actions = writes.slice(-MAX_NOTED).map(({ tool }) => tool.action);
  return writes.length > 0
    ? ` Done already (${writes.length}), and open again only if asked for anew: ${actions.join('; ')}.`
    : '';
}

export function questionGroups(c: GeneralContext): QuestionGroup<GeneralWrite>[] {
  const subjects = new Map(c.writes.map((tool) => [tool, subjectsOf(c, tool)]));
  const things = distinct([...subjects.values()].flat());
  const onRecords = things.map((thing) => ({
    question:
      `Which of these is an open request for ${thing.kind} ${briefOf(thing)}?` +
      doneNote(c.done.filter(({ subject }) => subject?.id === thing.id)),
    requests: c.writes
      .filter((tool) => subjects.get(tool)!.includes(thing))
      .map((tool) => writeRequest(c, tool, thing)),
  }));
  const others = {
    question: `Which of these is an open request?${doneNote(c.done.filter(({ subject }) => !subject))}`,
    requests: [
      ...c.writes.filter((tool) => subjects.get(tool)!.length === 0).map((tool) => writeRequest(c, tool)),
      ...c.handOffs.map((tool) => handOffRequest(c, tool)),
      ...(things.length > 1 ? [unplacedRequest(things)] : []),
    ],
  };
  const sentences = sentencesIn(c.dialogue.news).filter((sentence) => !isCourtesy(sentence));
  const impossible = {
    question:
      "Does one of these sentences of the customer's ask for a change or a service that none of the agent's actions can provide? A request that an action fits, a detail of one, and a question that the records answer do not count.",
    requests: distinct(sentences)
      .slice(-PAGE_SIZE)
      .map((sentence) => impossibleRequest(c, sentence)),
  };
  return [...onRecords, others, impossible];
}
