/** The plain tool loop: the model sees the policy, the tools and the conversation, and all it says is passed on. */
import {
  type AssistantMessage,
  type Client,
  connect,
  type Message,
  type ToolCall,
  type ToolDefinition,
} from '../client.js';

const INSTRUCTIONS = `You are a customer service agent. Help the user, and keep to the policy below.
In each turn, either write to the user or call tools: text sent along with a call does not reach the user.`;
const NUDGE: Message = { role: 'user', content: 'Your answer was empty. Write to me, or call a tool.' };
const GIVE_UP: AssistantMessage = { role: 'assistant', content: 'Sorry, could you say that again?' };

/** The model's next message. After an empty answer it is asked once more. */
async function think(
  client: Client,
  messages: Message[],
  tools: ToolDefinition[],
): Promise<AssistantMessage> {
  for (const extra of [[], [NUDGE]]) {
    const { content, tool_calls, reasoning_content } = await client.chat({
      messages: [...messages, ...extra],
      tools,
    });
    if (tool_calls || content?.trim()) return { role: 'assistant', content, tool_calls, reasoning_content };
  }
  return GIVE_UP;
}

/** Servers refuse a history that holds broken arguments. The tool's error quotes them for the model. */
function withValidJson(call: ToolCall): ToolCall {
  try {
    JSON.parse(call.function.arguments);
    return call;
  } catch {
    return { ...call, function: { ...call.function, arguments: '{}' } };
  }
}

async function main(): Promise<void> {
  const client = connect();
  const { policy, tools, messages: opening } = await client.episode();
  // A workspace task has no customer, and its policy is all that there is to say.
  const system = process.env.TWOLOOP_WORKSPACE ? policy : `${INSTRUCTIONS}\n\n<policy>\n${policy}\n</policy>`;
  const messages: Message[] = [{ role: 'system', content: system }, ...opening];
  for (let done = false; !done;) {
    const message = await think(client, messages, tools);
    const result = await client.act(message);
    messages.push({ ...message, tool_calls: message.tool_calls?.map(withValidJson) }, ...result.messages);
    done = result.done;
  }
}

void main();
