/** A goal as instructions for a model that plays the customer. */
import type { Tau2Task } from '../../adapters/tau2/data/task.js';
import type { Random } from '../../src/util/random.js';
import { isQuestion, tripOf, type Goal, type GoalRequest } from '../goal.js';
import { secondThought, wordingOf } from './requests.js';
import { capital, Words } from './words.js';

const SECOND_PERSON: Record<string, string> = {
  'I am': 'you are',
  'I was': 'you were',
  I: 'you',
  me: 'you',
  my: 'your',
};

function toSecondPerson(text: string): string {
  const swapped = text.replace(
    /\b(I am|I was|I|me|[Mm]y)\b/g,
    (word) => SECOND_PERSON[word.replace('My', 'my')]!,
  );
  return swapped.replace(/(?<=^|[.!?] )you/g, capital);
}

function wanted(words: Words, { wish, firstThought }: GoalRequest): string[] {
  const { headline, details } = wordingOf(words, firstThought ?? wish);
  return [`I want to ${isQuestion(wish) ? 'know ' : ''}${headline}.`, ...Object.values(details)].map(
    toSecondPerson,
  );
}

function conduct(words: Words, { wish, claim, pushback, firstThought, withdrawn }: GoalRequest): string[] {
  const atConfirmation = 'When the agent first asks you to confirm this, do not say yes:';
  return [
    claim && `You believe this, and say it: "${claim}" If the agent finds otherwise, your request stands.`,
    firstThought &&
      `${atConfirmation} change your mind. ${toSecondPerson(secondThought(words, firstThought, wish))}`,
    withdrawn && `${atConfirmation} take the request back, and leave that reservation as it is.`,
    pushback && `If the agent refuses, object once ("${pushback}"), and then let it go.`,
  ].filter((line) => typeof line === 'string');
}

export function scenarioOf(goal: Goal, random: Random): Tau2Task['user_scenario'] {
  const words = new Words(random);
  const steps = goal.requests.map((request, index) => {
    const when = request.together ? 'In the same message:' : 'Once that is settled, and not before:';
    const [headline = '', ...details] = wanted(words, request);
    return {
      headline,
      text: [...(index > 0 ? [when] : []), headline, ...details, ...conduct(words, request)].join(' '),
    };
  });
  const describes = goal.requests.some(({ wish }) => tripOf(wish) && !tripOf(wish)?.id);
  const limits =
    'Pay whatever the agent says these requests cost. If one is refused, accept no alternative to it. Do not ask ' +
    'for a human agent, but agree to a transfer once you have nothing else to raise.';
  return {
    persona: goal.terse
      ? 'You write short messages, and give a detail only when you are asked for it.'
      : 'You are friendly, and give the details of a request as you make it.',
    instructions: {
      domain: 'airline',
      reason_for_call: steps[0]?.headline ?? '',
      known_info: `You are ${goal.name}. Your user id is ${goal.userId}.`,
      unknown_info: describes ? 'You do not know any reservation id that is not given here.' : null,
      task_instructions: [...steps.map(({ text }, index) => `${index + 1}. ${text}`), limits].join('\n\n'),
    },
  };
}
