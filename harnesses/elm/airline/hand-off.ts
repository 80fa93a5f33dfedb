import type { CustomerRequest } from '../loop/pack.js';
import { concerning, type AirlineContext } from './references.js';
import { CUES } from './cues.js';
import type { Intent } from './plan.js';
import { partlyFlown } from './rules.js';

export const HAND_OFF = 'transfer_to_human_agents';

/** Suggested by a request for a person, or to cancel a trip that has begun. It is never a way round a missing read. */
export function handOff(
  c: AirlineContext,
): CustomerRequest<Intent> & Required<Pick<CustomerRequest, 'cuedBy'>> {
  const { records, dialogue } = c;
  const begun = concerning(c, CUES.cancel).find((trip) => partlyFlown(records, trip));
  const why = begun ? `, since part of reservation ${begun.reservation_id} has been flown` : '';
  const request = dialogue.heard[0]?.replace(/\s+/g, ' ').slice(0, 300);
  const summary = `Customer ${records.user.user_id} needs a human agent${why}. They began: ${request}`;
  const cuedBy = (words: string): boolean =>
    CUES.human.test(words) || (begun !== undefined && CUES.cancel.test(words));
  const priced = {
    call: { name: HAND_OFF, arguments: { summary } },
    action: `transfer you to a human agent${why}`,
    due: 0,
    payment: { terms: '', moves: [] },
  };
  return {
    kind: 'hand-off',
    text: 'A transfer to a human agent, asked for or needed to cancel a partly flown trip (a refusal alone is no reason)',
    leadsTo: { call: { name: HAND_OFF } },
    handsOff: true,
    lastResort: !cuedBy(dialogue.text),
    cuedBy,
    assemble: () => Promise.resolve({ stage: 'hand-off', price: () => priced }),
  };
}
