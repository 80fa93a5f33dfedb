/** One episode in a user's suite. */
import type { Environment } from '../../src/records/suite.js';
import type { ToolResult } from '../../src/records/transcript.js';
import { OverlongResult } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { clip } from '../../src/util/text.js';
import { RulingLog } from '../common/rulings.js';
import type { Backend, Toolset } from './backend.js';
import type { GoalState } from './goals.js';
import { gradeEpisode } from './grade.js';
import { BrokenTools, OverlongAnswer } from './peer.js';
import type { TaskEntry } from './task-files.js';

/** A toolset that answers only for the tools on offer, and whose state leaves out what is ignored. */
export function guarded(
  toolset: Toolset,
  { tools }: Pick<Backend, 'tools'>,
  strip: (state: unknown) => unknown,
): Toolset {
  let running = 0;
  return {
    async call(name, args) {
      if (!tools.some((tool) => tool.function.name === name)) {
        return { content: `Error: There is no tool "${clip(name, 100)}".`, error: true };
      }
      running++;
      return toolset.call(name, args).finally(() => running--);
    },
    async endState() {
      if (running > 0) throw new BrokenTools('A tool was still running when the episode ended.');
      return strip(await toolset.endState());
    },
    rule: (name, args) => toolset.rule(name, args),
    close: () => toolset.close(),
  };
}

export function environmentOf(
  entry: TaskEntry,
  goalFor: (state: unknown) => Promise<GoalState>,
  toolset: Toolset,
  ruledTools: readonly string[],
): Environment {
  const log = new RulingLog();
  async function callByRules(name: string, args: JsonObject): Promise<ToolResult> {
    const ruling = await toolset.rule(name, args);
    const result = await toolset.call(name, args);
    if (!result.error) log.add(name, args, ruling);
    return result;
  }

  const spans: { startMs: number; endMs?: number }[] = [];
  function timed<T>(work: Promise<T>): Promise<T> {
    const span: (typeof spans)[number] = { startMs: performance.now() };
    spans.push(span);
    return work.finally(() => (span.endMs = performance.now()));
  }

  return {
    async call(name, args, by) {
      if (by === 'user') return { content: 'Error: The user has no tools.', error: true };
      const result = ruledTools.includes(name) ? callByRules(name, args) : toolset.call(name, args);
      return timed(result).catch((error: unknown) => {
        throw error instanceof OverlongAnswer ? new OverlongResult(error.message) : error;
      });
    },
    waitsMs: () => spans.map(({ startMs, endMs = performance.now() }) => endMs - startMs),
    async grade(transcript, grader) {
      const state = await timed(toolset.endState());
      return {
        ...(await gradeEpisode(entry, await timed(goalFor(state)), { state, transcript }, grader)),
        ...(ruledTools.length > 0 && { rulings: log.rulingsOn(transcript) }),
      };
    },
    close: () => toolset.close(),
  };
}
