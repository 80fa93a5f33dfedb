"""Answers requests from the runner, one at a time: a line of JSON on stdin, a line on stdout."""

import json
import os
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from twoloop_imports import UsageError

Json = dict[str, Any]


def answer(handlers: Mapping[str, Callable[..., object]], request: Json) -> str:
    try:
        result = handlers[request["method"]](**request["params"])
        return json.dumps({"result": result}, default=str, allow_nan=False)
    except UsageError as error:
        return json.dumps({"usage": str(error)})
    except Exception:
        return json.dumps({"failure": traceback.format_exc(limit=-4)})


def serve(handlers: Mapping[str, Callable[..., object]]) -> None:
    """Returns when the runner closes the pipe. If it dies during a request, its watchdog ends this."""
    # The pipes move aside, so that a domain that prints or reads cannot disturb them.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "w", encoding="ascii") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for line in requests:
            text = answer(handlers, json.loads(line))
            # The first line feed ends anything that a start-up hook printed.
            print(f"\n{text}", file=answers, flush=True)
