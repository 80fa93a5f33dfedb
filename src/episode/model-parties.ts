/** The user and the grader, when a model plays them. */
import type { Grader, User } from '../records/suite.js';
import { ModelFailure, type ModelTraffic } from './model-traffic.js';
import { decodeMessage } from '../model/codecs/chat/messages.js';
import { callsIn, type ModelMessage, type ModelRequest, type Part } from '../model/request.js';
import { spokenIn } from '../model/thinking.js';
import type { ToolDefinition } from '../protocol.js';
import { messagesFor } from '../model/conversation.js';

async function speak(
  traffic: ModelTraffic,
  caller: 'user' | 'grader',
  request: ModelRequest,
): Promise<Part[]> {
  const answer = await traffic.ask(caller, request, { mustSpeak: true });
  if (answer.failure) throw new ModelFailure(caller, answer.failure);
  return answer.reply.parts;
}

export function modelUser(
  traffic: ModelTraffic,
  guidelines: string,
  scenario: string,
  tools: ToolDefinition[] = [],
): User {
  const system: ModelMessage = {
    role: 'system',
    text: `${guidelines.trim()}\n\n<scenario>\n${scenario}\n</scenario>`,
  };
  return {
    async next(transcript) {
      const messages = [system, ...messagesFor('user', transcript)];
      const parts = await speak(traffic, 'user', { messages, tools: tools.map((tool) => tool.function) });
      // A server that does not split off the thinking would show the agent the scenario through it.
      return { text: spokenIn(parts), calls: callsIn(parts) };
    },
  };
}

export function modelGrader(traffic: ModelTraffic): Grader {
  return async (prompt) => {
    const messages = prompt.map((message) => decodeMessage({ ...message }));
    return spokenIn(await speak(traffic, 'grader', { messages })) ?? '';
  };
}
