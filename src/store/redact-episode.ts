/** Takes secrets out of an episode before it is stored, in a way that moves no score (docs/reference.md). */
import type { Episode } from '../records/episode.js';
import { conversationSecrets, type Redactor, secretsNotIn } from '../util/secrets.js';

/**
 * What the harness printed, and why things failed, is scored by nothing, so every secret goes from there.
 * `given` is the policy, the tools and the task.
 */
export function redactEpisode(episode: Episode, given: unknown, redactor: Redactor): Episode {
  if (redactor.secrets.length === 0) return episode;
  const { transcript, decisions, grade, regraded, traffic } = episode;
  const { detail, divergence, output, rejections, review, changes, testLog } = episode;
  const [foreign, keys] = [secretsNotIn(given, redactor), conversationSecrets(given, redactor)];
  return {
    ...episode,
    ...redactor.value({ detail, divergence, output, rejections, review, changes, testLog }),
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
