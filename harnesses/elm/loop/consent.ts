/**
 * How a reply to "do you confirm?" reads to code. `yes` is agreement and nothing else. `qualified` holds a
 * clear affirmative among other words. `unclear` holds none or amends it, so no reading of it can lead to a write.
 */
export type Consent = 'yes' | 'qualified' | 'unclear' | 'no';

const CLEAR =
  "yes|yeah|yep|yup|absolutely|i confirm|confirmed|i agree|agreed|go ahead|go for it|proceed|do it|please do|that works|(that |this )?(sounds|looks) (good|right|great|fine)|that( is|'s) (right|correct|fine)";
/** Agreement on their own, but also how an objection may start: "Ok, change that." */
const WEAK = 'ok|okay|sure|all right|alright|fine';
const THANKS = 'please|thanks( a lot)?|thank you( (very|so) much)?|great|good|perfect|and|with (it|that)';

const AFFIRMS = new RegExp(`\\b(${CLEAR})\\b`);
const AGREES = new RegExp(`\\b(${CLEAR}|${WEAK})\\b`);
const PLEASANTRIES = new RegExp(`\\b(${CLEAR}|${WEAK}|${THANKS})\\b|[\\s.,!;–—-]`, 'g');
const NEGATES = /\b(no|nope|not|never|cannot|wait|stop|hold on|wrong|before|unless)\b|n't\b/;
const OBJECTS = /\b(wrong|incorrect|(that|this|it)('s| is| was)( not|n't)|not what|did(n't| not) ask)\b/;
const OPENS_WITH_NO = /^\W*(no|nope|nah|wait|stop|hold on|(please )?(do not|don't))\b/;
const AMENDS = /\b(but|except|instead|however|rather|actually|make (it|that))\b|, not\b/;
const REASSURES = /\bno (problem|worries)\b/g;

const normalised = (message: string): string =>
  message.toLowerCase().replaceAll('’', "'").replace(REASSURES, '');

/** Whether a message holds nothing but agreement and thanks. */
export function isCourtesy(message: string): boolean {
  return normalised(message).replace(PLEASANTRIES, '') === '';
}

/** A yes that amends `plan`, or gives a figure that is not in it, is no yes to that plan. */
export function consentIn(message: string, plan: string = ''): Consent {
  const text = normalised(message);
  if (OPENS_WITH_NO.test(text)) return 'no';
  if (isCourtesy(text)) return AGREES.test(text) ? 'yes' : 'unclear';
  const sentences = text.split(/(?<=[.!?\n])\s+/);
  const agreed = sentences.findIndex((sentence) => {
    const at = sentence.search(AFFIRMS);
    return at >= 0 && !NEGATES.test(sentence.slice(0, at)) && (at === 0 || !sentence.endsWith('?'));
  });
  const objected = sentences.slice(0, agreed < 0 ? undefined : agreed).some((each) => OBJECTS.test(each));
  if (objected && !/\byes\b/.test(sentences[agreed] ?? '')) return 'no';
  if (agreed < 0 || AMENDS.test(sentences.slice(agreed).join(' '))) return 'unclear';
  const figures = (words: string): string[] => words.replaceAll(',', '').match(/\d+/g) ?? [];
  return figures(sentences[agreed]!).every((figure) => figures(plan).includes(figure))
    ? 'qualified'
    : 'unclear';
}
