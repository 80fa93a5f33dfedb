// The Vercel AI SDK.
import { openai } from '@ai-sdk/openai';
import { jsonSchema, ToolLoopAgent } from 'ai';
import { connect } from 'twoloop/client';

const client = connect();
const { policy, tools: definitions, messages } = await client.episode();
const tools = {};
for (const { name, description, parameters } of definitions.map((entry) => entry.function)) {
  const execute = async (input, { toolCallId }) => (await client.call(name, input, toolCallId)).content;
  tools[name] = { description, inputSchema: jsonSchema(parameters), execute };
}
const agent = new ToolLoopAgent({ model: openai('gpt-6-luna'), instructions: policy, tools });

while (!client.done) {
  const { text, response } = await agent.generate({ messages });
  const reply = await client.say(text);
  messages.push(...response.messages, { role: 'user', content: reply.content });
}
