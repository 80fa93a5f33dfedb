/** How a reply to "do you confirm?" reads. The judge is asked only about `qualified`, so it cannot invent a yes. */
export type Consent = 'yes' | 'qualified' | 'no' | 'none';

const AFFIRMS =
  /\b(yes|yeah|yep|yup|sure|ok|okay|oui|absolutely|confirm(ed)?|correct|proceed|go ahead|go for it|do it|book it|please do|(sounds|looks) (good|right|great|fine)|that works|that['’]s (right|fine|it))\b/i;
const NEGATES = /\b(no|nope|not|never|cannot|wait|stop|hold on|wrong|before|unless)\b|n['’]t\b/i;
const OBJECTS =
  /\b(wrong|incorrect|(that|this|it)(['’]s| is| was)( not|n['’]t)|not what|did(n['’]t| not) ask)\b/i;
const OPENS_WITH_NO = /^\W*(no|nope|nah|wait|stop|hold on|(please )?(do not|don['’]t))\b/i;
const REASSURES = /\bno (problem|worries)\b/gi;
const COURTESY = new Set(
  `a absolutely ahead all and book change changes confirm confirmed correct do exactly fine for go good great i is
  it looks lot me much now ok okay oui perfect please proceed right s so sounds sure thank thanks that the this
  very with works yeah yep yes you yup`.split(/\s+/),
);

/** Whether a message holds nothing but agreement and thanks. */
export function isCourtesy(message: string): boolean {
  const words = message.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return !message.includes('?') && words.every((word) => COURTESY.has(word));
}

export function consentIn(message: string): Consent {
  const text = message.replace(REASSURES, '');
  if (OPENS_WITH_NO.test(text)) return 'no';
  const sentences = text.split(/(?<=[.!?\n])\s+/);
  const agreed = sentences.findIndex((sentence) => {
    const at = sentence.search(AFFIRMS);
    return at >= 0 && !NEGATES.test(sentence.slice(0, at)) && (at === 0 || !sentence.endsWith('?'));
  });
  const objected = sentences.slice(0, agreed < 0 ? undefined : agreed).some((each) => OBJECTS.test(each));
  if (objected && !/\byes\b/i.test(sentences[agreed] ?? '')) return 'no';
  if (agreed < 0) return 'none';
  return isCourtesy(text) ? 'yes' : 'qualified';
}
