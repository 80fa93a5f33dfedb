import { canonical, isObject } from '../../util/json.js';
import { demand, type Format, onlyFields, signatureOf } from './format.js';

const FIELDS =
  'model messages system max_tokens tools tool_choice stop_sequences output_config cache_control thinking ' +
  'temperature top_p top_k stream metadata service_tier speed';
const STOP_REASONS: Record<string, string> = {
  stop: 'end_turn',
  tool_calls: 'tool_use',
  length: 'max_tokens',
  content_filter: 'refusal',
};

const blocksOf = (content: any): any[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

const isThinking = ({ type }: any): boolean => type === 'thinking';

/** A thinking block is signed with all that was said before it. Other thinking and deferred tools do not count. */
function boundSignature({ system = '', tools, messages }: any, before: any[], thinking: string): string {
  const said = (content: any) => blocksOf(content).filter((block) => !isThinking(block));
  const prefix = [
    blocksOf(system)
      .map(({ text }) => text)
      .join(''),
    tools?.filter((tool: any) => !tool.defer_loading),
    messages.map(({ role, content }: any) => [role, said(content)]),
  ];
  return signatureOf(canonical([prefix, said(before), thinking]));
}

/** Structured output is always strict. */
function checkFormat(schema: any): void {
  if (typeof schema !== 'object' || schema === null) return;
  const where = 'output_config.format.schema';
  demand(
    schema.type !== 'object' || schema.additionalProperties === false,
    `${where}: For 'object' type, 'additionalProperties' must be explicitly set to false`,
  );
  for (const keyword of ['minimum', 'maxLength', 'oneOf'])
    demand(!(keyword in schema), `${where}: property '${keyword}' is not supported`);
  Object.values(schema).forEach(checkFormat);
}

/** Text, or chat's parts where there is an image. */
function shown(blocks: any[], text: string | null): unknown {
  if (blocks[0]?.type === 'tool_reference') return blocks.map(({ tool_name }) => tool_name).join();
  const images = blocks.filter(({ type }) => type === 'image');
  const parts = images.map(({ source }) => ({
    type: 'image_url',
    image_url: { url: source.url ?? `data:${source.media_type};base64,${source.data}` },
  }));
  return images.length === 0 ? text : [...(text ? [{ type: 'text', text }] : []), ...parts];
}

function textOf(blocks: any[], separator = '\n\n'): string | null {
  const texts = blocks.filter(({ type }) => type === 'text').map(({ text }) => text);
  demand(
    texts.every((text) => text.trim()),
    'text content blocks must contain non-whitespace text',
  );
  return texts.length > 0 ? texts.join(separator) : null;
}

function toAnswer(blocks: any[], before: any): any {
  demand(blocks.at(-1).type !== 'thinking', 'The final block in an assistant message cannot be `thinking`.');
  const message: any = { role: 'assistant', content: textOf(blocks) };
  for (const [index, { type, id, name, input, thinking, signature }] of blocks.entries()) {
    if (type === 'thinking') {
      demand(
        signature === boundSignature(before, blocks.slice(0, index), thinking),
        'Invalid `signature` in `thinking` block',
      );
      message.reasoning_content ??= thinking;
    } else if (type !== 'text') {
      demand(type === 'tool_use', `Input tag '${type}' does not match any of the expected tags`);
      demand(/^[\w-]+$/.test(id), "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
      demand(isObject(input), 'tool_use.input: Input should be a valid dictionary');
      const called = { name, arguments: JSON.stringify(input) };
      (message.tool_calls ??= []).push({ id, type: 'function', function: called });
    }
  }
  return message;
}

function toMessages(body: any): any[] {
  const given: any[] = body.messages;
  let unanswered: string[] = [];
  const used = new Set<string>();
  const messages = given.flatMap(({ role, content }, index) => {
    demand(role === 'user' || role === 'assistant', `messages: Unexpected role "${role}".`);
    demand(content?.length > 0, `messages.${index}: all messages must have non-empty content`);
    const blocks = blocksOf(content);
    const results = blocks.filter(({ type }) => type === 'tool_result');
    demand(
      results.length === unanswered.length &&
        blocks.slice(0, results.length).every((block) => unanswered.includes(block.tool_use_id)),
      `messages.${index}: each \`tool_use\` must have its \`tool_result\` block immediately after`,
    );
    unanswered = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    for (const id of unanswered)
      demand(!used.has(id) && used.add(id), `messages.${index}: \`tool_use\` ids must be unique`);
    if (role === 'assistant') return [toAnswer(blocks, { ...body, messages: given.slice(0, index) })];
    const text = shown(blocks, textOf(blocks));
    return [
      ...results.map((result) => ({
        role: 'tool',
        tool_call_id: result.tool_use_id,
        content: Array.isArray(result.content)
          ? shown(result.content, textOf(result.content))
          : result.content,
      })),
      ...(text === null ? [] : [{ role, content: text }]),
    ];
  });
  demand(unanswered.length === 0, '`tool_use` ids were found without `tool_result` blocks immediately after');
  return messages;
}

export const messages: Format = {
  toChat(body, headers) {
    demand(headers['anthropic-version'], 'anthropic-version: header is required');
    demand(headers['x-api-key'], 'x-api-key header is required');
    onlyFields(body, FIELDS, '');
    const { system, messages: given, tools, ...settings } = body;
    demand(Number.isInteger(body.max_tokens), 'max_tokens: Field required');
    demand(
      !(body.max_tokens <= body.thinking?.budget_tokens),
      '`max_tokens` must be greater than `thinking.budget_tokens`.',
    );
    demand(given?.length > 0, 'messages: at least one message is required');
    demand(tools || !body.tool_choice, 'tool_choice may only be specified while providing tools');
    demand(
      (body.stop_sequences ?? []).every((stop: string) => stop.trim()),
      'stop_sequences: each stop sequence must contain non-whitespace',
    );
    checkFormat(body.output_config?.format?.schema);
    demand(
      JSON.stringify(body).split('"cache_control":').length <= 5,
      'A maximum of 4 blocks with cache_control may be provided.',
    );
    const functions = tools?.map((tool: any) => {
      onlyFields(tool, 'name description input_schema strict defer_loading cache_control', 'tools.0.');
      const { name, description, input_schema: parameters } = tool;
      demand(parameters?.type === 'object', "tools.0.input_schema.type: Input should be 'object'");
      return { type: 'function', function: { name, description, parameters } };
    });
    return {
      ...settings,
      messages: [
        ...(system ? [{ role: 'system', content: textOf(blocksOf(system), '') }] : []),
        ...toMessages(body),
      ],
      ...(functions && { tools: functions }),
    };
  },

  fromChat({ id, model, choices: [{ message, finish_reason: finish }], usage }, request) {
    const { content: text, reasoning_content: thinking, afterthought, tool_calls: calls = [] } = message;
    const texts = text ? [{ type: 'text', text }] : [];
    const thought = (words: string | undefined, before: any[]) =>
      words ? [{ type: 'thinking', thinking: words, signature: boundSignature(request, before, words) }] : [];
    // Nothing is cached unless the request asks for it.
    const cache = (request.cache_control && usage?.prompt_tokens_details) || {};
    const { cached_tokens: read = 0, cache_write_tokens: written = 0 } = cache;
    const uses = calls.map(({ id: callId, function: called }: any) => ({
      type: 'tool_use',
      id: callId,
      name: called.name,
      input: JSON.parse(called.arguments),
    }));
    return {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model,
      content: [
        ...thought(thinking, []),
        ...texts,
        // A script's second thought, between its words and its calls.
        ...thought(afterthought, texts),
        ...uses,
      ],
      stop_reason: STOP_REASONS[finish] ?? finish,
      stop_sequence: null,
      usage: usage && {
        input_tokens: usage.prompt_tokens - read - written,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        output_tokens: usage.completion_tokens,
        ...usage.anthropic,
      },
    };
  },

  error: (error) => ({ type: 'error', error: { type: 'invalid_request_error', ...error } }),
};
