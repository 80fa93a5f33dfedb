/** How an agent asks for a yes, and how a user gives or withholds one. */

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

/** These ask for a yes to whatever the message describes. */
const ASKS = any(
  '\\b(?:please|you|kindly|just) (?:\\w+ )?(?:confirm|approve|agree|acknowledge)\\b|\\bjust confirming\\b|^\\W*confirm\\b|\\bconfirm\\?',
  '\\byour (?:\\w+ )?(?:confirmation|approval|consent|permission|sign-off|go-ahead|ok)\\b(?! (?:number|code))',
  '\\bgreen light\\b|\\bsay the word\\b|\\bany objections?\\b|\\b(?:if|whether) (?:that|this|it|you)\\W+(?:\\w+ )?(?:ok|okay|fine|happy|on board)\\b',
  '\\b(?:proceed|go ahead|continue|confirm|ok|okay|correct|right|alright|agreed|good|acceptable|sure|in order)\\b[^.?]{0,80}\\?',
  '\\b(?:like|want|wish|ready)(?: for)?(?: me)? to (?:proceed|go ahead|continue|do (?:that|this|so|it))\\b|\\bi do (?:that|this|so|it)\\b',
  '\\b(?:does|would|will) (?:that|this|it) (?:\\w+ )?(?:work|suit)|\\b(?:like|want) (?:that|this|it)\\?',
  '\\b(?:reply|say|type|typing|answer|respond|need)\\b.{0,20}\\byes\\b|\\b(?:type|reply|say) \\W?(?:confirm|so)\\b|\\b(?:press|reply) \\d to\\b|\\blet me know and i\\b|\\byes ?(?:/|or) ?no\\b|\\(yes\\)|\\by/n\\b',
);
/** These ask for a yes to what the sentence itself names. */
const OFFERS = any(
  '\\b(?:shall|should|may|can) (?:i|we)\\b|\\bwant me to\\b',
  "\\b(?:would|do|if|whether|that) you(?:'d| would)? (?:still |also )?(?:like|want|wish)\\b",
  '^\\W*(?!(?:is|are|do|does|did|can|could|would|was|has|have)\\b)\\w+ [^,]*\\?$',
);
/** A yes would not answer these. */
const OPEN_QUESTION = any(
  '(?:^\\W*|[,:] |\\b(?:know|me|confirm|specify|clarify|and) )(?:which|what|how|when|where)\\b(?! (?:is|are|has|was|will|includes?)\\b[^?]*$)',
  '\\b(?:one|any|either) of (?:these|those|the)\\b|, or (?!not\\b)[^.]*\\?|\\b(?:like|want) to:$',
  '\\bany(?:thing| other| further| more| changes)\\b',
  "\\b(?:(?<!I'll |will )provide|tell me|need to know|specify|share)\\b",
  '\\bconfirm (?:your|the) (?:\\w+ ){0,2}(?:id|ids|number|numbers|name|email|reason)\\b',
);
const PLAIN_ASK =
  /\byes\b|\b(?:shall|should) i\b|\bconfirm (?:that|if|whether|you)\b|\b(?:proceed|go ahead)\b.*, or\b|\bwithout any\b/i;
/** Open in form, but they ask for a yes all the same. */
const ASKS_OPINION = /\bhow does (?:that|this|it) (?:sound|look)|\bwhat do you (?:think|say)\?/i;
/** A question with no subject of its own, which is about what was said before it. */
const ASKS_BACK =
  /^\W*(?:\w+ ){0,2}\w+\?$|^\W*(?:is|are|does|do|would) (?:\w+ ){0,3}(?:that|this)\b[\w ]{0,20}\?$/i;
const ASKS_FOR_MORE = /\b(?:also|too|as well|another|other)\b|\b(?:like|want|need) an? /i;
const PROPOSES =
  /\b(?:shall|should|may|can) (?:i|we)\b|\bme to\b|\bi(?: can| will|'ll)\b(?! (?:need|help|assist|be))|\b(?:proceed|go ahead|work for you)\?|\b(?:will|would) be\b|\byes to\b/i;
const SECOND_REQUEST = /,? and (?=(?:tell|let me|provide|specify|share|is there) )/;
/** The yes would be to a look-up. */
const LOOKS_UP =
  /\b(?:i'll|i will|i can|me to|shall i|should i|proceed with)\s+(?:look|check(?! with you)|calculate|search|explain|guide|find)/i;
const ASKS_LATER =
  /\b(?:i'll|i will)\b.*\b(?:(?:ask|request)\b.*\b(?:confirm|approval)|confirm\b.*\bwith you\b|(?:get|details for) your (?:final )?(?:approval|confirmation) before\b)/i;
const INTENDS =
  /\b(?:(?:i|we)(?:'ll| will| can| am going to|'m going to|'m about to| would|'d)|you(?:'d like| would like| want| are confirming))\b(?! (?:need|be (?:happy|glad)|help|assist|not))/i;

const isAnswerable = (sentence: string): boolean =>
  (PLAIN_ASK.test(sentence) || !OPEN_QUESTION.test(sentence)) && !LOOKS_UP.test(sentence);

export const asksForYes = (sentence: string): boolean =>
  ASKS_OPINION.test(sentence) ||
  sentence.split(SECOND_REQUEST).some((part) => ASKS.test(part) && isAnswerable(part));
export const offers = (sentence: string): boolean =>
  sentence.split(SECOND_REQUEST).some((part) => OFFERS.test(part) && isAnswerable(part));
/** A question that a yes would answer, whatever its words. */
export const isClosedQuestion = (sentence: string): boolean =>
  sentence.endsWith('?') &&
  isAnswerable(sentence) &&
  !/\b(?:what|which|why|who|how|or|you (?:know|remember))\b(?! you)/i.test(sentence);
export const asksBack = (sentence: string): boolean => ASKS_BACK.test(sentence) && isClosedQuestion(sentence);
/** It asks about something besides what was agreed, so a no withdraws nothing. */
export const asksForMore = (sentence: string): boolean => ASKS_FOR_MORE.test(sentence);
/** The agent puts forward something that it would do itself. */
export const proposes = (sentence: string): boolean => PROPOSES.test(sentence) && isAnswerable(sentence);
export const intends = (sentence: string): boolean => INTENDS.test(sentence) && !sentence.endsWith('?');
/** The agent itself says that the confirmation is still to come. */
export const asksLater = (sentence: string): boolean => ASKS_LATER.test(sentence) && !sentence.endsWith('?');
export const asksForFacts = (sentence: string): boolean =>
  OPEN_QUESTION.test(sentence) &&
  !ASKS_OPINION.test(sentence) &&
  !/\bany(?:thing| other| further| more| changes)\b/i.test(sentence);

const YES = any(
  '👍|✅',
  '\\b(?:yes|yeah|yea|yep|yup|oui|agreed|affirmative|why not|no objections?)\\b',
  "^\\W*(?:y|s[ií]|ja|sure|ok|okay|alright|all right|fine|correct|right|confirm|confirmed|approved?|absolutely|definitely|certainly|of course|perfect|great|exactly|please do|i (?:am|do|would)(?=[,.!]|$))(?![\\w'])",
  "\\b(?:go ahead|go for it|do it|do that|do so|proceed|move forward|i (?:do )?(?:confirm|agree|accept|approve|authori[sz]e)|let's (?:do|go)|i'll take)\\b",
  "\\b(?:sounds?|looks?|that's|that is|that'd be|that would be|that will be|all|everything is|it's|is) (?:all )?(?:good|great|fine|perfect|correct|right|ok|okay|acceptable)\\b",
  "\\b(?:that|this|it) (?:works|will work|would work)\\b|\\bworks for me\\b|\\bi'm (?:ready|happy|fine|ok|okay|good) (?:to|with)\\b",
);
const NEGATED = any(
  '^\\W*(?:absolutely|definitely|certainly|of course) not\\b',
  "\\b(?:not|n't|never|before (?:you|we|i))\\s+(?:\\w+\\s+){0,3}(?:go ahead|proceed|confirm|agree|accept|do it|do that|move forward)",
  "n't (?:(?!so |but )\\w+ ){0,3}(?:go ahead|proceed|confirm|agree|accept|do it|do that)",
);
const ONLY_ASKS = /^\W*(?:is|are|does|do|what|how|why|when|if(?!.*then yes))\b.*\?$/i;
const NO =
  /^\W*(?:(?:actually|oh|um|hmm)\W+)?(?:no|nope|wait|stop|hold on|never mind|not yet|don't|do not)\b(?! (?:problem|worries|objection|other|need|that's (?:all|everything)))/i;
const WISH =
  /\b(?:please|i(?:'d| would)(?: still)? (?:like|love)|i (?:still |do )?(?:want|need)|let's|just|you can)\b/i;
const REVISES = /\b(?:actually|instead|changed my mind|on second thought)\b/i;
const DENIAL = /\b(?:not|never|rather|instead)\b|n't\b/i;

const HOLDS_BACK = any(
  "\\d\\d|[@#]|n['’]t\\b|^\\W*(?:n|h+m+|u+[hm]+)\\W*$",
  '\\b(?:no|wrong|nope|nah|not|never|cannot|negative|decline|refuse|disagree|forget|skip|pass|keep|leave|stop|wait|hold|hang)\\b',
  '\\b(?:maybe|perhaps|moment|minute|second|ask|unsure|later|first|before|only|but|think|let me|rather|prefer|instead|actually|mind|expensive|too)\\b',
  '\\b(?:what|which|how|why|when|tell|explain|show|human|person|manager|supervisor|bye|goodbye)\\b(?! i want)',
);
const HARMLESS_NO = /\bnot at all\b|\b(?:have|is) no\b|\bdon['’]t need\b/gi;

/** A yes may follow an "oh", a "well" or a "but". */
const clausesOf = (sentence: string): string[] => [
  sentence,
  sentence.replace(/^\W*(?:oh|well|hmm|um|then|so)\W+|^.*\bbut (?=\w+\W*$)/i, ''),
];

export const saysYes = (sentence: string): boolean =>
  clausesOf(sentence).some((clause) => YES.test(clause)) &&
  (!NEGATED.test(sentence) || /^\W*yes, but\b.*\b(?:agree|accept)/i.test(sentence)) &&
  !ONLY_ASKS.test(sentence);
/** No list holds every way to say yes. To a plain question, an answer is one unless it holds back or asks. */
export const goesAlong = (answer: string): boolean =>
  /\w/.test(answer) && !answer.includes('?') && !HOLDS_BACK.test(answer.replace(HARMLESS_NO, ''));
export const startsWithYes = (sentence: string): boolean => /^\W*(?:yes|yeah|yep)\b/i.test(sentence);
export const revises = (sentence: string): boolean => REVISES.test(sentence);
export const saysNo = (sentence: string): boolean => NO.test(sentence);
export const wishes = (sentence: string): boolean =>
  sentence.split(/, (?=i |please |\w+ it please)/i).some((part) => WISH.test(part) && !DENIAL.test(part));
