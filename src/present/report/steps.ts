/** An episode's transcript and decisions as one list of steps, each marked with what scoring made of it. */
import { groupBy } from '../../util/group.js';
import type { EpisodeScore } from '../../analysis/score.js';
import { canonical } from '../../util/json.js';
import type { Decision, Episode } from '../../records/episode.js';
import type { Call, Party, Turn } from '../../records/transcript.js';
import { CAUSE_WORDS } from '../views/misses.js';
import type { CallStep, ChoiceStep, Remark, Step } from './view.js';

/** The episode's own file has the rest. */
const MAX_TEXT = 20_000;

const METHODS: Record<Decision['method'], string> = {
  logprobs: 'by log-probabilities',
  label: 'by a parsed label',
  unparsed: 'by a draw, as the answer named no option',
  'built-in': 'by the built-in model',
};

export function bounded(text: string, limit: number = MAX_TEXT): string {
  return text.length <= limit ? text : `${text.slice(0, limit)}… (${text.length - limit} more characters)`;
}

function choiceStep(decision: Decision, index: number, { missed }: EpisodeScore): ChoiceStep {
  const faults = missed.flatMap(({ action, diagnosis }) => {
    if (diagnosis?.detour === index) return [`${action.name} may have waited for this unexpected choice`];
    if (diagnosis?.decision !== index) return [];
    const option = diagnosis.option === null ? '' : ` (option ${diagnosis.option + 1})`;
    return [`${action.name} was ${CAUSE_WORDS[diagnosis.cause]}${option}`];
  });
  return {
    kind: 'choice',
    turn: decision.turn,
    number: index + 1,
    question: bounded(decision.question),
    options: decision.options.map(({ text }, at) => ({
      text: bounded(text, 1000),
      probability: decision.probabilities[at] ?? null,
    })),
    chosen: decision.choice,
    method: METHODS[decision.method],
    fault: [...new Set(faults)].join('; ') || null,
    wrong: missed.some(
      ({ diagnosis }) =>
        index === (diagnosis?.cause === 'not_chosen' ? diagnosis.decision : diagnosis?.detour),
    ),
  };
}

function callStep({ name, arguments: args, result }: Call, by: Party, turn: number): CallStep {
  return {
    kind: 'call',
    turn,
    remarks: [],
    by,
    number: null,
    name: bounded(name, 200),
    arguments: bounded(typeof args === 'string' ? args : (JSON.stringify(args) ?? '')),
    key: canonical([by, name, args]),
    result: result && bounded(result.content),
    error: result?.error ?? false,
    mark: null,
    repeat: false,
    replayed: null,
  };
}

/** `call` is as in a violation. Without one, it is about the turn's first step. */
export type PlacedRemark = Remark & { call: number | null };

export function stepsOf(
  { transcript, decisions, regraded }: Episode,
  score: EpisodeScore,
  placed: readonly PlacedRemark[],
  hasListener: boolean,
): Step[] {
  const choices = groupBy([...decisions.entries()], ([, { turn }]) => Math.min(turn, transcript.length));
  const choicesAt = (turn: number): Step[] =>
    (choices.get(turn) ?? []).map(([i, d]) => choiceStep(d, i, score));
  const [matched, unexpected] = [new Set(score.pairing), new Set(score.unexpectedWrites)];
  const mismatches = groupBy(
    regraded?.mismatches ?? [],
    ({ turn, name, recorded }) => `${turn} ${name} ${recorded.slice(0, 500)}`,
  );
  const seen = new Set<string>();
  const isRepeat = (key: string): boolean => seen.size === seen.add(key).size;
  let [made, madeByAgent] = [0, 0];
  const remarks = groupBy(placed, ({ call, turn }) => (call === null ? `turn ${turn}` : `call ${call}`));
  const remarksAt = (place: string): Remark[] => remarks.get(place) ?? [];

  const turnSteps = ({ by, text, calls, given }: Turn, turn: number): Step[] => {
    const note = given ? 'given' : calls.length > 0 && hasListener ? 'aside' : null;
    const spoken = calls.length === 0 || text?.trim() ? [text ?? ''] : [];
    return [
      ...choicesAt(turn),
      ...spoken.map((said): Step => ({
        kind: 'say',
        by,
        turn,
        remarks: remarksAt(`turn ${turn}`),
        text: bounded(said),
        note,
        repeat: isRepeat(`${by} ${said}`),
      })),
      ...calls.map((call, at): Step => {
        const step = callStep(call, by, turn);
        if (at === 0 && spoken.length === 0) step.remarks.push(...remarksAt(`turn ${turn}`));
        if (given) return { ...step, mark: 'given' };
        const index = made++;
        const number = by === 'agent' ? madeByAgent++ : null;
        if (number !== null) step.remarks.push(...remarksAt(`call ${number}`));
        return {
          ...step,
          number,
          mark: matched.has(index) ? 'matched' : unexpected.has(index) ? 'unexpected' : null,
          repeat: isRepeat(step.key),
          replayed:
            mismatches.get(`${turn} ${call.name} ${call.result?.content.slice(0, 500)}`)?.[0]?.replayed ??
            null,
        };
      }),
    ];
  };
  return [...transcript.flatMap(turnSteps), ...choicesAt(transcript.length)];
}

/** The steps of a score's calls, by the same index. */
export const scoredCalls = (steps: readonly Step[]): CallStep[] =>
  steps.filter((step) => step.kind === 'call').filter(({ mark }) => mark !== 'given');
