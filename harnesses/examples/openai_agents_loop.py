"""The OpenAI Agents SDK."""

import twoloop
from agents import Agent, FunctionTool, Runner
from agents.tool_context import ToolContext


async def run_tool(context: ToolContext[None], arguments: str) -> str:
    return (await episode.acall(context.tool_name, arguments, context.tool_call_id)).content


episode = twoloop.connect()
agent = Agent(name="Support", instructions=episode.policy)
agent.tools += [FunctionTool(t.name, t.description, t.parameters, run_tool) for t in episode.tools]

history = episode.messages
while not episode.done:
    result = Runner.run_sync(agent, history, max_turns=100)  # Long tasks pass the default of 10.
    reply = episode.say(result.final_output)
    history = [*result.to_input_list(), {"role": "user", "content": reply.content}]
