"""The runner, as a tau2 agent's process reaches it: the protocol's routes, and LiteLLM's traffic."""

# An old Python must get as far as saying that it has no tau2.
from __future__ import annotations

import functools
import json
import os
import urllib.error
import urllib.request
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

# LiteLLM arguments that would send a request elsewhere, send it again, or answer it from a cache.
ROUTING_ARGUMENTS = {
    "api_base",
    "api_version",
    "azure",
    "base_url",
    "caching",
    "client",
    "context_window_fallback_dict",
    "custom_llm_provider",
    "deployment_id",
    "fallbacks",
    "model_list",
    "request_timeout",
    "retry_policy",
}
# The runner limits each request and each episode, so LiteLLM must not give up first.
PATIENCE_S = 30 * 86_400


def send(route: str, body: Json | None = None) -> Json:
    request = urllib.request.Request(
        os.environ["TWOLOOP_URL"] + route,
        data=None if body is None else json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}",
            "Content-Type": "application/json",
        },
    )
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            answer: Json = json.load(response)
            return answer
    except urllib.error.HTTPError as error:
        message = json.load(error)["error"]["message"]
        raise RuntimeError(f"{route} answered {error.code}: {message}") from None


def pinned_arguments(given: Json, base_url: str, token: str) -> Json:
    """The arguments of a LiteLLM completion, made into exactly one request to the gateway."""
    return {
        **{name: value for name, value in given.items() if name not in ROUTING_ARGUMENTS},
        # The gateway puts the run's model in. A real name could make LiteLLM pick another API.
        "model": "openai/twoloop",
        "api_base": base_url,
        "api_key": token,
        "num_retries": 0,
        "max_retries": 0,
        "timeout": PATIENCE_S,
    }


def route_litellm() -> None:
    """Call before tau2 or the agent is imported, since they bind `completion` by name."""
    import litellm

    # Read now: an agent may set these variables for a provider of its own.
    base_url, token = os.environ["OPENAI_BASE_URL"], os.environ["OPENAI_API_KEY"]

    def pin(complete: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(complete)
        def pinned(model: str = "", messages: object = None, *rest: object, **given: object) -> Any:
            litellm.num_retries = None
            arguments = pinned_arguments(given, base_url, token)
            return complete(arguments.pop("model"), messages, *rest, **arguments)

        return pinned

    def pin_async(complete: Callable[..., Any]) -> Callable[..., Any]:
        pinned = pin(complete)

        @functools.wraps(complete)
        async def awaited(*arguments: Any, **given: object) -> Any:
            return await pinned(*arguments, **given)

        return awaited

    litellm.completion = litellm.main.completion = pin(litellm.completion)
    litellm.acompletion = litellm.main.acompletion = pin_async(litellm.acompletion)
    litellm.suppress_debug_info = True
