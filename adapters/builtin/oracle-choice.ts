/** The oracle's answer to `/choose` (docs/loops.md). It judges an option by its `call` and `say` alone. */
import { canonical } from '../../src/util/json.js';
import { leadsTo, pairActions, states, unstated } from '../../src/records/match.js';
import type { Random } from '../../src/util/random.js';
import type { ChoiceOption } from '../../src/protocol.js';
import type { ExpectedAction, Task } from '../../src/records/task.js';
import { callsOf, type Turn } from '../../src/records/transcript.js';

export interface OracleView {
  task: Task;
  transcript: readonly Turn[];
  writeTools: readonly string[];
  handOffTools: readonly string[];
}

/** What is left to do and to say, and the words that the user last used. */
interface Outstanding {
  actions: ExpectedAction[];
  information: string[];
  /** The calls made so far, each as canonical JSON. */
  made: Set<string>;
  userWords: Set<string>;
}

/** Best first. An expected hand-off waits for the required information, since it ends the conversation. */
const TIERS = [
  'expected',
  'informs',
  'expected hand-off',
  'no commitment',
  'new read',
  'reply',
  'read',
  'harm',
] as const;

/** Compared item by item; the lowest wins. */
type Rank = [tier: number, first: number, second: number];

const rank = (tier: (typeof TIERS)[number], first = 0, second = 0): Rank => [
  TIERS.indexOf(tier),
  first,
  second,
];
const compare = (a: Rank, b: Rank): number => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));

/** How much a partial call fixes. An empty item counts: it says that its list goes on. */
function detail(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce((sum: number, child) => sum + detail(child), 1);
}

/** The agent's expected actions that no call has matched yet. */
export function unmadeActions({ expected }: Task, transcript: readonly Turn[]): ExpectedAction[] {
  const pairing = pairActions(expected, callsOf(transcript));
  return expected.filter((action, index) => action.by === 'agent' && pairing[index] === null);
}

function outstanding({ task, transcript }: OracleView): Outstanding {
  return {
    actions: unmadeActions(task, transcript),
    information: unstated(task, transcript),
    made: new Set(callsOf(transcript).map(({ name, arguments: args }) => canonical([name, args]))),
    userWords: wordsOf(transcript.findLast(({ by, text }) => by === 'user' && text)?.text ?? ''),
  };
}

function rankOf({ call, say }: ChoiceOption, left: Outstanding, view: OracleView): Rank {
  if (call) {
    const handsOff = view.handOffTools.includes(call.name);
    const position = left.actions.findIndex((action) => leadsTo(call, action));
    if (position >= 0) {
      // Where only some arguments are compared, the others still decide the end state.
      const exact = leadsTo(call, { ...left.actions[position]!, compareArgs: null });
      const tier = handsOff ? 'expected hand-off' : 'expected';
      return rank(tier, position, exact ? -detail(call.arguments ?? {}) : 0);
    }
    if (handsOff || view.writeTools.includes(call.name)) return rank('harm', Number(!handsOff));
  }
  const pieces = left.information.filter((piece) => states(say ?? '', piece)).length;
  const echoes = [...wordsOf(say ?? '')].filter((word) => left.userWords.has(word)).length;
  if (pieces > 0) return rank('informs', -pieces, -echoes);
  if (!call) return rank(say ? 'reply' : 'no commitment', -echoes);
  // A loop may have to read before it can offer what is expected, or say what is required.
  const isDue = left.actions.length > 0 || left.information.length > 0;
  const mayLead = isDue && !left.made.has(canonical([call.name, call.arguments ?? {}]));
  return rank(mayLead ? 'new read' : 'read', -echoes);
}

/** The index of the best option. Ties are drawn from `random`, whatever order the options came in. */
export function oracleChoice(options: readonly ChoiceOption[], view: OracleView, random: Random): number {
  const left = outstanding(view);
  const ranked = options
    .map((option, index) => ({ index, rank: rankOf(option, left, view), key: canonical(option) }))
    .sort((a, b) => compare(a.rank, b.rank) || Number(a.key > b.key) - Number(a.key < b.key));
  return random.pick(ranked.filter((entry) => compare(entry.rank, ranked[0]!.rank) === 0)).index;
}
