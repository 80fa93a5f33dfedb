/** Random histories against strict imitations: what a provider takes from a loop directly, it takes through the gateway. */
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openProvider } from '../../adapters/provider/client.js';
import { boundReasoning } from '../testing/imitations.js';
import { call, type Script, startProvider } from '../testing/provider.js';
import { RunControl } from '../util/run-control.js';
import { CODECS } from './codecs/table.js';
import { Endpoint } from './endpoint.js';
import { Meter } from './meter.js';
import { ProviderModel } from './provider-model.js';
import type { Api } from './request.js';

const APIS = Object.keys(CODECS) as Api[];
const schema = { type: 'object', properties: {} };
const user = (content: string) => ({ role: 'user', content });

/** How a client of each format writes a request, and keeps an answer with its calls' results. */
const CLIENTS: Record<Api, any> = {
  chat: {
    request: (content: string, names: string[], history: any[]) => ({
      messages: [{ role: 'system', content }, ...history],
      tools: names.map((name) => ({ type: 'function', function: { name, parameters: schema } })),
    }),
    keep: ({ choices: [{ message }] }: any) => [
      message,
      ...(message.tool_calls ?? []).map(({ id }: any) => ({ role: 'tool', tool_call_id: id, content: 'OK' })),
    ],
    forget: ({ reasoning_content: _, reasoning_details: __, ...message }: any) => [message],
  },
  responses: {
    request: (instructions: string, names: string[], input: any[]) => ({
      instructions,
      input,
      tools: names.map((name) => ({ type: 'function', name, parameters: schema })),
      include: ['reasoning.encrypted_content'],
    }),
    keep: ({ output }: any) => [
      ...output.map((item: any) => {
        const { type, call_id, name, arguments: args } = item;
        if (type === 'message') return { role: 'assistant', content: item.content[0].text };
        return type === 'reasoning' ? item : { type, call_id, name, arguments: args };
      }),
      ...output.flatMap(({ call_id }: any) =>
        call_id ? [{ type: 'function_call_output', call_id, output: 'OK' }] : [],
      ),
    ],
    forget: (item: any) => (item.type === 'reasoning' ? [] : [item]),
    // This format alone pairs a result with its call wherever it stands.
    interject: (item: any) => (item.type === 'function_call_output' ? [user('Approved.'), item] : [item]),
  },
  messages: {
    request: (system: string, names: string[], messages: any[]) => ({
      system,
      messages,
      tools: names.map((name) => ({ name, input_schema: schema })),
      max_tokens: 100,
    }),
    keep({ content }: any) {
      const results = content.flatMap(({ id }: any) =>
        id ? [{ type: 'tool_result', tool_use_id: id, content: 'OK' }] : [],
      );
      return [{ role: 'assistant', content }, ...(results.length > 0 ? [user(results)] : [])];
    },
    forget: ({ role, content }: any) => [
      {
        role,
        content: Array.isArray(content) ? content.filter(({ type }) => !type.includes('thinking')) : content,
      },
    ],
  },
};

const ANSWERS = ['yes', 'call', 'words and call', 'empty'] as const;
const MOVES = [
  'none',
  'none',
  'none',
  'nudge',
  'discard',
  'repeat',
  'new prompt',
  'new tools',
  'new opening',
  'drop oldest',
  'forget',
  'interject',
] as const;
const plans = fc.record({
  keepsReasoning: fc.boolean(),
  steps: fc.array(fc.record({ move: fc.constantFrom(...MOVES), answer: fc.constantFrom(...ANSWERS) }), {
    minLength: 3,
    maxLength: 7,
  }),
});
type Plan = typeof plans extends fc.Arbitrary<infer T> ? T : never;

let next: (typeof ANSWERS)[number];
let answers = 0;
const thinking: Script = () => ({
  reasoning_content: `Thought ${++answers}`,
  ...(next === 'words and call' && { content: 'Looking.', afterthought: `Afterthought ${answers}` }),
  ...(next === 'yes' && { content: 'Yes.' }),
  ...(next.includes('call') && { tool_calls: [call('look', {}, `call_${answers}`)] }),
});

/** Plays a plan as a loop in `api`. Returns how many of its requests were answered before the first that was not. */
async function play(
  api: Api,
  { keepsReasoning, steps }: Plan,
  ask: (body: object) => Promise<object | null>,
) {
  const client = CLIENTS[api];
  let [system, tools, opening, rounds] = ['Help.', ['look'], 'Hi', [] as any[][]];
  for (const [index, { move, answer }] of steps.entries()) {
    if (move === 'new prompt') system += ' Now.';
    if (move === 'new tools') tools = [...tools, `tool${index}`];
    if (move === 'new opening') opening += '!';
    if (move === 'drop oldest') rounds = rounds.slice(1);
    if (move === 'repeat') rounds = [...rounds, ...rounds.slice(-1)];
    if (move === 'forget')
      rounds = rounds.map((round, at) => (at % 2 ? round : round.flatMap(client.forget)));
    next = answer;
    const history = [user(opening), ...rounds.flat(), ...(move === 'nudge' ? [user('Say something.')] : [])];
    const reply = await ask(JSON.parse(JSON.stringify(client.request(system, tools, history))));
    if (!reply) return index;
    let kept = client.keep(reply).flatMap(keepsReasoning ? (item: any) => [item] : client.forget);
    if (move === 'interject' && client.interject) kept = kept.flatMap(client.interject);
    if (move !== 'discard') rounds.push(answer.includes('call') ? kept : [...kept, user('Go on.')]);
  }
  return steps.length;
}

test.each(APIS)(
  'a %s loop that its own provider serves is served by each, with no reasoning refused on the way',
  async (api) => {
    let refused = 0;
    const server = await startProvider(async (seen) => {
      const reply = await (seen.api === 'chat' ? boundReasoning(thinking) : thinking)(seen);
      refused += Number('raw' in reply);
      return reply;
    });
    const provider = openProvider(server.url, 'made-up');
    onTestFinished(async () => (await provider.close(), server.close()));
    const endpoint = new Endpoint(
      server.url,
      provider,
      { retries: 0, requestTimeoutMs: 60_000 },
      new RunControl(),
    );
    const { signal } = new AbortController();
    const codec = CODECS[api];
    const tally = { refusedDirectly: 0, restored: { chat: 0, responses: 0, messages: 0 } };

    const property = fc.asyncProperty(plans, async (plan) => {
      const taken = await play(api, plan, async (body) => {
        const attempt = await provider.send(codec, { ...body, model: 'm' }, new AbortController().signal);
        return attempt.kind === 'answered' ? attempt.reply.raw!.body : null;
      });
      tally.refusedDirectly += Number(taken < plan.steps.length);
      for (const upstream of APIS) {
        [server.seen.length, server.refusals.length, refused] = [0, 0, 0];
        const model = new ProviderModel(
          { name: 'm', id: 'm', api: upstream, args: {}, price: null } as any,
          endpoint,
        );
        const session = {
          caller: 'agent',
          view: { transcript: [] },
          meter: new Meter(model),
          over: signal,
          abandoned: signal,
          delayed() {},
        };
        const client = model.open(session as any);
        const answered = await play(api, { ...plan, steps: plan.steps.slice(0, taken) }, async (body) => {
          const answer = await client({ request: codec.decodeRequest(body), onAttempt() {} } as any);
          return answer.failure ? null : codec.encodeReply(answer.reply);
        });
        // The gateway learns of this rule from a refusal.
        const refusals = server.refusals.filter((words) => !words.includes('ids must be unique'));
        expect({ upstream, answered, refused, refusals }).toEqual({
          upstream,
          answered: taken,
          refused: 0,
          refusals: [],
        });
        if (!plan.keepsReasoning)
          tally.restored[upstream] += server.seen.filter(({ sent }) =>
            JSON.stringify(sent).includes('Thought'),
          ).length;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
    // The imitations do refuse, and the gateway does not pass by sending no reasoning at all.
    expect(Math.min(tally.refusedDirectly, ...Object.values(tally.restored))).toBeGreaterThan(5);
  },
);
