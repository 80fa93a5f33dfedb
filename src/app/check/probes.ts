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
  /** How many requests in a row get the answer; by default, one. */
  times?: number;
  /** A harness that cannot cope is warned and not failed: the model is at fault, or a limit may be meant. */
  onlyWarns?: true;
}

export const BASIC: Probe = {
  name: 'conversation',
  about: 'fetches the episode, makes a call, talks with the user and exits',
  answer: (call) => partsOf(null, [call]),
  fix: 'Loop: ask the model, send its message to /act (or its calls to /call and its text to /say), append what comes back, and stop at done.',
};

export const FURTHER: Probe[] = [
  {
    name: 'parallel_calls',
    about: 'two calls in one answer',
    answer: (first, second) => partsOf(null, [first, second]),
    fix: 'Send every call to /act or /call, and give the model every result.',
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
    about: 'an answer with reasoning',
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
    fix: '/act and /say refuse an empty message. Ask the model again, or send a text of your own.',
    onlyWarns: true,
  },
  {
    name: 'broken_arguments',
    about: 'a call whose arguments are not JSON',
    answer: (call) => partsOf(null, [{ ...call, arguments: '{"cut": "sho' }]),
    fix: 'Send the arguments to /act or /call unparsed: the error comes back as the result. Keep "{}" in the history.',
    onlyWarns: true,
  },
  {
    name: 'many_calls',
    about: 'twelve calls, one after another',
    answer: (call) => partsOf(null, [call]),
    times: 12,
    fix: "Raise the framework's own limit on turns or steps, which long tasks exceed. twoloop keeps the step limit.",
    onlyWarns: true,
  },
];
