/** Plays a recorded episode again in our environment, and says where it disagrees with the record. */
import { isObject, sameJson, tryParse } from '../../../src/util/json.js';
import { type Environment, MAX_TOOL_RESULT_BYTES } from '../../../src/records/suite.js';
import type { Episode, Grade } from '../../../src/records/episode.js';
import { callsOf, type ToolResult, type Turn } from '../../../src/records/transcript.js';
import { WRITE_TOOLS } from '../../airline/tools.js';

type Mismatch = NonNullable<Episode['regraded']>['mismatches'][number];

const SHOWN_CHARACTERS = 4000;
const NOT_AN_OBJECT: ToolResult = { content: 'Error: The arguments are not a JSON object.', error: true };

const startOf = ({ content }: ToolResult): string =>
  content.length > SHOWN_CHARACTERS ? `${content.slice(0, SHOWN_CHARACTERS)}…` : content;

function agree(recorded: ToolResult, replayed: ToolResult): boolean {
  if (recorded.content === replayed.content) return true;
  if (replayed.error) return recorded.error || recorded.content.startsWith('Error');
  const value = tryParse(recorded.content);
  return value !== undefined && sameJson(value, tryParse(replayed.content));
}

interface Playing {
  mismatches: Mismatch[];
  /** `null` when a result passed the size limit, which ends an episode. */
  grade: Grade | null;
  /** The results of the calls that the file holds none for, by their index. */
  implied: Map<number, ToolResult>;
}

/** Plays every call but those in `unmade`. One that the loop turns out to have refused is added there. */
async function play(transcript: Turn[], open: () => Environment, unmade: Set<number>): Promise<Playing> {
  const environment = open();
  const [mismatches, implied]: [Mismatch[], Playing['implied']] = [[], new Map()];
  for (const [index, { name, arguments: args, by, turn, result, kind }] of callsOf(transcript).entries()) {
    if (result === null || kind === 'code' || kind === 'opaque' || unmade.has(index)) continue;
    const replayed = isObject(args) ? await environment.call(name, args, by) : NOT_AN_OBJECT;
    // It would have worked, so the loop's own guard stopped it before it reached the tool.
    if (result.error && !replayed.error) return play(transcript, open, unmade.add(index));
    if (kind === 'implied') implied.set(index, { ...replayed, content: startOf(replayed) });
    else if (!agree(result, replayed))
      mismatches.push({ turn, name, recorded: startOf(result), replayed: startOf(replayed) });
    if (Buffer.byteLength(replayed.content) > MAX_TOOL_RESULT_BYTES)
      return { mismatches, implied, grade: null };
  }
  return { mismatches, implied, grade: await environment.grade(transcript, null) };
}

/** A write that was answered in prose, where the tool gives JSON, may have run or been turned down. */
function doubtfulWrites(transcript: readonly Turn[], { mismatches }: Playing): number[] {
  const inProse = mismatches.filter(
    ({ recorded, replayed }) => !/^\s*[{[]/.test(recorded) && replayed.startsWith('{'),
  );
  return callsOf(transcript).flatMap(({ name, turn }, index) =>
    WRITE_TOOLS.includes(name) && inProse.some((one) => one.name === name && one.turn === turn)
      ? [index]
      : [],
  );
}

function withResults(transcript: readonly Turn[], results: Playing['implied']): Turn[] {
  let index = 0;
  return transcript.map((turn) =>
    turn.given
      ? turn
      : {
          ...turn,
          calls: turn.calls.map((call) => ({ ...call, result: results.get(index++) ?? call.result })),
        },
  );
}

/** The recorded reward stays. The episode gains `regraded`, and the database difference that tau2 does not keep. */
export async function regrade(episode: Episode, open: () => Environment): Promise<Episode> {
  const { transcript, ending } = episode;
  const refused = new Set<number>();
  const played = await play(transcript, open, refused);
  const { mismatches, grade, implied } = played;
  if (grade === null) return { ...episode, regraded: { reward: 0, mismatches } };

  const doubtful = doubtfulWrites(transcript, played);
  const without =
    doubtful.length > 0 ? await play(transcript, open, new Set([...refused, ...doubtful])) : played;
  const isKnown =
    without.grade?.reward === grade.reward && !callsOf(transcript).some(({ kind }) => kind === 'opaque');
  const rulings = doubtful.length === 0 ? grade.rulings : undefined;
  const stopped = ending === 'user_stop' || ending === 'agent_stop';
  const { reward, stateDiff, orderOnly } = isKnown
    ? grade
    : { reward: null, stateDiff: null, orderOnly: false };
  return {
    ...episode,
    transcript: withResults(transcript, implied),
    grade: episode.grade && { ...episode.grade, stateDiff, orderOnly, rulings },
    // After a call that hid what it did, other results differ for that reason alone.
    regraded: {
      reward: stopped ? reward : 0,
      ...(stopped && !isKnown && { isUnknown: true as const }),
      mismatches: isKnown || doubtful.length > 0 ? mismatches : [],
    },
  };
}
