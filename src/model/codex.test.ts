/** The real Codex, whose tools are in namespaces or, under a model name that it knows, behind one free-text tool. */
import { describe, expect, test } from 'vitest';
import { boundReasoning, openAiToolRules } from '../testing/imitations.js';
import { programsDir } from '../testing/outside.js';
import { cliWithPrograms } from '../testing/programs.js';
import { play } from '../testing/provider-runs.js';
import { call, type Script } from '../testing/provider.js';
import { provider } from '../testing/runs.js';

/** Plays as for a plain loop, and then calls the tool in whichever way Codex offers it. */
const throughCodex: Script = async (seen) => {
  const { role, body } = seen;
  if (role !== 'agent') return play(seen);
  const from = body.messages.findIndex(({ content }) => content?.includes('calling about case'));
  const reply: any = await play({ ...seen, body: { ...body, messages: body.messages.slice(from) } });
  const tool_calls = reply.tool_calls?.map(({ id, function: { name, arguments: args } }: any) => {
    const tool = `mcp__twoloop__${name}`;
    const isOffered = body.tools!.some((one) => one.function.name === tool);
    return isOffered
      ? call(tool, args, id)
      : call('exec', { input: `text(await tools.${tool}(${args}))` }, id);
  });
  return {
    ...reply,
    ...(tool_calls && { tool_calls }),
    reasoning_content: `Thought ${body.messages.length}`,
  };
};

describe.skipIf(!programsDir).each(['chat', 'responses', 'messages'])('Codex on a provider of %s', (api) => {
  test.each([
    ['gpt-6-luna', 'exec'],
    ['unheard-of', 'mcp__twoloop__'],
  ])('passes dev3 over MCP as %s', async (model, called) => {
    const server = await provider(
      openAiToolRules(api === 'chat' ? boundReasoning(throughCodex) : throughCodex),
    );
    const flags = ['--harness', 'codex', '--model', model, '--base-url', server.url, '--api', api, '--json'];
    const { json, stderr } = await cliWithPrograms(['compare', ...flags], {
      env: server.env,
      offline: [server.url],
    });
    const [cell] = json.cells;
    expect(cell, stderr).toMatchObject({
      planned: 3,
      passed: 3,
      refusedRequests: 0,
      actions: { matched: cell.actions.expected },
    });
    expect([server.refusals, server.counts.check.requests]).toEqual([[], 3]);

    const asked = server.seen.filter(({ role }) => role === 'agent');
    const answers = asked.flatMap(({ body }) =>
      body.messages.filter((message) => message.role === 'assistant'),
    );
    expect(answers.length).toBeGreaterThan(0);
    for (const { reasoning_content, tool_calls } of answers)
      expect([reasoning_content, tool_calls![0].function.name]).toEqual([
        expect.stringContaining('Thought'),
        expect.stringContaining(called),
      ]);
  });
});
