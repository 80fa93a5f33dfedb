/** One episode in tau2's environment. Its state is its list of calls, which is kept on this side. */
import * as z from 'zod';
import { isObject, type JsonObject } from '../../../src/util/json.js';
import { type Environment, MAX_TOOL_RESULT_BYTES } from '../../../src/records/suite.js';
import { episodeSchema } from '../../../src/records/episode.js';
import type { Party, ToolResult, Turn } from '../../../src/records/transcript.js';
import { assertionsSchema, checkAssertions } from '../../common/assertions.js';
import { rewardOf } from '../../common/checks.js';
import { FatalRequest, type Server } from './server.js';

const resultSchema = z.object({ content: z.string(), error: z.boolean() });
const gradedSchema = episodeSchema.shape.grade
  .unwrap()
  .omit({ reward: true })
  .extend({ assertions: assertionsSchema.nullable() });

let episodes = 0;

/** tau2's messages cannot hold a call that has no result, or whose arguments are no object. */
function forTau2(transcript: readonly Turn[]): Turn[] {
  return transcript.map((turn) => ({
    ...turn,
    calls: turn.calls.filter((call) => call.result !== null && isObject(call.arguments)),
  }));
}

export function openEnvironment(server: Server, task: string): Environment {
  const episode = episodes++;
  const executed: { name: string; arguments: JsonObject; by: Party }[] = [];
  let overflow: ToolResult | undefined;

  return {
    async call(name, args, by) {
      // Each further cancellation of a reservation would double the result again.
      if (overflow) return overflow;
      const call = { name, arguments: args, by };
      const params = { episode, task, earlier: executed, call, limit: MAX_TOOL_RESULT_BYTES };
      try {
        const result = await server.request('call', params, resultSchema);
        executed.push(call);
        if (Buffer.byteLength(result.content) > MAX_TOOL_RESULT_BYTES) overflow = result;
        return result;
      } catch (error) {
        // Such as calculate("9**9**9"): the caller's mistake, which must not leave the run incomplete.
        if (!(error instanceof FatalRequest)) throw error;
        return {
          content: `Error: The tool was stopped and changed nothing: it ${error.death.died}.`,
          error: true,
        };
      }
    },

    async grade(transcript, grader) {
      const params = { task, turns: forTau2(transcript), executed };
      const { assertions, ...graded } = await server.request('grade', params, gradedSchema);
      if (assertions) graded.checks.push(await checkAssertions(assertions, grader));
      return { reward: rewardOf(graded.checks), ...graded };
    },

    async close() {
      // It only frees memory, so it is not waited for and may fail.
      if (executed.length > 0) server.request('close', { episode }, z.unknown()).catch(() => {});
    },
  };
}
