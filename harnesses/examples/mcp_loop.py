"""An agent that takes its tools only from MCP, here with the OpenAI Agents SDK."""

import asyncio
import os

import twoloop
from agents import Agent, Runner, mcp


async def main(episode: twoloop.Episode) -> None:
    async with mcp.MCPServerStreamableHttp({"url": os.environ["TWOLOOP_MCP_URL"]}) as server:
        agent = Agent(name="Support", instructions=episode.policy, mcp_servers=[server])
        history = episode.messages
        while not episode.done:
            result = await Runner.run(agent, history, max_turns=100)  # Long tasks pass the default of 10.
            reply = await episode.asay(result.final_output)
            history = [*result.to_input_list(), {"role": "user", "content": reply.content}]


asyncio.run(main(twoloop.connect()))
