/** Plays a recorded episode again in our environment, and says where it disagrees with the record. */
import { isObject, sameJson, tryParse } from '../../../src/util/json.js';
import { type Environment, MAX_TOOL_RESULT_BYTES } from '../../../src/records/suite.js';
import type { Episode } from '../../../src/records/episode.js';
import { callsOf, type ToolResult } from '../../../src/records/transcript.js';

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

/** The recorded reward stays. The episode gains `regraded`, and the database difference that tau2 does not keep. */
export async function regrade(episode: Episode, environment: Environment): Promise<Episode> {
  const mismatches: Mismatch[] = [];
  for (const { name, arguments: args, by, turn, result } of callsOf(episode.transcript)) {
    if (result === null) continue;
    const replayed = isObject(args) ? await environment.call(name, args, by) : NOT_AN_OBJECT;
    if (!agree(result, replayed)) {
      mismatches.push({ turn, name, recorded: startOf(result), replayed: startOf(replayed) });
    }
    if (Buffer.byteLength(replayed.content) > MAX_TOOL_RESULT_BYTES) {
      return { ...episode, regraded: { reward: 0, mismatches } };
    }
  }
  const { reward, stateDiff, orderOnly } = await environment.grade(episode.transcript, null);
  const stopped = episode.ending === 'user_stop' || episode.ending === 'agent_stop';
  return {
    ...episode,
    grade: episode.grade && { ...episode.grade, stateDiff, orderOnly },
    regraded: { reward: stopped ? reward : 0, mismatches },
  };
}
