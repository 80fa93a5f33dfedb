/** Plays one probe on the real episode runner, and keeps all that the harness did. */
import * as z from 'zod';
import { UsageError } from '../../util/errors.js';
import type { HarnessSpec } from '../../records/harness.js';
import { STOP, type Suite, type User } from '../../records/suite.js';
import { builtInModel, type Model } from '../../model/model.js';
import type { Served } from '../../episode/server.js';
import type { AssistantMessage, ToolCall } from '../../protocol.js';
import type { Episode } from '../../records/episode.js';
import type { Task } from '../../records/task.js';
import { RunControl } from '../../util/run-control.js';
import { runEpisode } from '../../episode/episode.js';
import type { Probe } from './probes.js';

const MAX_STEPS = 40;
/** Enough to diagnose with, when a harness repeats a refused request without end. */
const MAX_KEPT_REQUESTS = 500;

export interface Stage {
  harness: HarnessSpec;
  suite: Suite;
  task: Task;
  calls: [ToolCall, ToolCall];
  limits: { timeout: number; maxRss: number };
}

const sentSchema = z.looseObject({
  role: z.string(),
  tool_call_id: z.unknown().optional(),
  tool_calls: z
    .array(z.looseObject({ id: z.unknown().optional() }))
    .nullish()
    .catch(null),
});
export type SentMessage = z.infer<typeof sentSchema>;

export interface Observation {
  episode: Episode;
  requests: Served[];
  /** How the process ended; `null` when the runner had to end it. */
  exit: string | null;
  /** The probe's answer, once a request that offers tools has been given it. */
  answer: AssistantMessage | null;
  /** The messages of each chat request, and of those after `answer`. */
  histories: SentMessage[][];
  afterwards: SentMessage[][];
}

/** A task that is not held out, and its first two expected calls. */
export async function chooseTask(suite: Suite): Promise<Pick<Stage, 'task' | 'calls'>> {
  const callable = (task: Task): Task['expected'] => task.expected.filter(({ by }) => by === 'agent');
  const { tasks } = await suite.select('dev3');
  const [task] = tasks
    .filter(({ heldout }) => !heldout)
    .sort((a, b) => callable(b).length - callable(a).length);
  const [first, second = first] = task ? callable(task) : [];
  if (!task || !first || !second) {
    throw new UsageError(`dev3 of ${suite.name} expects no call to probe with. Use the suite airline.`);
  }
  const toCall = ({ name, arguments: args }: typeof first, id: string): ToolCall => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  });
  return { task, calls: [toCall(first, 'call_first'), toCall(second, 'call_second')] };
}

/** Its second message has what breaks JSON that is put together by hand. */
function briefUser(task: Task): User {
  const lines = [task.scenario, 'Thanks. Is my name, "Zoë O\'Neil" ✈, spelled right?\nIt has no \\ in it.'];
  return { next: () => Promise.resolve({ text: lines.shift() ?? STOP }) };
}

function probingModel(probe: Probe, { calls }: Stage, seen: Omit<Observation, 'episode'>): Model {
  return builtInModel('probe', () => ({
    choose: () => 0,
    complete({ messages, tools }) {
      const history = z.array(sentSchema).parse(messages);
      if (seen.histories.length < MAX_KEPT_REQUESTS) {
        seen.histories.push(history);
        if (seen.answer) seen.afterwards.push(history);
      }
      if (seen.answer || !Array.isArray(tools) || tools.length === 0) {
        return { role: 'assistant', content: 'I have checked, and it says "all\'s well" ✓.\nAnything else?' };
      }
      return (seen.answer = { role: 'assistant', ...probe.answer(...calls) });
    },
  }));
}

export async function observe(probe: Probe, stage: Stage): Promise<Observation> {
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
    control: new RunControl(),
    onRequest({ body: _, ...served }) {
      if (seen.requests.length < MAX_KEPT_REQUESTS) seen.requests.push(served);
    },
    onExit: (how) => void (seen.exit = how),
  });
  return { ...seen, episode };
}
