/** Plays one probe on the real episode runner, and keeps all that the harness did. */
import { shellAmong, shellArguments } from '../../../adapters/builtin/oracle-shell.js';
import { UsageError } from '../../util/errors.js';
import type { Harness } from '../../process/isolation/worlds.js';
import { type RequestedCall, STOP, type Suite, type User } from '../../records/suite.js';
import { builtInModel } from '../../model/built-in.js';
import type { Model } from '../../model/model.js';
import type { Served } from '../../episode/server.js';
import { type ModelMessage, type ModelRequest, type Part, partsOf } from '../../model/request.js';
import type { Exit } from '../../process/tree.js';
import type { Episode } from '../../records/episode.js';
import type { ExpectedAction, Task } from '../../records/task.js';
import { SHELL_TOOL } from '../../records/workspace.js';
import { isObject, tryParse } from '../../util/json.js';
import { RunControl } from '../../util/run-control.js';
import { namesTool } from '../../episode/answers.js';
import { runEpisode } from '../../episode/episode.js';
import type { Probe } from './probes.js';

const MAX_STEPS = 80;
/** A framework may take seconds to exit on a busy machine, which is not the same as never exiting. */
const EXIT_GRACE_MS = 10_000;
/** Enough to diagnose with, when a harness repeats a refused request without end. */
const MAX_KEPT_REQUESTS = 500;

const SHELL_CALLS = ['echo first', 'echo second'].map((command) => ({
  name: SHELL_TOOL.function.name,
  arguments: { command },
}));

export interface Stage {
  harness: Harness;
  suite: Suite;
  task: Task;
  calls: [RequestedCall, RequestedCall];
  limits: { timeout: number; maxRss: number };
}

export interface Observation {
  episode: Episode;
  requests: Served[];
  /** How the process ended; `null` when the runner had to end it. */
  exit: Exit | null;
  /** The probe's answer, once a request that offers tools has been given it. */
  answer: Part[] | null;
  /** The messages of each model request, and of those after `answer`. */
  histories: ModelMessage[][];
  afterwards: ModelMessage[][];
}

/** A task that is not held out, and its first two expected calls. */
export async function chooseTask(suite: Suite): Promise<Pick<Stage, 'task' | 'calls'>> {
  const callable = (task: Task): Pick<ExpectedAction, 'name' | 'arguments'>[] =>
    task.outcomeOnly ? SHELL_CALLS : task.expected.filter(({ by }) => by === 'agent');
  const { tasks } = await suite.select('dev3');
  const [task] = tasks
    .filter(({ heldout }) => !heldout)
    .sort((a, b) => callable(b).length - callable(a).length);
  const [first, second = first] = task ? callable(task) : [];
  if (!task || !first || !second) {
    throw new UsageError(`dev3 of ${suite.name} expects no call to probe with. Use the suite airline.`);
  }
  const toCall = ({ name, arguments: args }: typeof first, id: string): RequestedCall => ({
    id,
    name,
    arguments: JSON.stringify(args),
  });
  return { task, calls: [toCall(first, 'call_first'), toCall(second, 'call_second')] };
}

/** Its second message has what breaks JSON that is put together by hand. */
function briefUser(task: Task): User {
  const lines = [task.scenario, 'Thanks. Is my name, "Zoë O\'Neil" ✈, spelled right?\nIt has no \\ in it.'];
  return { next: () => Promise.resolve({ text: lines.shift() ?? STOP }) };
}

/** The call as a model would write it, which knows the tool only by the name that the harness offers. */
function asOffered(
  call: RequestedCall,
  offered: NonNullable<ModelRequest['tools']>,
  suite: Suite,
): RequestedCall {
  const [shell, args] = [suite.runsCommands && shellAmong(offered), tryParse(call.arguments)];
  if (shell && isObject(args))
    return {
      ...call,
      name: shell.name,
      arguments: JSON.stringify(shellArguments(shell, String(args.command))),
    };
  const about = suite.tools.find((tool) => tool.function.name === call.name)?.function.description;
  const tool =
    offered.find(({ name }) => name === call.name) ??
    offered.find(({ name }) => namesTool(name, call.name)) ??
    offered.find(({ description }) => about && description === about);
  return { ...call, name: tool?.name ?? call.name };
}

function probingModel(probe: Probe, { calls, suite }: Stage, seen: Omit<Observation, 'episode'>): Model {
  let given = 0;
  return builtInModel('probe', () => ({
    choose: () => 0,
    complete({ messages, tools }) {
      if (seen.histories.length < MAX_KEPT_REQUESTS) {
        seen.histories.push(messages);
        if (seen.answer) seen.afterwards.push(messages);
      }
      if (tools?.length && given < (probe.times ?? 1)) {
        given++;
        const written = (call: RequestedCall): RequestedCall =>
          asOffered({ ...call, id: `${call.id}_${given}` }, tools, suite);
        return (seen.answer = probe.answer(written(calls[0]), written(calls[1])));
      }
      return partsOf('I have checked, and it says "all\'s well" ✓.\nAnything else?');
    },
  }));
}

export async function observe(
  probe: Probe,
  stage: Stage,
  knownToLinger: boolean = false,
): Promise<Observation> {
  const { harness, suite, task, limits } = stage;
  const seen: Omit<Observation, 'episode'> = {
    requests: [],
    exit: null,
    answer: null,
    histories: [],
    afterwards: [],
  };
  const episode = await runEpisode({
    slot: { cell: 0, task: task.id, trial: 0 },
    task,
    suite,
    harness,
    models: { agent: probingModel(probe, stage, seen) },
    scriptedUser: briefUser,
    limits: { ...limits, maxSteps: MAX_STEPS },
    seed: 0,
    exitGraceMs: knownToLinger ? 0 : EXIT_GRACE_MS,
    control: new RunControl(),
    onRequest({ body: _, ...served }) {
      if (seen.requests.length < MAX_KEPT_REQUESTS) seen.requests.push(served);
    },
    onExit: (how) => void (seen.exit = how),
  });
  return { ...seen, episode };
}
