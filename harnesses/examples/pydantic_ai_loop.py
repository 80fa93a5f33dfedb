"""Pydantic AI."""

import twoloop
from pydantic_ai import Agent, ModelMessage, ModelRequest, ModelResponse, TextPart, Tool, UserPromptPart

episode = twoloop.connect()
tools = [Tool.from_schema(t.run, t.name, t.description, t.parameters) for t in episode.tools]
agent = Agent("openai:gpt-6-luna", instructions=episode.policy, tools=tools)

history: list[ModelMessage] = [
    ModelRequest([UserPromptPart(text)]) if role == "user" else ModelResponse([TextPart(text)])
    for role, text in ((message["role"], message["content"]) for message in episode.messages)
]
while not episode.done:
    result = agent.run_sync(message_history=history)
    reply = episode.say(result.output)
    history = [*result.all_messages(), ModelRequest([UserPromptPart(reply.content)])]
