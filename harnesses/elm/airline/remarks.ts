/** What customers put forward besides a request, and the response to each. */
import type { Remark } from '../loop/pack.js';
import { counted } from '../text/words.js';
import { described, type AirlineContext } from './references.js';
import { disruptionsText, statusReads } from './compensate.js';
import { CUES } from './cues.js';
import { cabinName, routeText } from './describe.js';

/** The facts that the policy turns on: of the trip that the customer last spoke of, and their level if they raise it. */
function onRecord(c: AirlineContext): string {
  const member = `you as a ${c.records.user.membership} member`;
  const [trip] = described(c);
  if (!trip) return member;
  const level = CUES.membership.test(c.dialogue.news) ? `${member}, and ` : '';
  return (
    `${level}your trip from ${routeText(c.records, trip)} in ${cabinName(trip.cabin)}, for ` +
    `${counted(trip.passengers.length, 'passenger')}, ${trip.insurance === 'yes' ? 'with' : 'without'} travel insurance`
  );
}

export function remarks(c: AirlineContext): Remark[] {
  const remark = (kind: Remark['kind'], text: string, response: string, rebuttal?: string): Remark => ({
    kind,
    text,
    needs: [],
    compose: () => response,
    rebuttal,
  });
  return [
    {
      kind: 'grievance',
      text: 'A complaint that a flight was delayed or cancelled, a dispute over that, or a question as to why',
      needs: statusReads(c.records),
      compose: () => `I am sorry for the trouble that this has caused you. ${disruptionsText(c)}`,
    },
    remark(
      'grievance',
      'Anger at the service, or a threat to complain or leave',
      'I am sorry that we have let you down, and I do take it seriously.',
      'The same rules hold for every customer, and I have no way to set them aside.',
    ),
    remark(
      'argument',
      'That someone told or promised them otherwise, or that they read it somewhere',
      'I am sorry if you were given different information.',
      'I have no record of such an assurance, and I have to go by the written policy.',
    ),
    remark(
      'argument',
      'Their membership or loyalty',
      `Thank you for flying with us. Our records show you as a ${c.records.user.membership} member.`,
      'That makes no difference to the answer here.',
    ),
    remark(
      'argument',
      'Illness, bereavement or another hardship',
      'I am very sorry to hear what you are going through.',
      'I wish that I could make an exception, but the policy leaves me no room for one.',
    ),
    remark(
      'argument',
      "That the records are wrong about something other than a flight's status",
      `I understand that you remember it differently. I have to go by our records, which show ${onRecord(c)}.`,
    ),
    remark(
      'argument',
      'That they would settle for less, such as a part refund, a voucher or no refund',
      'I appreciate that you are willing to compromise.',
      'The rule is the same for a smaller sum, a voucher or no money at all.',
    ),
    remark(
      'argument',
      'A plea or a demand to think again, with no new reason',
      'I understand that this matters to you.',
    ),
    remark(
      'assent',
      'That they accept the answer, drop the request or are finished',
      'Understood, I will leave it at that.',
    ),
  ];
}
