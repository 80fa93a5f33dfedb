"""Runs tau2's evaluators, each check apart. The runner multiplies those that count."""

import json
from typing import Any
from unittest import mock

from tau2.data_model.message import AssistantMessage, ToolMessage, UserMessage
from tau2.evaluator import evaluator_nl_assertions
from tau2.evaluator.evaluator_action import ActionEvaluator
from tau2.evaluator.evaluator_communicate import CommunicateEvaluator
from tau2.evaluator.evaluator_env import EnvironmentEvaluator

from twoloop_diff import differences, same_but_for_order, shortened
from twoloop_domain import Domain, to_call
from twoloop_pipe import Json

MAX_DIFFERENCES = 20


def check(name: str, failures: list[str]) -> Json:
    return {"name": name, "ok": not failures, "detail": "; ".join(failures) or None}


def to_messages(turns: list[Json]) -> list[Any]:
    messages = []
    for turn in turns:
        calls = [to_call({**call, "by": turn["by"]}, call["id"]) for call in turn["calls"]]
        kind, role = (UserMessage, "user") if turn["by"] == "user" else (AssistantMessage, "assistant")
        messages.append(kind(role=role, content=turn["text"], tool_calls=calls or None))
        messages += [
            ToolMessage(id=call["id"], role="tool", requestor=role, **call["result"])
            for call in turn["calls"]
        ]
    return messages


def state_of(environment: Any) -> Json:
    agent, user = (getattr(kit, "db", None) for kit in (environment.tools, environment.user_tools))
    state: Json = agent.model_dump() if agent else {}
    return state | ({"user_db": user.model_dump()} if user and user is not agent else {})


def compare_states(actual_environment: Any, expected_environment: Any) -> Json:
    """For states whose hashes differ. `same` is true when only a 2 against a 2.0 explains that."""
    actual, expected = state_of(actual_environment), state_of(expected_environment)
    found = list(differences(expected, actual))
    return {
        "same": not found and len({json.dumps(s, default=str) for s in (actual, expected)}) > 1,
        "stateDiff": [
            {"path": path, "expected": shortened(left), "actual": shortened(right)}
            for path, left, right in found[:MAX_DIFFERENCES]
        ],
        "orderOnly": bool(found) and all(same_but_for_order(left, right) for _, left, right in found),
    }


def grade_state(domain: Domain, task: Any, executed: list[Json]) -> Json:
    built = []

    def build(**options: bool) -> Any:
        built.append(domain.build(task, **options))
        return built[-1]

    history = (task.initial_state and task.initial_state.message_history) or []
    # Results are left out: tau2 would only compare them with those of its replay.
    blank = {"id": "", "result": {"content": ""}}
    turns = [{"by": call["by"], "text": None, "calls": [call | blank]} for call in executed]
    trajectory = [*history, *to_messages(turns)]
    info = EnvironmentEvaluator.calculate_reward(build, task, trajectory, strict_replay=False)

    compared: Json = {"same": True, "stateDiff": [], "orderOnly": False}
    if "DB" not in task.evaluation_criteria.reward_basis:
        compared["stateDiff"] = None
    elif not info.db_check.db_match:
        compared = compare_states(*built)
    unmet = [result.env_assertion for result in info.env_assertions or [] if not result.met]
    checks = [
        check("DB", [] if compared.pop("same") else ["the end state is not the expected one"]),
        check("ENV_ASSERTION", [a.message or f"{a.func_name} is not {a.assert_value}" for a in unmet]),
    ]
    return {"checks": checks, **compared}


def grade_conversation(task: Any, messages: list[Any]) -> list[Json]:
    actions = ActionEvaluator.calculate_reward(task, messages).action_checks or []
    said = CommunicateEvaluator.calculate_reward(task, messages).communicate_checks or []
    return [
        check("ACTION", [f"no call matches {c.action.name}" for c in actions if not c.action_match]),
        check("COMMUNICATE", [f"never said: {c.info}" for c in said if not c.met]),
    ]


def grader_prompt(task: Any, messages: list[Any]) -> list[Json]:
    """What tau2 would ask its grader model. The runner asks in its place, so that it is metered."""
    answer = AssistantMessage(role="assistant", content="{}")
    with mock.patch.object(evaluator_nl_assertions, "generate", return_value=answer) as generate:
        evaluator_nl_assertions.NLAssertionsEvaluator.calculate_reward(task, messages)
    return [{"role": m.role, "content": m.content} for m in generate.call_args.kwargs["messages"]]


def grade(domain: Domain, task: Any, turns: list[Json], executed: list[Json]) -> Json:
    """The checks in the task's reward basis. `executed` holds the calls that reached the tools."""
    criteria = task.evaluation_criteria
    basis = criteria.reward_basis if criteria else []
    result: Json = {"checks": [], "stateDiff": None, "orderOnly": False, "assertions": None}
    if not basis:
        return result
    messages = to_messages(turns)
    if "DB" in basis or "ENV_ASSERTION" in basis:
        result |= grade_state(domain, task, executed)
    checks = [*result["checks"], *grade_conversation(task, messages)]
    result["checks"] = [made for made in checks if made["name"] in basis]
    if "NL_ASSERTION" in basis and criteria.nl_assertions:
        prompt = grader_prompt(task, messages)
        result["assertions"] = {"texts": criteria.nl_assertions, "prompt": prompt}
    return result


def passes_idle(domain: Domain, task: Any, opening: list[Json]) -> bool | None:
    """Whether the opening alone earns the reward; None when that is for a grader model to say."""
    criteria = task.evaluation_criteria
    if criteria is None:
        return True
    basis = criteria.reward_basis
    checks = [c for c in grade_conversation(task, to_messages(opening)) if c["name"] in basis]
    # Building databases is slow, so it is left out where it cannot change the answer.
    writes = any(action.name in domain.write_tools for action in criteria.actions or [])
    db_counts = "DB" in basis and writes
    if not all(made["ok"] for made in checks) or (db_counts and domain.surely_changes_state(task)):
        return False
    if db_counts or ("ENV_ASSERTION" in basis and criteria.env_assertions):
        checks = grade_state(domain, task, [])["checks"]
        if not all(made["ok"] for made in checks if made["name"] in basis):
            return False
    return None if "NL_ASSERTION" in basis and criteria.nl_assertions else True
