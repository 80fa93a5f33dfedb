/** How an agent asks for a yes, and how a user gives or withholds one. */

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

/** These ask for a yes to whatever the message describes. */
const ASKS = any(
  '\\b(?:please|you|kindly|just) (?:\\w+ )?(?:confirm|approve|agree)\\b|^\\W*confirm\\b|\\bconfirm\\?',
  '\\byour (?:\\w+ )?(?:confirmation|approval|consent|go-ahead|ok)\\b(?! (?:number|code))',
  '\\b(?:proceed|go ahead|continue|confirm|ok|okay|correct|right|alright|agreed|good|acceptable|sure)\\b[^.?]{0,80}\\?',
  '\\b(?:like|want|wish|ready)(?: for)?(?: me)? to (?:proceed|go ahead|continue|do (?:that|this|so|it))\\b|\\bi do (?:that|this|so|it)\\b',
  '\\b(?:does|would|will) (?:that|this|it) (?:\\w+ )?(?:work|suit)|\\b(?:like|want) (?:that|this|it)\\?',
  '\\b(?:reply|say|type|typing|answer|respond)\\b.{0,20}\\byes\\b|\\byes ?(?:/|or) ?no\\b|\\(yes\\)|\\by/n\\b',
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
  /\byes\b|\b(?:shall|should) i\b|\bconfirm (?:that|if|whether|you)\b|\b(?:proceed|go ahead)\b.*, or\b/i;
/** The yes would be to a look-up. */
const LOOKS_UP =
  /\b(?:i'll|i will|i can|me to|shall i|should i|proceed with)\s+(?:look|check|search|explain|guide|find)/i;
const ASKS_LATER =
  /\b(?:i'll|i will)\b.*\b(?:(?:ask|request)\b.*\b(?:confirm|approval)|confirm\b.*\bwith you\b)/i;
const INTENDS =
  /\b(?:(?:i|we)(?:'ll| will| can| am going to|'m going to|'m about to| would|'d)|you(?:'d like| would like| want| are confirming))\b(?! (?:need|be (?:happy|glad)|help|assist|not))/i;

const isAnswerable = (sentence: string): boolean =>
  (PLAIN_ASK.test(sentence) || !OPEN_QUESTION.test(sentence)) && !LOOKS_UP.test(sentence);

export const asksForYes = (sentence: string): boolean =>
  sentence
    .split(/,? and (?=tell |let me |provide |specify )/)
    .some((part) => ASKS.test(part) && isAnswerable(part));
export const offers = (sentence: string): boolean => OFFERS.test(sentence) && isAnswerable(sentence);
export const intends = (sentence: string): boolean => INTENDS.test(sentence) && !sentence.endsWith('?');
/** The agent itself says that the confirmation is still to come. */
export const asksLater = (sentence: string): boolean => ASKS_LATER.test(sentence);
export const asksForFacts = (sentence: string): boolean =>
  OPEN_QUESTION.test(sentence) && !/\bany(?:thing| other| further| more| changes)\b/i.test(sentence);

const YES = any(
  '👍|✅',
  '\\b(?:yes|yeah|yep|yup|oui|agreed|affirmative)\\b',
  "^\\W*(?:y|s[ií]|ja|sure|ok|okay|alright|all right|fine|correct|right|confirm|confirmed|approved?|absolutely|definitely|certainly|of course|perfect|great|exactly|please do|i (?:am|do|would)(?=[,.!]|$))(?![\\w'])",
  "\\b(?:go ahead|go for it|do it|do that|do so|proceed|move forward|i (?:do )?(?:confirm|agree|accept|approve|authori[sz]e)|let's (?:do|go)|i'll take)\\b",
  "\\b(?:sounds?|looks?|that's|that is|that'd be|that would be|that will be|all|everything is|it's|is) (?:all )?(?:good|great|fine|perfect|correct|right|ok|okay|acceptable)\\b",
  "\\b(?:that|this|it) (?:works|will work|would work)\\b|\\bworks for me\\b|\\bi'm (?:ready|happy|fine|ok|okay|good) (?:to|with)\\b",
);
const NEGATED = any(
  "\\b(?:not|n't|never|before (?:you|we|i))\\s+(?:\\w+\\s+){0,3}(?:go ahead|proceed|confirm|agree|accept|do it|do that|move forward)",
  "n't (?:\\w+ ){0,3}(?:go ahead|proceed|confirm|agree|accept|do it|do that)",
);
const ONLY_ASKS = /^\W*(?:is|are|does|do|what|how|why|when|if)\b.*\?$/i;
const NO =
  /^\W*(?:(?:actually|oh|um|hmm)\W+)?(?:no|nope|wait|stop|hold on|never mind|not yet|don't|do not)\b(?! (?:problem|worries|other|need|that's (?:all|everything)))/i;
const WISH =
  /\b(?:please|i(?:'d| would)(?: still)? (?:like|love)|i (?:still |do )?(?:want|need)|let's|just|you can)\b/i;
const REVISES = /\b(?:actually|instead|changed my mind|on second thought)\b/i;
const DENIAL = /\b(?:not|never|rather|instead)\b|n't\b/i;

export const saysYes = (sentence: string): boolean =>
  YES.test(sentence) && !NEGATED.test(sentence) && !ONLY_ASKS.test(sentence);
export const saysTheWord = (sentence: string): boolean => /^\W*(?:yes|yeah|yep)\b/i.test(sentence);
export const revises = (sentence: string): boolean => REVISES.test(sentence);
export const saysNo = (sentence: string): boolean => NO.test(sentence);
export const wishes = (sentence: string): boolean => WISH.test(sentence) && !DENIAL.test(sentence);
