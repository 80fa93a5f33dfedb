/** The driver for a conversation: a user, the suite's tools, and an end state to grade. */
import { type Episode, isLost } from '../records/episode.js';
import type { Environment } from '../records/suite.js';
import { actionRoutes } from './action-routes.js';
import { Conversation, openingOf } from './conversation.js';
import { ConversationMoves } from './conversation-moves.js';
import type { Driver, DriverContext } from './driver.js';
import { endFromError, type EpisodeEnd } from './ending.js';
import type { EpisodeJob } from './episode.js';
import { modelGrader, modelUser } from './model-parties.js';
import { recordedUser } from './recorded-user.js';

/** A deadline that passed mostly in waiting for one tool is not the harness's fault. */
function stalledTool(environment: Environment, timeoutS: number): EpisodeEnd | null {
  const stalledS = Math.max(0, ...(environment.waitsMs?.() ?? [])) / 1000;
  const detail = `A tool of the suite took ${stalledS.toFixed(1)} of the episode's ${timeoutS} s`;
  return stalledS > timeoutS / 2 ? { ending: 'not_run', detail } : null;
}

export async function openConversation(job: EpisodeJob, context: DriverContext): Promise<Driver> {
  const { slot, task, suite, models, limits } = job;
  const { transcript, traffic, state } = context;
  const repeated = models.agent.recorded?.(slot);
  const live = models.user ? null : job.scriptedUser(task);
  const scripted = live && repeated ? recordedUser(live, repeated.transcript) : live;
  const startMs = performance.now();
  const environment = await suite.open(task);
  const openingMs = performance.now() - startMs;
  transcript.push(...openingOf(environment));
  const user = scripted ?? modelUser(traffic, suite.userGuidelines, task.scenario, environment.userTools);
  const conversation = new Conversation(transcript, environment, user, limits.maxSteps);
  const moves = new ConversationMoves(
    state,
    conversation,
    suite,
    repeated ? (repeated.callOrders ?? []) : undefined,
  );

  async function grade({ ending }: EpisodeEnd): Promise<Partial<Episode>> {
    if (ending === 'user_stop') {
      const result = await environment.grade(transcript, models.grader ? modelGrader(traffic) : null);
      return { grade: result, reward: result.reward };
    }
    // The reward is settled already. The grade only shows how far the episode got.
    const partial = ending === 'not_run' ? null : await environment.grade(transcript, null).catch(() => null);
    return { grade: partial, reward: isLost(ending) ? null : 0 };
  }

  return {
    routes: actionRoutes(moves, suite.tools),
    get heldMs() {
      return moves.queue.heldMs;
    },
    beforeRequest: (request) => moves.beforeRequest(request),
    afterReply: (reply, request) => moves.answers.note(reply.parts, request),
    endOnExit: () => moves.turns.pendingEnd,
    endOnTimeout: () => stalledTool(environment, limits.timeout) ?? moves.turns.pendingEnd,
    async finish(end) {
      const graded = await grade(end).catch(endFromError);
      const gradedMs = performance.now();
      await environment.close().catch(() => {});
      const closingMs = performance.now() - gradedMs;
      const { callOrders } = moves.queue;
      return {
        ...graded,
        ...(callOrders.length > 0 && { callOrders }),
        toolsMs: environment.waitsMs?.().reduce((total, ms) => total + ms, openingMs + closingMs),
      };
    },
  };
}
