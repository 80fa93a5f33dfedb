/** A scripted user in a replay. Another release's may have had other words, which the recorded requests hold. */
import type { User } from '../records/suite.js';
import type { Turn } from '../records/transcript.js';
import { fitsRedacted } from '../util/secrets.js';

/** Says what `recorded` has for as long as the agent does, and is `live` from there on. */
export function recordedUser(live: User, recorded: readonly Turn[]): User {
  const isAsRecorded = ({ by, text }: Turn, at: number): boolean =>
    recorded[at]?.by === by && fitsRedacted(recorded[at].text ?? '', text ?? '');
  return {
    async next(transcript) {
      // It is asked either way, since it keeps track of the conversation.
      const move = await live.next(transcript);
      const then = recorded[transcript.length];
      if (then?.by !== 'user' || !transcript.every(isAsRecorded)) return move;
      return fitsRedacted(then.text ?? '', move.text ?? '') ? move : { text: then.text };
    },
  };
}
