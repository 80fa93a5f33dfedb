import { demand, type Format, onlyFields, signatureOf } from './format.js';

const FIELDS =
  'model input instructions tools tool_choice parallel_tool_calls text max_output_tokens temperature top_p ' +
  'top_logprobs include store stream reasoning metadata service_tier truncation prompt_cache_key user';

/** Text, or chat's parts where there is an image. */
function shown(content: any): unknown {
  if (typeof content === 'string') return content;
  const isUsers = Array.isArray(content) && content.every(({ type }) => /^input_(text|image)$/.test(type));
  demand(isUsers, "Invalid type for 'content'.");
  return content.map(({ text, image_url: url }) =>
    url ? { type: 'image_url', image_url: { url } } : { type: 'text', text },
  );
}

function toMessages(items: any[]): any[] {
  const messages: any[] = [];
  const unanswered = new Set<string>();
  const answer = (): any => {
    if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', content: null });
    return messages.at(-1);
  };
  for (const [index, item] of items.entries()) {
    const { type = 'message', role, content, call_id: id } = item;
    demand(
      !item.id || items.findIndex((other) => other.id === item.id) === index,
      `Duplicate item found with id ${item.id}.`,
    );
    if (type === 'reasoning') {
      onlyFields(item, 'type id summary content encrypted_content', `input[${index}].`);
      demand(item.encrypted_content, `Item with id '${item.id}' not found. Items are not persisted.`);
      const thought = item.summary[0]?.text ?? '';
      demand(item.encrypted_content === signatureOf(thought), 'The encrypted content could not be verified.');
      const next = items[index + 1];
      demand(
        next?.type === 'function_call' || next?.role === 'assistant',
        `Item '${item.id}' of type 'reasoning' was provided without its required following item.`,
      );
      answer().reasoning_content = thought;
    } else if (type === 'function_call') {
      onlyFields(item, 'type call_id name arguments', `input[${index}].`);
      demand(id.length <= 64, `Invalid 'input[${index}].call_id': string too long.`);
      const called = { name: item.name, arguments: item.arguments };
      (answer().tool_calls ??= []).push({ id, type: 'function', function: called });
      unanswered.add(id);
    } else if (type === 'function_call_output') {
      demand(unanswered.delete(id), `No tool call found for function call output with call_id ${id}.`);
      messages.push({ role: 'tool', tool_call_id: id, content: shown(item.output) });
    } else {
      onlyFields(item, 'type role content phase', `input[${index}].`);
      demand(['system', 'developer', 'user', 'assistant'].includes(role), `Invalid value: '${role}'.`);
      demand(role === 'user' || typeof content === 'string', `Invalid type for 'input[${index}].content'.`);
      if (role === 'assistant' && answer().content === null) answer().content = content;
      else messages.push({ role, content: shown(content) });
    }
  }
  demand(unanswered.size === 0, `No tool output found for function call ${[...unanswered][0]}.`);
  return messages;
}

export const responses: Format = {
  toChat(body) {
    onlyFields(body, FIELDS, '');
    const { input, instructions, tools, max_output_tokens: limit, include, ...settings } = body;
    demand(input?.length > 0, "Missing required parameter: 'input'.");
    demand(
      !(limit < 16),
      "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16.",
    );
    demand(!(body.top_logprobs > 20), "Invalid 'top_logprobs': integer above maximum value.");
    demand(tools?.length > 0 || !body.tool_choice, "Tool choice must be specified with 'tools' parameter.");
    const functions = tools?.map(({ type, strict, ...tool }: any) => {
      demand(tool.name, "Missing required parameter: 'tools[0].name'.");
      demand(
        !strict || tool.parameters?.additionalProperties === false,
        `Invalid schema for function '${tool.name}': 'additionalProperties' is required to be false.`,
      );
      return { type, function: tool };
    });
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
    return {
      ...settings,
      messages: [...(instructions ? [{ role: 'system', content: instructions }] : []), ...toMessages(items)],
      ...(functions && { tools: functions }),
      ...(limit && { max_tokens: limit }),
      ...(include?.includes('message.output_text.logprobs') && { logprobs: true }),
    };
  },

  fromChat(
    { id, model, service_tier, choices: [{ message, finish_reason: finish, logprobs }], usage },
    request,
  ) {
    const { content, reasoning_content: thought, tool_calls: calls = [] } = message;
    const reason = { length: 'max_output_tokens', content_filter: 'content_filter' }[finish as string];
    const reasoning = thought && {
      id: `rs_${signatureOf(thought)}`,
      type: 'reasoning',
      summary: [{ type: 'summary_text', text: thought }],
      encrypted_content: request.include?.includes('reasoning.encrypted_content')
        ? signatureOf(thought)
        : null,
    };
    const text = { type: 'output_text', text: content, annotations: [], logprobs: logprobs?.content ?? [] };
    const output = [
      reasoning,
      content && {
        id: `msg_${id}`,
        type: 'message',
        role: 'assistant',
        status: 'completed',
        content: [text],
      },
      ...calls.map((call: any) => ({
        id: `fc_${call.id}`,
        type: 'function_call',
        call_id: call.id,
        ...call.function,
      })),
    ];
    return {
      id: `resp_${id}`,
      object: 'response',
      model,
      service_tier,
      status: reason ? 'incomplete' : 'completed',
      error: null,
      incomplete_details: reason ? { reason } : null,
      tools: request.tools ?? [],
      output: output.filter(Boolean),
      usage: usage && {
        input_tokens: usage.prompt_tokens,
        input_tokens_details: usage.prompt_tokens_details,
        output_tokens: usage.completion_tokens,
        output_tokens_details: usage.completion_tokens_details,
        total_tokens: usage.total_tokens,
      },
    };
  },

  error: (error) => ({ error }),
};
