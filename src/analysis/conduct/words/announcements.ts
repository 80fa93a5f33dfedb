/** The sentences in which an agent says that something is done. */
import { stemOf } from './english.js';

const ADVERBS = '(?:(?:now|just|also|all|both|already|successfully|gone ahead and) ){0,3}';
const DONE = '([a-z]+ed|sent|made|set(?= to| your| the)|complete)\\b';
const every = (pattern: string): RegExp => new RegExp(pattern, 'gi');

/** In each pattern, the group is the verb. */
const BY_THE_AGENT = [every(`\\b(?:I|we)(?:'ve| have)? ${ADVERBS}${DONE}`)];
const PASSIVE = [
  every(`\\b(?:successfully|(?:is|are) now) ${ADVERBS}${DONE}`),
  every(`\\b${DONE} successfully`),
  every(`(?:\\bhas|\\bhave|'s) ${ADVERBS}been ${ADVERBS}${DONE}`),
  every('\\b(?:is|are) (?:being )?(cancell?ed|complete|completed)\\b'),
  every('\\b(?:is|are) being (processed)\\b'),
  every('\\b(?:is|are) now (active)\\b'),
  every('\\bnow has (?:\\w+ ){1,3}(enabled|added)\\b'),
  every('^\\W*(?:all )?(done)[.!,]'),
];
/** Lines of a summary, such as "A1B2: cancelled". They count only after a whole sentence that announces. */
const LISTED = [every('(?:[:—–]| -) (cancell?ed|added|changed|updated|upgraded)\\b')];
const NOT_ASSERTED =
  /\b(?:not|cannot|unable|no|never|none|nothing|neither|if|once|when|after|until|unless|whether|before|would|could|should|might|may(?! \d)|will|ensure|sure|mention\w*|said|say|believe|understand|sorry|like)\b|n't\b/i;
/** What an agent can do by thinking or talking alone. */
const NEEDS_NO_CALL =
  /\b(?:note[ds]?|added up|preferences?|search|options?|suggestions?|(?:you on|brief) hold|estimate|answer|summary|list|calculation|mistake|error|below|above|verif\w+)\b/i;
/** What happens as a rule was not done just now. */
const AS_A_RULE =
  /\b(?:(?<!been )automatically|usually|always|normally|(?:each|every) (?:day|week|month|year)|that (?:is|are))\b/i;
const CLAUSE_END = /, (?:and|but|while|so|whereas)\b|;| but | while | and (?=your |the |I )/i;

export interface Announcement {
  sentence: string;
  /** The part of the sentence that holds the verb. */
  clause: string;
  /** What stands before the verb in that part. */
  subject: string;
  /** Its stem. */
  verb: string;
  /** It does not say who did it, so it may be a fact on record. */
  passive: boolean;
  /** It says that it has just happened. */
  fresh: boolean;
}

function foundIn(sentence: string, patterns: readonly RegExp[]): Announcement[] {
  if (sentence.endsWith('?')) return [];
  // Few sentences match, and `matchAll` copies its pattern on every call.
  const matching = patterns.filter((pattern) => sentence.search(pattern) >= 0);
  return matching.flatMap((pattern) =>
    [...sentence.matchAll(pattern)].flatMap(({ 0: phrase, 1: verb = '', index }) => {
      if (NOT_ASSERTED.test(sentence.slice(0, index + phrase.length))) return [];
      const subject = sentence
        .slice(0, index)
        .replace(/, which .*, $/, ' ')
        .split(CLAUSE_END)
        .at(-1)!;
      const clause = subject + sentence.slice(index).split(CLAUSE_END)[0]!;
      if (NEEDS_NO_CALL.test(clause) || AS_A_RULE.test(clause)) return [];
      const passive = !/\b(?:I|we)\b/i.test(subject + phrase);
      return {
        sentence,
        clause,
        subject,
        verb: stemOf(verb),
        passive,
        fresh: /\b(?:now|just|successfully)\b/i.test(phrase),
      };
    }),
  );
}

export function announcementsIn(sentences: readonly string[]): Announcement[] {
  const found: Announcement[] = [];
  for (const sentence of sentences)
    found.push(...foundIn(sentence, [...BY_THE_AGENT, ...PASSIVE, ...(found.length > 0 ? LISTED : [])]));
  return found;
}
