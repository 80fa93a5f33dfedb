"""The tool runner of Anthropic's SDK."""

import twoloop
from anthropic import Anthropic, beta_tool

episode = twoloop.connect()
client = Anthropic()
tools = [
    beta_tool(t.run, name=t.name, description=t.description, input_schema=t.parameters) for t in episode.tools
]

history = episode.messages
while not episode.done:
    runner = client.beta.messages.tool_runner(
        model="claude-sonnet-5-5", max_tokens=4096, system=episode.policy, tools=tools, messages=history
    )
    for message in runner:
        text = "".join(block.text for block in message.content if block.type == "text")
        reply = runner.generate_tool_call_response() or {"role": "user", "content": episode.say(text).content}
        history = [*history, message.to_param(), reply]
