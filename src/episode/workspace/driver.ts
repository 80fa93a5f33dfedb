/** The driver for a workspace: a folder, a shell, and a test script to grade it. */
import { callsIn } from '../../model/request.js';
import { gradeOf } from '../../process/workspace/reward.js';
import { Workspace } from '../../process/workspace/workspace.js';
import { type Ending, type Episode, isLost, isPass } from '../../records/episode.js';
import type { Call, ToolResult } from '../../records/transcript.js';
import { COMMAND_TIMEOUT_S, SHELL_TOOL, type WorkspaceTask } from '../../records/workspace.js';
import { isObject } from '../../util/json.js';
import { clip } from '../../util/text.js';
import { actionRoutes, type Moves } from '../action-routes.js';
import type { SentMove } from '../agent-turns.js';
import type { Driver, DriverContext, PreparedDriver } from '../driver.js';
import { endFromError, type EpisodeEnd } from '../ending.js';
import type { EpisodeJob } from '../episode.js';
import { WorkspaceTurns } from './turns.js';

const STOPPED: EpisodeEnd = { ending: 'agent_stop', detail: null };
const { name: SHELL } = SHELL_TOOL.function;

const isGraded = (ending: Ending): boolean => !isLost(ending) || ending === 'timeout';
const failure = (fact: string): ToolResult => ({ content: `Error: ${fact}`, error: true });

export async function prepareWorkspace(job: EpisodeJob, task: WorkspaceTask): Promise<PreparedDriver> {
  const workspace = await Workspace.open(task, job.limits.maxRss);
  return {
    view: { workspace },
    start: (context) => workspaceDriver(job, context, workspace),
    close: () => workspace.close(),
  };
}

function workspaceDriver(job: EpisodeJob, context: DriverContext, workspace: Workspace): Driver {
  const { suite, limits, harness, models, control } = job;
  const { transcript, state, world } = context;
  const turns = new WorkspaceTurns(transcript);
  transcript.push({ by: 'user', text: workspace.instruction, calls: [] });
  let hasAsked = false;
  let solution: Promise<void> | undefined;
  let graded: Promise<Partial<Episode>> | undefined;
  let gradingMs = 0;

  /** A command that fails is no failure of the tool: its status is in the text. */
  async function run({ name, arguments: args }: Call): Promise<ToolResult> {
    if (name !== SHELL) return failure(`there is no tool "${clip(name, 60)}". The only one is ${SHELL}.`);
    if (!isObject(args) || typeof args.command !== 'string') {
      const sent = typeof args === 'string' ? args : JSON.stringify(args);
      return failure(`the arguments must be {"command": TEXT}, and were: ${clip(sent, 200)}`);
    }
    const timeoutS = solution ? limits.timeout : COMMAND_TIMEOUT_S;
    const { output, status } = await workspace.shell.run(args.command, timeoutS * 1000);
    const notes = { 0: '', timeout: `[ended after ${timeoutS} s]`, interrupted: '[the shell has ended]' };
    const note = notes[status as keyof typeof notes] ?? `[exit status ${status}]`;
    const content = note ? `${output.trimEnd()}\n${note}`.trimStart() : output || '[no output]';
    return { content, error: false };
  }

  async function stop(end: EpisodeEnd): Promise<void> {
    await state.beforeEnd();
    state.end(end);
  }

  async function enforceSteps(): Promise<void> {
    const steps = transcript.length - 1;
    if (steps >= limits.maxSteps) await stop({ ending: 'max_steps', detail: `${steps} steps` });
  }

  async function play({ text, calls: sent }: SentMove): Promise<{ id: string; result: ToolResult }[]> {
    state.assertOpen();
    const results = [];
    for (const call of turns.claim(text, sent))
      results.push({ id: call.id, result: (call.result = await run(call)) });
    await enforceSteps();
    return results;
  }

  async function say(text: string): Promise<{ content: string; done: true }> {
    state.assertOpen();
    turns.noteSpeech(text);
    await stop(STOPPED);
    return { content: '', done: true };
  }

  const moves: Moves = {
    start: () =>
      Promise.resolve({
        policy: suite.policy,
        tools: suite.tools,
        writeTools: [SHELL],
        handOffTools: [],
        messages: [{ role: 'user', content: workspace.instruction }],
      }),
    async act(move) {
      if (move.calls.length === 0) return { messages: [], done: (await say(move.text ?? '')).done };
      const results = await play(move);
      return {
        messages: results.map(({ id, result }) => ({
          role: 'tool',
          tool_call_id: id,
          content: result.content,
        })),
        done: state.isOver,
      };
    },
    async call(call) {
      const [made] = await play({ text: null, calls: [call] });
      return { ...made!.result, done: state.isOver };
    },
    say,
  };

  async function grade({ ending }: EpisodeEnd): Promise<Partial<Episode>> {
    const startMs = performance.now();
    const interrupt = (): void => (control.interrupted ? workspace.interrupt() : undefined);
    control.signal.addEventListener('abort', interrupt);
    try {
      workspace.shell.interrupt();
      const changes = await workspace.changes();
      if (!isGraded(ending)) return { changes };
      const result = control.interrupted ? null : await workspace.test();
      const outcome = result && gradeOf(result);
      // Doing nothing is meant to earn 0, and then need not wait.
      if (outcome && !isPass(outcome.reward) && (hasAsked || outcome.reward === null))
        await control.awaitInterrupt();
      if (!outcome || control.interrupted) return { changes, ending: 'not_run', detail: control.stopReason };
      return { changes, testLog: result.log, grade: outcome, reward: outcome.reward };
    } finally {
      control.signal.removeEventListener('abort', interrupt);
      gradingMs = performance.now() - startMs;
    }
  }
  const gradeOnce = (end: EpisodeEnd): Promise<Partial<Episode>> =>
    (graded ??= grade(end).catch(endFromError));

  return {
    routes: actionRoutes(moves, suite.tools),
    get heldMs() {
      return gradingMs;
    },
    async placeHarness() {
      const beside = workspace.shell.tree;
      if (!world) return { beside, env: workspace.variables };
      return { beside, socket: await workspace.listen(), site: workspace.siteFor(harness) };
    },
    async beforeRequest(request) {
      if (!hasAsked) await state.markAgent();
      hasAsked = true;
      if (request) turns.noteResults(request);
      if (request?.tools?.length) await enforceSteps();
      return null;
    },
    async afterReply(reply, request) {
      turns.noteReply(reply, request);
      // Only a built-in model can unlock it, and that is the oracle, in a replay too.
      const runsSolution = callsIn(reply.parts).some((call) =>
        call.arguments.includes(workspace.solutionScript),
      );
      if (models.agent.builtIn && runsSolution) await (solution ??= workspace.revealSolution());
    },
    endOnExit(status) {
      if (status === 0) return STOPPED;
      if (hasAsked || !harness.ownTools || !workspace.task.image) return null;
      const detail = `${harness.name} did not start inside the task's image, which may lack a library that it needs`;
      return { ending: 'not_run', detail };
    },
    endOnTimeout: () => null,
    beforeCleanup: gradeOnce,
    finish: async (end) => ({ ...(await gradeOnce(end)), workspaceAt: workspace.movedTo }),
  };
}
