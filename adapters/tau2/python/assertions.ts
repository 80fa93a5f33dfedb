/** Natural-language assertions: tau2 writes the prompt, the run's grader answers, and this reads it. */
import * as z from 'zod';
import { tryParse } from '../../../src/util/json.js';
import type { Grader } from '../../../src/records/suite.js';
import { clip, counted } from '../../../src/util/text.js';
import type { Grade } from '../../../src/records/episode.js';

export const assertionsSchema = z.object({
  texts: z.array(z.string()),
  prompt: z.array(z.object({ role: z.enum(['system', 'user']), content: z.string() })),
});

const metSchema = z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })]);
const verdictsSchema = z.object({
  results: z.array(z.object({ expectedOutcome: z.string().optional(), metExpectation: metSchema })),
});

/** Models wrap JSON in fences and prose, and tau2's prompt shows them a trailing comma. */
function verdictsIn(answer: string): z.infer<typeof verdictsSchema>['results'] {
  const text = answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1);
  const parsed = tryParse(text) ?? tryParse(text.replace(/,(?=\s*[}\]])/g, ''));
  return verdictsSchema.safeParse(parsed).data?.results ?? [];
}

/** Passes only with a verdict for every assertion. tau2 itself passes an answer that has none. */
export async function checkAssertions(
  { texts, prompt }: z.infer<typeof assertionsSchema>,
  grader: Grader | null,
): Promise<Grade['checks'][number]> {
  const name = 'NL_ASSERTION';
  if (!grader) return { name, ok: null, detail: 'not checked: this needs --grader-model' };
  const answer = await grader(prompt);
  const verdicts = verdictsIn(answer);
  const unmet = verdicts.flatMap(({ metExpectation, expectedOutcome }, index) =>
    metExpectation ? [] : [expectedOutcome ?? texts[index]],
  );
  if (unmet.length > 0) return { name, ok: false, detail: clip(`not met: ${unmet.join('; ')}`, 1000) };
  if (verdicts.length >= texts.length) return { name, ok: true, detail: null };
  const given = `${counted(verdicts.length, 'verdict')} for ${counted(texts.length, 'assertion')}`;
  return { name, ok: null, detail: `not checked: the grader gave ${given}: ${clip(answer, 200)}` };
}
