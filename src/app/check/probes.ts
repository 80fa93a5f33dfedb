/** The situations that a harness is put in. Each is one answer of the model, followed by plain text. */
import { type Part, partsOf } from '../../model/request.js';
import type { RequestedCall } from '../../records/suite.js';

export const REASONING = 'The record should be looked up before anything is promised.';

export interface Probe {
  name: string;
  about: string;
  /** The model's answer to the first request that offers tools, given two calls that work. */
  answer(first: RequestedCall, second: RequestedCall): Part[];
  /** What to do about a harness that goes wrong here and not in the first probe. */
  fix: string;
  /** The model is at fault, so a harness that cannot cope is warned and not failed. */
  modelErrs?: true;
}

export const BASIC: Probe = {
  name: 'conversation',
  about: 'fetches the episode, makes a call, talks with the user and exits',
  answer: (call) => partsOf(null, [call]),
  fix: 'Loop: ask the model, POST its message to /act, append the messages that come back, and stop at done.',
};

export const FURTHER: Probe[] = [
  {
    name: 'parallel_calls',
    about: 'two calls in one answer',
    answer: (first, second) => partsOf(null, [first, second]),
    fix: 'Send all of tool_calls to /act, and append every message that comes back.',
  },
  {
    name: 'text_with_calls',
    about: 'text beside a call',
    answer: (call) => partsOf('One moment, please.', [call]),
    fix: 'Look at tool_calls before content, or send the whole message to /act.',
  },
  {
    name: 'tool_error',
    about: 'a call that fails',
    answer: (call) => partsOf(null, [{ ...call, arguments: '{"no_such_argument": 1}' }]),
    fix: 'A failed call gives text that starts with "Error", not JSON. Pass it to the model like any result.',
  },
  {
    name: 'reasoning',
    about: 'an answer with reasoning_content',
    answer: (call) => [
      { type: 'reasoning', api: 'chat', field: 'reasoning_content', state: REASONING, text: REASONING },
      { type: 'call', call },
    ],
    fix: "Keep the model's whole message in the history.",
  },
  {
    name: 'empty_answer',
    about: 'an answer with no text and no call',
    answer: () => partsOf(''),
    fix: '/act refuses an empty message. Ask the model again, or send a text of your own.',
    modelErrs: true,
  },
  {
    name: 'broken_arguments',
    about: 'a call whose arguments are not JSON',
    answer: (call) => partsOf(null, [{ ...call, arguments: '{"cut": "sho' }]),
    fix: 'Send the arguments to /act unparsed: the error comes back as the result. Keep "{}" in the history.',
    modelErrs: true,
  },
];
