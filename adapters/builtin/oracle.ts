/** `oracle` and `oracle:ACCURACY`: a model that knows the expected actions, and errs on a seeded share. */
import { isObject, type JsonObject } from '../../src/util/json.js';
import { unstated } from '../../src/records/match.js';
import type { BuiltInModel } from '../../src/model/built-in.js';
import type { Part } from '../../src/model/request.js';
import type { Random } from '../../src/util/random.js';
import type { ExpectedAction } from '../../src/records/task.js';
import { agentCallsOf } from '../../src/records/transcript.js';
import { oracleChoice, unmadeActions } from './oracle-choice.js';
import { type Reach, reachOf } from './oracle-reach.js';
import { shellOracle } from './oracle-shell.js';
import { HARMLESS_TEXT, spoken } from './tool-loop.js';

/** The same value with one thing wrong in it. */
function spoil(value: unknown, random: Random): unknown {
  if (typeof value === 'number') return value + 1;
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'string') return value.slice(0, -1) + (value.endsWith('0') ? '1' : '0');
  if (Array.isArray(value) && value.length > 0) {
    const index = random.int(0, value.length - 1);
    return value.with(index, spoil(value[index], random));
  }
  if (!isObject(value) || Object.keys(value).length === 0) return 0;
  const key = random.pick(Object.keys(value));
  return { ...value, [key]: spoil(value[key], random) };
}

/** The arguments with a mistake that counts, or `null` where none of them counts. */
function mistaken({ arguments: args, compareArgs }: ExpectedAction, random: Random): JsonObject | null {
  const keys = compareArgs ?? Object.keys(args);
  if (keys.length === 0) return null;
  const key = random.pick(keys);
  return { ...args, [key]: spoil(args[key], random) };
}

export function oracle(accuracy: number): BuiltInModel {
  return (view) => {
    if (view.workspace) return shellOracle(accuracy)(view);
    const { task, suite, transcript, random } = view;
    const errs = (): boolean => random.next() >= accuracy;
    // It does not notice its mistakes, so what it got wrong once it takes for done.
    const botched = new Set<ExpectedAction | string>();
    // A script or a search may lead nowhere, so each is tried once.
    const tried = new Set<ExpectedAction | string>();
    const seen = { plain: false, indirect: false };
    let hasAnnounced = false;
    let hasSummedUp = false;
    let lastSaid = HARMLESS_TEXT;

    function nextCall(actions: readonly ExpectedAction[], reach: Reach): Part[] | null {
      for (const action of actions.filter((candidate) => !botched.has(candidate))) {
        const { name } = action;
        if (!reach.declares(name)) {
          const search = tried.has(name) ? null : reach.load(name);
          if (search) tried.add(name);
          if (search) return search;
          if (tried.has(action) || !reach.call(name, action.arguments)) continue;
        }
        if (!errs()) {
          tried.add(action);
          return reach.call(name, action.arguments);
        }
        // A mistake is a wrong argument or a forgotten call, equally often.
        botched.add(action);
        const wrong = random.next() < 0.5 ? mistaken(action, random) : null;
        if (wrong) return reach.call(name, wrong);
      }
      return null;
    }

    function announcement(information: readonly string[]): string {
      hasAnnounced = true;
      for (const item of information.filter(errs)) botched.add(item);
      const known = information.filter((item) => !botched.has(item));
      return `Before I change anything: it comes to ${known.join('; ')}. Shall I go ahead?`;
    }

    function closing(information: readonly string[]): string {
      const unsaid = information.filter((item) => !botched.has(item));
      if (unsaid.length > 0 && errs()) botched.add(unsaid.splice(random.int(0, unsaid.length - 1), 1)[0]!);
      if (hasSummedUp && unsaid.length === 0) return 'There is nothing more that I can do. Goodbye.';
      hasSummedUp = true;
      const facts = unsaid.length > 0 ? ` For your information: ${unsaid.join('; ')}.` : '';
      return `I have done what the policy allows.${facts} Is there anything else?`;
    }

    return {
      complete(request) {
        const reach = reachOf(request, view);
        seen.plain ||= reach.isPlain;
        seen.indirect ||= reach.isIndirect;
        // A title, a summary, or its own last message to be reworded. Saying that again suits them all.
        if (!reach.canAct) return spoken(lastSaid, request, view);
        const information = unstated(task, transcript);
        const announces = task.communicateFirst && !hasAnnounced;
        const call = announces ? null : nextCall(unmadeActions(task, transcript), reach);
        if (call) return call;
        lastSaid = announces ? announcement(information) : closing(information);
        return reach.say(lastSaid) ?? spoken(lastSaid, request, view);
      },

      lacksTools() {
        const ledNowhere = tried.size > 0 && agentCallsOf(transcript).length === 0;
        return !seen.plain && (!seen.indirect || ledNowhere);
      },

      choose(options) {
        const { writeTools, handOffTools } = suite;
        const best = oracleChoice(options, { task, transcript, writeTools, handOffTools }, random);
        if (options.length === 1 || !errs()) return best;
        return (best + random.int(1, options.length - 1)) % options.length;
      },
    };
  };
}
