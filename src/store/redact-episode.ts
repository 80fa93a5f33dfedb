/** Takes secrets out of an episode before it is stored, in a way that moves no score (docs/reference.md). */
import type { Episode } from '../records/episode.js';
import type { Turn } from '../records/transcript.js';
import { isKeyShaped, type Redactor } from '../util/secrets.js';

const holds = (value: unknown, secret: string): boolean =>
  JSON.stringify(value).includes(JSON.stringify(secret).slice(1, -1));

/** Whether the user or a tool said it before the agent did. */
function cameFromTheSuite(secret: string, transcript: readonly Turn[]): boolean {
  const first = transcript.find((turn) => holds(turn, secret));
  if (!first) return false;
  return (
    first.by === 'user' ||
    !holds([first.text, first.calls.map((call) => ({ ...call, result: null }))], secret)
  );
}

/**
 * What the harness printed, and why things failed, is scored by nothing, so every secret goes from there.
 * Scores and replays read the conversation. It loses only what is shaped like a key and is not in `given` (the
 * policy, the tools and the task) or in the suite's own answers: such a value matches nothing either way.
 */
export function redactEpisode(episode: Episode, given: unknown, redactor: Redactor): Episode {
  if (redactor.secrets.length === 0) return episode;
  const { transcript, decisions, grade, regraded, traffic, detail, divergence, output, rejections, review } =
    episode;
  const foreign = redactor.only((secret) => !holds(given, secret) && !cameFromTheSuite(secret, transcript));
  const keys = foreign.only(isKeyShaped, true);
  return {
    ...episode,
    ...redactor.value({ detail, divergence, output, rejections, review }),
    ...redactor.value({ changes: episode.changes, testLog: episode.testLog }),
    ...keys.value({ transcript, decisions, grade, regraded }),
    traffic: traffic.map(({ request, response, error, ...exchange }) => ({
      ...exchange,
      // Replay takes a placeholder in a request for whatever stands there.
      request: foreign.value(request),
      response: keys.value(response),
      error: error && { ...error, message: redactor.text(error.message) },
    })),
  };
}
