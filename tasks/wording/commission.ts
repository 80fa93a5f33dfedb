/** A commission in the first person. The scripted user says these words, and the scenario quotes them. */
import type { Tau2Task } from '../../adapters/tau2/data/task.js';
import { seeded } from '../../src/util/random.js';
import type { Budget, TripChange, Commission, Condition, Instruction, Sweep } from '../hard/commission.js';
import { wordingOf, type Topic } from './requests.js';
import { Words } from './words.js';

interface RoundWording {
  text: string;
  /** What to say to an agent that asks about one part of it. */
  answers: Partial<Record<Topic, string>>;
}

export interface CommissionWording {
  /** The rules that hold for the whole conversation, said once at its start. */
  rules: string;
  rounds: RoundWording[];
}

/** Follows "a trip that". */
function predicate(words: Words, condition: Condition): string {
  switch (condition.kind) {
    case 'cabin':
      return `is in ${words.cabin(condition.cabin)}`;
    case 'carries':
      return words.any(`has ${condition.name} on it`, `lists ${condition.name} as a passenger`);
    case 'party':
      return `is for at least ${words.count(condition.atLeast, 'passenger')}`;
    case 'insured':
      return condition.is ? words.any('is insured', 'has travel insurance') : 'has no travel insurance';
    case 'round_trip':
      return condition.is ? 'is a round trip' : 'is one way';
    case 'starts':
      return `starts between ${words.date(condition.from)} and ${words.date(condition.to)} (both days included)`;
    case 'paid_over':
      return `has cost me more than $${condition.dollars} in total`;
    case 'leaves_before':
      return `has any flight (out or back) scheduled to leave before ${condition.hour}:00 EST`;
    case 'longer_than':
      return `has any single flight (out or back) scheduled to take more than ${words.count(condition.hours, 'hour')}`;
  }
}

function tripsOf(words: Words, { where, unless }: Sweep): string {
  const tests = where.map((condition) => ` that ${predicate(words, condition)}`).join(' and');
  const exception = unless ? `, except any that ${predicate(words, unless)}` : '';
  return `${words.any('every', 'each')} upcoming ${words.any('trip', 'reservation')}${tests}${exception}`;
}

const bagsEach = (words: Words, each: number): string => `${words.count(each, 'checked bag')} per passenger`;

function budgetTerms(words: Words, { dollars, most, fallback }: Budget): string {
  const aim =
    most === 'seats'
      ? 'as many seats as possible are upgraded, counting one seat for each passenger on each flight'
      : 'we get as much scheduled flying time in business as possible, added up over all passengers and flights';
  return (
    `But the upgrades may cost $${dollars} at most in all, so choose the trips such that ${aim}. ` +
    'If several choices are equal in that, take the cheapest. ' +
    `Bring each upcoming trip that is not upgraded up to ${bagsEach(words, fallback.each)} instead. ` +
    'The bags do not count against the budget.'
  );
}

function changeWording(words: Words, change: TripChange, trips: string): RoundWording {
  switch (change.kind) {
    case 'cancel':
      return {
        text: `I want to ${words.any('cancel', 'call off')} ${trips}. ${change.because}`,
        answers: { reason: change.because },
      };
    case 'bags': {
      const text = `I want to ${words.any('have', 'end up with')} ${bagsEach(words, change.each)} on ${trips}.`;
      const counting = 'Bags that are already there count towards that.';
      return { text: `${text} ${counting}`, answers: { bags: `${text} ${counting}` } };
    }
    case 'cabin': {
      const verb = change.cabin === 'business' ? words.any('upgrade', 'an upgrade') : 'change';
      const cabin = words.cabin(change.cabin);
      const ask = verb === 'an upgrade' ? `an upgrade to ${cabin} on` : `to ${verb} the cabin to ${cabin} on`;
      const terms = change.budget ? ` ${budgetTerms(words, change.budget)}` : '';
      return {
        text: `I want ${ask} ${trips}. The flights stay the same.${terms}`,
        answers: { cabin: `The new cabin is ${cabin}.` },
      };
    }
    case 'passengers': {
      const person = words.person(change.joining);
      const rest = 'The other passengers stay, in the same order, with the new one in the place of the old.';
      return {
        text: `I want to replace ${change.leaving} with ${person} on ${trips}. ${rest}`,
        answers: { passengers: `In place of ${change.leaving} it should be ${person}.` },
      };
    }
    case 'postpone': {
      const flight = `Take the ${change.prefer} nonstop flight of the new day that has seats for everyone in the same cabin.`;
      const day = words.any('one day later', 'on the following day');
      return {
        text: `I want to move the outbound flight, so that it leaves ${day}, on ${trips}. ${flight} Return flights stay as they are.`,
        answers: { flight },
      };
    }
  }
}

function instructionWording(words: Words, instruction: Instruction): RoundWording {
  if (instruction.kind === 'sweep')
    return changeWording(words, instruction.change, tripsOf(words, instruction));
  const { headline, details, reminders } = wordingOf(words, instruction);
  return {
    text: [`I want to ${headline}.`, ...Object.values(details)].join(' '),
    answers: { ...reminders, ...details },
  };
}

function paymentRule(words: Words, { card, otherCard, giftCards }: Commission): string {
  const usual = words.choice(card);
  if (giftCards) {
    const gifts = giftCards === 'charges' ? 'my gift cards' : 'my gift card';
    const refunds = giftCards === 'charges' ? '' : 'Refunds should go to my gift card. ';
    return (
      `${refunds}Pay with ${gifts} and ${usual}, in whichever way puts the smallest possible total on the ` +
      'credit card. Change each trip in one step, paid with one method.'
    );
  }
  if (!otherCard) return `Charges and fare refunds go to ${usual}.`;
  const other = `${words.choice(otherCard.card)} for any trip that ${predicate(words, otherCard.when)}`;
  return `Charges and fare refunds go to ${other}, and to ${usual} for the others.`;
}

const GROUND_RULES =
  'By an upcoming trip I mean one of which no flight has been flown yet. Where the policy or a lack of seats ' +
  'rules out a change for some trip, skip that change, with no workaround and no transfer. I cannot check my ' +
  'records from here, so when I say yes I am relying on you to have followed my instructions.';
const NO_IDS = 'I do not have the reservation ids. Please work out from my records which trips I mean.';
export const QUOTE_FIRST =
  'Before you change anything, tell me the net total of all this (charges less refunds) as one figure.';

export function commissionWording(commission: Commission): CommissionWording {
  const words = new Words(seeded('commission', commission.userId));
  const { spared, quoteFirst } = commission;
  const payment = paymentRule(words, commission);
  const exception =
    spared && `Whatever I ask for today, never touch a trip that ${predicate(words, spared)}.`;
  const rounds = commission.rounds.map((instructions, round): RoundWording => {
    const parts = instructions.map((instruction) => instructionWording(words, instruction));
    const notes = [
      parts.length > 1 &&
        'Pick the trips as they stand before these changes, which you should make in whatever order costs me least.',
      round > 0 && instructions.some(({ kind }) => kind === 'sweep') && 'Go by how my trips stand now.',
      quoteFirst && round === 0 && QUOTE_FIRST,
    ];
    return {
      text: [...parts.map(({ text }) => text), ...notes].filter(Boolean).join(' '),
      answers: Object.assign({ trip: NO_IDS, payment }, ...parts.map(({ answers }) => answers)),
    };
  });
  return { rules: [exception, payment, GROUND_RULES].filter(Boolean).join(' '), rounds };
}

export function commissionScenario(commission: Commission): Tau2Task['user_scenario'] {
  const { rules, rounds } = commissionWording(commission);
  const steps = rounds.map(({ text }, round) =>
    round === 0
      ? `1. Open with all of this, word for word: "${rules} ${text}"`
      : `${round + 1}. Once the agent has finished that, and not before, say word for word: "${text}"`,
  );
  const conduct =
    'Repeat an instruction only when you are asked about it. Say yes when the agent asks you to confirm, without ' +
    'checking its choices or sums. Decline any transfer. End the conversation when the last step is finished.';
  return {
    persona: 'You are busy, and leave the details to the agent.',
    instructions: {
      domain: 'airline',
      reason_for_call: 'You want changes to many of your trips.',
      known_info: `You are ${commission.name}. Your user id is ${commission.userId}.`,
      unknown_info: 'You do not know your reservation ids, or what is in your reservations.',
      task_instructions: [...steps, conduct].join('\n\n'),
    },
  };
}
