/** Reads a reviewer's answer, and keeps only the claims that the transcript bears out. */
import * as z from 'zod';
import { WORDING_CODES } from '../../records/conduct.js';
import type { Evidence, Reading } from '../../records/reading.js';
import type { Party, Turn } from '../../records/transcript.js';
import { toJson } from '../../util/big-integers.js';
import { jsonIn } from '../../util/json.js';
import { clip } from '../../util/text.js';
import type { ReviewInput } from './prompt.js';

/** A shorter quote is in almost any turn, unless it is all that the turn says. */
const MIN_QUOTE_CHARACTERS = 8;

const claimSchema = z.object({
  turn: z.coerce.number().catch(-1),
  quote: z.string(),
  reason: z.string().catch(''),
});
const verdictSchema = claimSchema.extend({
  statement: z.coerce.number(),
  met: z.union([z.boolean(), z.stringbool()]),
});
const kindSchema = z.object({ kind: z.enum(WORDING_CODES) });
const claims = z.array(z.unknown());
const answerSchema = z.object({ policy: claims, user: claims, assertions: claims.default([]) });

/** Models change spacing, emphasis, quote marks and escapes as they copy. The words and figures must stay. */
const plain = (text: string): string =>
  text
    .replace(/\\[nt]/g, ' ')
    .toLowerCase()
    .replace(/[\s*`\\"'‘’“”]/g, '');

function holds({ text, calls }: Turn, quote: string): boolean {
  const callTexts = calls.flatMap(({ name, arguments: args, result }) => [
    `${name}(${toJson(args)})`,
    toJson({ name, arguments: args }),
    result?.content ?? '',
  ]);
  const texts = [text ?? '', ...callTexts].map(plain);
  return (
    quote !== '' &&
    texts.some((one) => (quote.length < MIN_QUOTE_CHARACTERS ? one === quote : one.includes(quote)))
  );
}

/** A true quote under a wrong number moves to the nearest turn that has it. */
function evidenceOf(claim: unknown, transcript: readonly Turn[], by?: Party): Evidence | null {
  const { data } = claimSchema.safeParse(claim);
  if (!data) return null;
  const quote = plain(data.quote);
  const [turn] = transcript
    .flatMap((one, index) =>
      (by === undefined || (one.by === by && !one.given)) && holds(one, quote) ? index : [],
    )
    .sort((a, b) => Math.abs(a - data.turn) - Math.abs(b - data.turn));
  return turn === undefined ? null : { turn, quote: clip(data.quote, 500), reason: clip(data.reason, 500) };
}

/** `null` when the answer is not in the form that was asked for, which is not the same as finding nothing. */
export function readingOf(answer: string, { transcript, assertions }: ReviewInput): Reading | null {
  const { data } = answerSchema.safeParse(jsonIn(answer));
  if (!data) return null;
  const policy = data.policy.flatMap((claim) => {
    const evidence = evidenceOf(claim, transcript, 'agent');
    return evidence ? { ...evidence, ...kindSchema.safeParse(claim).data } : [];
  });
  const user = data.user.flatMap((claim) => evidenceOf(claim, transcript, 'user') ?? []);
  const verdicts = data.assertions.flatMap((claim) => verdictSchema.safeParse(claim).data ?? []);
  const judged = assertions.map((text, index) => {
    const verdict = verdicts.find(({ statement }) => statement === index + 1);
    const evidence = evidenceOf(verdict, transcript);
    return { text, met: verdict && evidence ? verdict.met : null, evidence };
  });
  const made = data.policy.length + data.user.length + data.assertions.length;
  const kept = policy.length + user.length + judged.filter(({ evidence }) => evidence).length;
  return { policy, user, assertions: judged, dropped: made - kept };
}
