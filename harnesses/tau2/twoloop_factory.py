"""Finds the agent that `--harness tau2:AGENT` names, and builds it as tau2 would."""

import importlib
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from tau2.agent.base_agent import FullDuplexAgent
from tau2.registry import registry

from twoloop_imports import UsageError, import_file

Factory = Callable[..., Any]
VOICE_AGENTS = {"discrete_time_audio_native_agent"}


def needs_task(name: str) -> bool:
    return bool(registry.get_agent_task_filter(name) or registry.get_agent_metadata(name, "solo_mode"))


def registered(name: str) -> Factory:
    usable = [n for n in registry.get_agents() if not needs_task(n) and n not in VOICE_AGENTS]
    name = next((n for n in registry.get_agents() if n.lower() == name.lower()), name)
    if name in usable:
        factory: Factory = registry.get_agent_factory(name)
        return factory
    if name in VOICE_AGENTS:
        problem = f"{name} is a full-duplex agent, and the protocol takes turns"
    elif needs_task(name):
        problem = f"{name} reads the task, and a harness is never given the task"
    else:
        problem = f"tau2 has no agent named {name}"
    choices = ", ".join(f"tau2:{n}" for n in usable)
    raise UsageError(f"{problem}. Use {choices} or tau2:path/to/agent.py:factory.")


def candidates(module: ModuleType) -> list[str]:
    """The module's own factories or, when it has none, its own agent classes."""
    own = {n: v for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__}
    factories = [
        name
        for name, value in own.items()
        if inspect.isfunction(value) and "domain_policy" in inspect.signature(value).parameters
    ]
    return factories or [n for n, value in own.items() if hasattr(value, "generate_next_message")]


def import_module(name: str) -> ModuleType:
    """As `python -m` would, so that a package in the working folder is found."""
    sys.path.insert(0, os.getcwd())
    return importlib.import_module(name)


def find_factory(place: str, name: str) -> Factory:
    """`place` is a file, a module, or empty for tau2's registry. `name` may be empty for a file."""
    if not place:
        return registered(name)
    module = import_file(Path(place)) if place.endswith(".py") else import_module(place)
    found = candidates(module)
    if not name and len(found) == 1:
        name = found[0]
    factory: Factory | None = getattr(module, name, None) or registry.get_agent_factory(name)
    if not callable(factory):
        problem = f"has no factory or agent class {name}" if name else "does not have just one agent"
        advice = f"Name one of: {', '.join(found)}" if found else "Add create(tools, domain_policy)"
        raise UsageError(f"{place} {problem}. {advice}.")
    if inspect.isclass(factory) and issubclass(factory, FullDuplexAgent):
        raise UsageError(f"{name} is a full-duplex agent. Name one that has generate_next_message.")
    return factory


def accepted(factory: Factory, offered: set[str]) -> set[str]:
    """Which of the offered keywords a factory or a class takes."""
    is_class = isinstance(factory, type)
    # A constructor's **kwargs go on to those of its bases.
    chain = [vars(c).get("__init__") for c in getattr(factory, "__mro__", [])[:-1]]
    names: set[str] = set()
    for function in filter(None, chain if is_class else [factory]):
        parameters = inspect.signature(function).parameters
        names |= parameters.keys()
        if not any(p.kind is p.VAR_KEYWORD for p in parameters.values()):
            return offered & names
    return offered & names if is_class else offered


def build_agent(factory: Factory, tools: list[Any], policy: str, model: str) -> Any:
    offered: dict[str, object] = {"llm": f"openai/{model}", "llm_args": {}, "task": None}
    extras = {name: offered[name] for name in accepted(factory, set(offered))}
    return factory(tools=tools, domain_policy=policy, **extras)
