// A tool loop on the official openai package. Run: twoloop compare --harness 'mine=node --import tsx loop.ts'
import OpenAI from 'openai';

type Message = OpenAI.ChatCompletionMessageParam;
type Episode = { policy: string; tools: OpenAI.ChatCompletionTool[]; messages: Message[] };

const { TWOLOOP_URL: url, TWOLOOP_MODEL: model = '' } = process.env;
// The runner retries, and its other routes take the same token as its model route.
const openai = new OpenAI({ maxRetries: 0 });

const { policy, tools, messages } = await openai.get<Episode>(`${url}/episode`);
messages.unshift({ role: 'system', content: policy });

for (let done = false; !done;) {
  const completion = await openai.chat.completions.create({ model, messages, tools });
  // The whole message goes back, since thinking models want their reasoning_content.
  const message = completion.choices[0]!.message;
  // /act refuses an empty message.
  if (!message.tool_calls && !message.content?.trim()) message.content = 'Sorry, could you say that again?';
  const answer = await openai.post<{ messages: Message[]; done: boolean }>(`${url}/act`, { body: message });
  messages.push(message, ...answer.messages);
  done = answer.done;
}
