"""Plays one episode with a tau2 agent, in the place of tau2's orchestrator."""

import copy
import inspect
import json
import os
from typing import Any

from pydantic import create_model
from tau2.data_model.message import (
    AssistantMessage,
    MultiToolMessage,
    ToolCall,
    ToolMessage,
    UserMessage,
)
from tau2.environment.tool import Tool

from twoloop_factory import Factory, build_agent
from twoloop_gateway import Json, send


def to_tool(definition: Json) -> Any:
    """A tau2 tool whose schema is the runner's, exactly. Only the runner can execute it."""
    function = definition["function"]
    schema = function.get("parameters", {"type": "object", "properties": {}})

    def remote(**_arguments: object) -> str:
        raise RuntimeError(f"Return {function['name']} as a tool call: only the runner executes it.")

    remote.__name__ = function["name"]
    tool = Tool(remote)
    tool.__doc__ = function.get("description", "")
    tool.short_desc, _, tool.long_desc = tool.__doc__.partition("\n\n")
    defaults: Json = {
        name: ... if name in schema.get("required", []) else about.get("default")
        for name, about in schema.get("properties", {}).items()
    }
    fields: Json = {name: (Any, default) for name, default in defaults.items()}
    tool.params = create_model("parameters", **fields)
    tool.params.model_json_schema = lambda *_args, **_options: copy.deepcopy(schema)
    keyword = inspect.Parameter.KEYWORD_ONLY
    tool.__signature__ = inspect.Signature([inspect.Parameter(name, keyword) for name in defaults])
    return tool


def to_message(message: Json) -> Any:
    content = message.get("content")
    if message["role"] == "user":
        return UserMessage(role="user", content=content)
    if message["role"] == "tool":
        failed = message["content"].startswith("Error")
        return ToolMessage(id=message["tool_call_id"], role="tool", content=content, error=failed)
    calls = [
        ToolCall(
            id=call["id"],
            name=call["function"]["name"],
            arguments=json.loads(call["function"]["arguments"]),
        )
        for call in message.get("tool_calls") or []
    ]
    return AssistantMessage(role="assistant", content=content, tool_calls=calls or None)


def to_action(message: Any) -> Json:
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for call in message.tool_calls or []
    ]
    return {"content": message.content, **({"tool_calls": calls} if calls else {})}


def to_input(messages: list[Json]) -> Any:
    """Several results reach a tau2 agent as one message."""
    converted = [to_message(message) for message in messages]
    if len(converted) > 1:
        return MultiToolMessage(role="tool", tool_messages=converted)
    return converted[0] if converted else None


def play(factory: Factory) -> None:
    episode = send("/episode")
    tools = [to_tool(definition) for definition in episode["tools"]]
    agent = build_agent(factory, tools, episode["policy"], os.environ["TWOLOOP_MODEL"])
    *history, incoming = map(to_message, episode["messages"])
    state = agent.get_init_state(message_history=history)
    done = False
    while not done:
        message, state = agent.generate_next_message(incoming, state)
        answer = send("/act", to_action(message))
        incoming, done = to_input(answer["messages"]), answer["done"]
    if hasattr(agent, "stop"):
        agent.stop(incoming, state)
