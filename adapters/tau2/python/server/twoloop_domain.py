"""One tau2 domain: its tasks, and fresh environments for them."""

import contextlib
import functools
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tau2.data_model.message import ToolCall
from tau2.data_model.tasks import Task
from tau2.registry import registry
from tau2.runner import build
from tau2.utils.utils import get_dict_hash, get_tau2_version

from twoloop_episodes import Execute
from twoloop_imports import UsageError, import_file, source_files
from twoloop_pipe import Json

Loader = Callable[..., Any]
# Its default retrieval calls an embedding provider, and this process has no key.
KNOWLEDGE_DOMAIN, KNOWLEDGE_RETRIEVAL = "banking_knowledge", "bm25"


def find_loaders(name: str) -> tuple[Loader, Loader, Loader | None]:
    """The environment's, the tasks' and the splits' loader, from a file or tau2's registry."""
    if name.endswith(".py"):
        module = import_file(Path(name))
        for required in ("get_environment", "get_tasks"):
            if not hasattr(module, required):
                raise UsageError(f"{name} does not define {required}(). See docs/suites.md.")
        return module.get_environment, module.get_tasks, getattr(module, "get_tasks_split", None)
    domains = registry.get_domains()
    known = next((domain for domain in domains if domain.lower() == name.lower()), None)
    if known is None:
        choices = ", ".join(f"tau2:{domain}" for domain in domains)
        raise UsageError(f"tau2 has no domain {name}. Use {choices} or tau2:path/to/domain.py.")
    return (
        registry.get_env_constructor(known),
        registry.get_tasks_loader(known),
        registry.get_task_splits_loader(known),
    )


def to_call(call: Json, call_id: str = "") -> Any:
    requestor = "user" if call["by"] == "user" else "assistant"
    return ToolCall(id=call_id, name=call["name"], arguments=call["arguments"], requestor=requestor)


class Domain:
    def __init__(self, name: str) -> None:
        self._constructor, load_tasks, load_splits = find_loaders(name)
        self._is_knowledge = name.lower() == KNOWLEDGE_DOMAIN
        self.notes: list[str] = []
        if self._is_knowledge:
            self.notes.append(f"Documents are retrieved by tau2's {KNOWLEDGE_RETRIEVAL} variant.")
        self.pristine = self.build(None)
        self.tasks = self._load_tasks(load_tasks)
        try:
            self.splits: dict[str, list[str]] = (load_splits and load_splits()) or {}
        except FileNotFoundError:
            self.splits = {}

    def _load_tasks(self, load: Loader) -> dict[str, Any]:
        try:
            # Without None, a loader gives only its default split.
            tasks = load(None) if inspect.signature(load).parameters else load()
        except FileNotFoundError as error:
            small = Path(error.filename or "").with_name("tasks_small.json")
            if not small.is_file():
                raise
            tasks = json.loads(small.read_text(encoding="utf-8-sig"))
            self.notes.append(f"The data has no tasks.json, so these tasks are {small.name}'s.")
        by_id = {task.id: task for task in map(Task.model_validate, tasks)}
        if len(by_id) < len(tasks):
            raise UsageError("Two of the domain's tasks have the same id. Give each its own.")
        return by_id

    def build(self, task: Any, solo_mode: bool = False) -> Any:
        """An environment before the task's initial state. tau2's evaluator passes `solo_mode`."""
        if not self._is_knowledge:
            return self._constructor()
        logged = build._derive_read_log_allowlist(task) if task else None
        return self._constructor(retrieval_variant=KNOWLEDGE_RETRIEVAL, read_log_allowlist=logged)

    def start(self, task_id: str) -> Execute:
        task = self.tasks[task_id]
        environment = self.build(task)
        if state := task.initial_state:
            history = state.message_history or []
            environment.set_state(state.initialization_data, state.initialization_actions, history)

        def execute(call: Json) -> Json:
            response = environment.get_response(to_call(call))
            return {"content": response.content or "", "error": response.error}

        return execute

    def surely_changes_state(self, task: Any) -> bool:
        """Whether the expected actions change the database, at a quarter of the cost of a grade."""
        if task.initial_state:
            return False
        environment = self.build(task)
        for action in task.evaluation_criteria.actions or []:
            with contextlib.suppress(Exception):
                environment.make_tool_call(action.name, action.requestor, **action.arguments)
        return bool(environment.get_db_hash() != self._pristine_hash)

    @functools.cached_property
    def _pristine_hash(self) -> object:
        return self.pristine.get_db_hash()

    @functools.cached_property
    def write_tools(self) -> list[str]:
        toolkits = filter(None, (self.pristine.tools, self.pristine.user_tools))
        return [name for kit in toolkits for name in kit.tools if kit.tool_mutates_state(name)]

    def describe(self) -> Json:
        environment = self.pristine
        user_tools = environment.get_user_tools() if environment.user_tools else []
        toolkits = [kit for kit in (environment.tools, environment.user_tools) if kit]
        files = source_files(*map(type, [environment, *toolkits]))
        code = {name: file for name, file in files.items() if not Path(file).name.startswith("twoloop_")}
        return {
            "domain": environment.get_domain_name(),
            "version": get_tau2_version(),
            "policy": environment.get_policy(),
            "tools": [tool.openai_schema for tool in environment.get_tools()],
            "userTools": [tool.openai_schema for tool in user_tools],
            "writeTools": self.write_tools,
            # Messages are stamped when they are read, so a default would change the data's hash.
            "tasks": [t.model_dump(mode="json", exclude_unset=True) for t in self.tasks.values()],
            "splits": self.splits,
            "notes": self.notes,
            "stateHashes": [kit.get_db_hash() for kit in toolkits if kit.db is not None],
            "codeHash": get_dict_hash({name: Path(file).read_bytes() for name, file in code.items()}),
        }
