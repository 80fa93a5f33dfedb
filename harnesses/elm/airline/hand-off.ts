import type { Job } from '../loop/pack.js';
import { concerning, type Case } from './clues.js';
import { CUES } from './cues.js';
import { partlyFlown } from './rules.js';

export const HAND_OFF = 'transfer_to_human_agents';

/** Suggested by a request for a person, or to cancel a trip that has begun. It is never a way round a missing read. */
export function handOff(c: Case): Job {
  const { records, dialogue } = c;
  const begun = concerning(c, CUES.cancel).find((trip) => partlyFlown(records, trip));
  const why = begun ? `, since part of reservation ${begun.reservation_id} has been flown` : '';
  const request = dialogue.heard[0]?.replace(/\s+/g, ' ').slice(0, 300);
  const summary = `Customer ${records.user.user_id} needs a human agent${why}. They began: ${request}`;
  return {
    text: 'Transfer to a human agent, for a request that this agent has no way to handle',
    tool: HAND_OFF,
    handsOff: true,
    cuedBy: (words) => CUES.human.test(words) || (begun !== undefined && CUES.cancel.test(words)),
    assemble: () =>
      Promise.resolve({
        call: { name: HAND_OFF, arguments: { summary } },
        summary: `transfer you to a human agent${why}.`,
      }),
  };
}
