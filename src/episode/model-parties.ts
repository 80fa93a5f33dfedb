/** The user and the grader, when a model plays them. */
import type { Grader, User } from '../records/suite.js';
import { ModelFailure, type ModelTraffic } from './model-traffic.js';
import type { AssistantMessage, Message, ToolDefinition } from '../protocol.js';
import { messagesFor } from './messages.js';

async function speak(
  traffic: ModelTraffic,
  caller: 'user' | 'grader',
  request: { messages: Message[]; tools?: ToolDefinition[] },
): Promise<AssistantMessage> {
  const answer = await traffic.ask(caller, request, { mustSpeak: true });
  if (answer.failure) throw new ModelFailure(caller, answer.failure);
  return answer.completion.choices[0].message;
}

export function modelUser(
  traffic: ModelTraffic,
  guidelines: string,
  scenario: string,
  tools: ToolDefinition[] = [],
): User {
  const system: Message = {
    role: 'system',
    content: `${guidelines.trim()}\n\n<scenario>\n${scenario}\n</scenario>`,
  };
  return {
    async next(transcript) {
      const messages = [system, ...messagesFor('user', transcript)];
      const { content, tool_calls } = await speak(traffic, 'user', {
        messages,
        ...(tools.length > 0 && { tools }),
      });
      // A server that does not split off the thinking would show the agent the scenario through it.
      const text = content?.replace(/^\s*<think>[^]*?<\/think>\s*(?=\S)/, '') ?? null;
      return { text, calls: tool_calls?.map((call) => ({ id: call.id, ...call.function })) };
    },
  };
}

export function modelGrader(traffic: ModelTraffic): Grader {
  return async (messages) => (await speak(traffic, 'grader', { messages })).content ?? '';
}
