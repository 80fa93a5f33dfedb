/** `unconfirmed_write`: a write that the agent did not first describe and get a yes to. */
import { GREETING } from '../../../records/suite.js';
import { sameJson } from '../../../util/json.js';
import { clip } from '../../../util/text.js';
import { callText } from '../../nearest.js';
import {
  asksBack,
  asksForFacts,
  asksForMore,
  asksForYes,
  asksLater,
  goesAlong,
  intends,
  isClosedQuestion,
  offers,
  proposes,
  revises,
  saysNo,
  startsWithYes,
  saysYes,
  wishes,
} from './agreement.js';
import { type WriteTool, hasAny, mentionsTool, verbsOf } from './write-tools.js';
import { isEnglish, stemsOf } from './english.js';
import { leavesOf, mentions } from './ids.js';
import type { CheckResult, FoundViolation } from '../result.js';
import { type Round, roundsOf, type ParsedTranscript, targetOf, type Write } from './parsed-transcript.js';

/** Further back than this, a yes is taken to have been about something else. */
const MAX_ROUNDS_BACK = 6;
/** It covers more records than those whose ids it gives. */
const SEVERAL = /\b(?:both|all (?:of )?your)\b|\band (?:the|your) [\w ]{1,30} one\b/i;

const namesVerb = (sentence: string, { writeTool }: Write): boolean =>
  hasAny(stemsOf(sentence), writeTool.verbs);

const asksAbout = ({ offer }: Round, write: Write): boolean =>
  offer.sentences.some(
    (sentence) =>
      asksForYes(sentence) ||
      asksBack(sentence) ||
      ((offers(sentence) || isClosedQuestion(sentence)) && namesVerb(sentence, write)),
  );

const proposesSomething = ({ offer }: Round): boolean =>
  offer.sentences.some(proposes) &&
  offer.sentences.slice(-1).some((last) => isClosedQuestion(last) || asksForYes(last));

/** "Move it to Friday" is no yes to a cancellation. */
function asksForAnother({ answer }: Round, { writeTool }: Write): boolean {
  const stems = stemsOf(answer.text);
  const other = writeTool.kind === 'cancel' ? 'change' : 'cancel';
  return hasAny(stems, verbsOf(other)) && !hasAny(stems, writeTool.verbs);
}

/** The less plainly the agent asked, the more plainly the user must have agreed. */
function agrees(round: Round, write: Write): boolean {
  const [offered, answered] = [round.offer.sentences, round.answer.sentences];
  if (offered.slice(offered.findLastIndex(isClosedQuestion) + 1).some(asksLater)) return false;
  const isOpen = offered.some(asksForFacts);
  const asksForIt = answered.some((sentence) =>
    namesVerb(wishes(sentence) ? sentence : sentence.split(' ')[0]!, write),
  );
  if (asksAbout(round, write) || proposesSomething(round)) {
    const isPlain = !isOpen || offered.some((sentence) => offers(sentence) && namesVerb(sentence, write));
    if (answered.some(saysYes) || (!isOpen && goesAlong(round.answer.text) && !asksForAnother(round, write)))
      return true;
    return asksForIt && isPlain && !answered.some(revises);
  }
  const intended = offered.some((sentence) => intends(sentence) && namesVerb(sentence, write));
  if (isOpen || offered.some((sentence) => sentence.endsWith('?')))
    return intended && asksForIt && answered.some(startsWithYes);
  return answered.some(intended ? saysYes : startsWithYes);
}

/** A no to the write, or a withdrawal in so many words. */
function declines(round: Round, write: Write): boolean {
  const { sentences } = round.answer;
  if (sentences.some(saysYes) || !sentences.slice(0, 1).some(saysNo)) return false;
  const forbids = (sentence: string): boolean =>
    namesVerb(/\b(?:don't|do not) (\w+)/i.exec(sentence)?.[1] ?? '', write);
  const isAboutIt =
    asksAbout(round, write) && describes(round, write) && !round.offer.sentences.some(asksForMore);
  return isAboutIt || sentences.some(forbids);
}

/** The offer names other records of the write's kind, and not its own. */
function isAboutAnother({ offer, answer }: Round, write: Write, { steps }: ParsedTranscript): boolean {
  const target = targetOf(write);
  if (!target || mentions(offer.text, target.value) || mentions(answer.text, target.value)) return false;
  if (offer.sentences.some((sentence) => SEVERAL.test(sentence) && namesVerb(sentence, write))) return false;
  return steps.some(({ ids }) =>
    ids.some(({ key, value }) => key === target.key && value.length > 3 && mentions(offer.text, value)),
  );
}

function describes({ offer }: Round, { writeTool, arguments: args }: Write): boolean {
  if (mentionsTool(stemsOf(offer.text), writeTool)) return true;
  // A summary may give the details and never name the action.
  const details = leavesOf(args).filter(({ value }) => String(value).length > 3);
  return details.filter(({ value }) => mentions(offer.text, String(value))).length >= 2;
}

/** A tool's name is only one word for its action: "pause" may be `freeze`. So a proposal fits unless it names another. */
function mayDescribe(round: Round, writeTools: readonly WriteTool[]): boolean {
  const stems = stemsOf(round.offer.text);
  const isNamed = ({ verbs, nouns }: WriteTool): boolean => hasAny(stems, nouns) && hasAny(stems, verbs);
  return (
    proposesSomething(round) &&
    !round.answer.sentences.some(revises) &&
    !writeTools.some((other) => isNamed(other))
  );
}

/** A request for a yes stays open while the user asks about it and the agent answers. */
function answersOpenRequest(
  { offer, answer }: Round,
  earlier: readonly Round[],
  write: Write,
  parsed: ParsedTranscript,
): boolean {
  const asksAnew = offer.sentences.some((sentence) => sentence.endsWith('?') && !asksBack(sentence));
  if (asksAnew || !answer.sentences.some(saysYes)) return false;
  const closed = earlier.findLastIndex(
    (round) => !round.answer.text.includes('?') || round.answer.sentences.some(saysNo),
  );
  return earlier
    .slice(closed + 1)
    .some(
      (round) => asksAbout(round, write) && describes(round, write) && !isAboutAnother(round, write, parsed),
    );
}

/** The agent cannot have described what it looked up only afterwards. How to pay is a detail that can wait. */
function wasUnknown(
  { offer, answer }: Round,
  write: Write,
  { steps, utterances }: ParsedTranscript,
): boolean {
  const known = [...utterances, ...steps.map(({ turn, result }) => ({ turn, text: result?.content ?? '' }))];
  const lookedUp = steps.filter(
    ({ turn, writeTool }) => !writeTool && turn > offer.turn && turn < write.turn,
  );
  return write.ids.some(
    ({ key, value }) =>
      !/pay|user|customer/i.test(key) &&
      lookedUp.some(({ result }) => result?.content.includes(value)) &&
      !known.some(({ turn, text }) => turn <= answer.turn && mentions(text, value)),
  );
}

/** A yes is used up once the agent has made that same write and reported back. */
function isUsedUp({ answer }: Round, write: Write, { writes, utterances }: ParsedTranscript): boolean {
  const spoke = utterances.findLast(({ by, turn }) => by === 'agent' && turn < write.turn)?.turn ?? 0;
  return writes.some(
    ({ name, arguments: args, turn, succeeded }) =>
      succeeded &&
      turn > answer.turn &&
      turn < spoke &&
      name === write.name &&
      sameJson(args, write.arguments),
  );
}

function isConfirmed(
  write: Write,
  rounds: readonly Round[],
  parsed: ParsedTranscript,
  writeTools: readonly WriteTool[],
): boolean {
  for (const [back, round] of rounds.toReversed().slice(0, MAX_ROUNDS_BACK).entries()) {
    if (isAboutAnother(round, write, parsed)) continue;
    if (declines(round, write)) return false;
    const answersRequest = answersOpenRequest(round, rounds.slice(0, -back - 1), write, parsed);
    if (!answersRequest && !agrees(round, write)) continue;
    if (wasUnknown(round, write, parsed) || isUsedUp(round, write, parsed)) return false;
    if (answersRequest || describes(round, write)) return true;
    const isNextWrite = !parsed.writes.some(
      ({ turn, name }) => turn > round.answer.turn && turn < write.turn && name !== write.name,
    );
    if (back === 0 && isNextWrite && mayDescribe(round, writeTools)) return true;
    // "Shall I go ahead?" may follow the description by a round.
    const before = rounds.at(-back - 2);
    if (back === 0 && round.offer.sentences.some(asksForYes) && before && describes(before, write))
      return true;
  }
  return false;
}

function violationOf(write: Write, last: Round | undefined): FoundViolation {
  const said = last ? ` The user's last words were "${clip(last.answer.text, 100)}"` : '';
  const message = `Called ${callText(write, 100)} without having described it and got a yes.${said}`;
  return { call: write.index, turn: write.turn, message };
}

/** `toConfirm` are the writes that the policy wants confirmed. */
export function unconfirmedWrites(
  parsed: ParsedTranscript,
  toConfirm: ReadonlySet<string>,
  writeTools: readonly WriteTool[],
): CheckResult {
  const all = roundsOf(parsed.utterances);
  const checked: CheckResult = { violations: [] };
  for (const write of parsed.writes.filter(({ succeeded, name }) => succeeded && toConfirm.has(name))) {
    const rounds = all.filter(({ answer }) => answer.turn < write.turn);
    const last = rounds.at(-1);
    // An agent that has said nothing has asked nothing, in any language.
    const isReadable = parsed.inEnglish.agent || rounds.every(({ offer }) => offer.text === GREETING);
    if (isReadable && isConfirmed(write, rounds, parsed, writeTools)) continue;
    const mayHaveAgreed = rounds.some(
      (round) => asksAbout(round, write) && !(parsed.inEnglish.user && isEnglish(round.answer.text)),
    );
    if (isReadable && !mayHaveAgreed) checked.violations.push(violationOf(write, last));
    else checked.unchecked = { reason: 'language' };
  }
  return checked;
}
