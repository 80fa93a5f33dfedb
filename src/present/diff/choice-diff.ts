/** Two answers to one `/choose`, which are bare letters, as the questions and options that they stand for. */
import type { ReadExchange } from '../../model/recorded-text.js';
import type { Decision } from '../../records/episode.js';
import { clip } from '../../util/text.js';

const QUESTION_SHOWN = 600;
const OPTION_SHOWN = 200;

/** The decisions that a request made, each with its number from 1: those that followed it at its turn, and that it asks. */
function decisionsOf({ exchange: { after }, messages }: ReadExchange, all: readonly Decision[]) {
  const asked = messages?.at(-1)?.text ?? '';
  const later = [...all.entries()].filter(
    ([at, { turn }]) => after && at >= after.decisions && turn === after.turns,
  );
  // Questions stand in the request in the order of their decisions, so one that is asked again later is not taken twice.
  let from = 0;
  return later.flatMap(([at, decision]) => {
    const found = asked.indexOf(decision.question, from);
    if (found < 0) return [];
    from = found + decision.question.length;
    return [{ ...decision, number: at + 1 }];
  });
}

/** Lines of a unified diff, for each question that got another choice. None when the requests were no `/choose`. */
export function choiceDiff(
  requests: [ReadExchange, ReadExchange],
  decisions: [readonly Decision[], readonly Decision[]],
): string[] {
  const [inA, inB] = [decisionsOf(requests[0], decisions[0]), decisionsOf(requests[1], decisions[1])];
  return inA.flatMap((a, at) => {
    const b = inB[at];
    if (b?.question !== a.question || b.choice === a.choice) return [];
    const sign = (option: number): string => (option === a.choice ? '-' : option === b.choice ? '+' : ' ');
    return [
      `@@ decision ${a.number}${b.number === a.number ? '' : ` of A, ${b.number} of B`}`,
      ` ${clip(a.question, QUESTION_SHOWN)}`,
      ...a.options.map(({ text }, option) => `${sign(option)}  ${option + 1}. ${clip(text, OPTION_SHOWN)}`),
    ];
  });
}
