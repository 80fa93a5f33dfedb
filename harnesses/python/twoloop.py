"""A client for the harness protocol (docs/loops.md), for Python 3.9 or later and nothing else.

twoloop puts this folder on a harness's PYTHONPATH, so `import twoloop` needs no installation.
"""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

_IN_PLACE_OF_SILENCE = "Sorry, could you say that again?"


class ProtocolError(Exception):
    """The runner answered with an error status."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""
    run: Callable[..., str]
    """The tool as a plain function, from keyword arguments to the result's text."""


@dataclass(frozen=True)
class CallResult:
    content: str
    error: bool
    done: bool


@dataclass(frozen=True)
class SayResult:
    content: str
    """The user's reply. It is empty when the episode ended before the user could answer."""
    done: bool


def _plain(value: Any) -> Any:
    """Frameworks may hand a tool its arguments as Pydantic models."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_unset=True)
    raise TypeError(f"A tool's arguments must be JSON values, and one is a {type(value).__name__}")


class Episode:
    """One conversation. Each request has its own connection, so threads and tasks may share an instance."""

    def __init__(self, url: str, token: str) -> None:
        self._host = urlsplit(url).netloc
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.done = False
        """Whether any answer so far has said that the episode is over."""
        start = self._send("/episode")
        self.policy: str = start["policy"]
        self.messages: list[Any] = start["messages"]
        """The conversation up to the user's first message, in the format of chat completions."""
        self.tools = [self._tool(tool["function"]) for tool in start["tools"]]

    def call(self, name: str, arguments: object = None, id: str | None = None) -> CallResult:
        """Runs a tool. `arguments` is a dict or JSON text, and `id` the model's id for the call.

        Neither a tool's failure nor the end of the episode raises.
        """
        answer = self._send("/call", {"name": name, "arguments": arguments, "id": id})
        return CallResult(answer["content"], answer["error"], answer["done"])

    def say(self, content: str | None) -> SayResult:
        """Speaks to the user. For an empty text, which a model may give, it asks the user to repeat."""
        is_blank = content is None or not str(content).strip()
        answer = self._send("/say", {"content": _IN_PLACE_OF_SILENCE if is_blank else content})
        return SayResult(answer["content"], answer["done"])

    async def acall(self, name: str, arguments: object = None, id: str | None = None) -> CallResult:
        """`call`, without blocking the event loop."""
        return await asyncio.to_thread(self.call, name, arguments, id)

    async def asay(self, content: str | None) -> SayResult:
        """`say`, without blocking the event loop."""
        return await asyncio.to_thread(self.say, content)

    def _tool(self, spec: dict[str, Any]) -> Tool:
        def run(**arguments: Any) -> str:
            return self.call(spec["name"], arguments).content

        parameters = spec.get("parameters", {"type": "object", "properties": {}})
        return Tool(spec["name"], spec.get("description", ""), parameters, run)

    def _send(self, path: str, body: object = None) -> Any:
        # Not urllib, which would send a request for loopback to a configured proxy.
        connection = HTTPConnection(self._host, timeout=None)
        data = None if body is None else json.dumps(body, default=_plain).encode()
        try:
            connection.request("GET" if data is None else "POST", path, data, self._headers)
            response = connection.getresponse()
            answer = json.load(response)
        finally:
            connection.close()
        if response.status != 200:
            error = answer["error"]
            message = f"{path} answered {response.status}: {error['message']}"
            raise ProtocolError(response.status, error["code"], message)
        if answer.get("done"):
            self.done = True
        return answer


def connect() -> Episode:
    """Fetches the episode that this process was started for."""
    url, token = os.environ.get("TWOLOOP_URL"), os.environ.get("OPENAI_API_KEY")
    if not url or not token:
        raise RuntimeError("TWOLOOP_URL is not set. Start this with: twoloop compare --harness NAME=COMMAND")
    return Episode(url, token)
