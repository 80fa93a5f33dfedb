"""LangChain's agent."""

import twoloop
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool

episode = twoloop.connect()
tools = [
    StructuredTool(name=t.name, description=t.description, args_schema=t.parameters, func=t.run)
    for t in episode.tools
]
agent = create_agent("openai:gpt-6-luna", tools, system_prompt=episode.policy)

history = episode.messages
while not episode.done:
    history = agent.invoke({"messages": history})["messages"]
    reply = episode.say(history[-1].text)
    history.append({"role": "user", "content": reply.content})
