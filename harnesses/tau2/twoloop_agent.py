"""Runs a half-duplex tau2 agent as a harness: twoloop_agent.py PLACE NAME [--describe].

With --describe it only finds the agent, and prints what its fingerprint needs as a last line of JSON.
"""

import gc
import importlib.metadata
import json
import sys

from twoloop_gateway import route_litellm
from twoloop_imports import UsageError, prepare_for_tau2, source_files


def describe(place: str, name: str) -> dict[str, object]:
    try:
        prepare_for_tau2()
        from tau2.utils import llm_utils, utils

        from twoloop_factory import find_factory

        # The loop is part of every agent's fingerprint.
        from twoloop_loop import play

        sources = source_files(find_factory(place, name), play, llm_utils.generate)
    except UsageError as error:
        return {"error": str(error)}
    versions = f"tau2 {utils.get_tau2_version()}, LiteLLM {importlib.metadata.version('litellm')}"
    return {"sources": sources, "versions": versions}


def run(place: str, name: str) -> None:
    prepare_for_tau2()
    route_litellm()
    from loguru import logger

    from twoloop_factory import find_factory
    from twoloop_loop import play

    # The runner prices requests, so tau2's complaint that it cannot is left out.
    logger.add(sys.stderr, level="INFO", filter=lambda log: log["function"] != "get_response_cost")
    play(find_factory(place, name))
    # Collecting all of LiteLLM at exit can outlast the time that a harness has to leave.
    gc.freeze()


if __name__ == "__main__":
    if "--describe" in sys.argv[3:]:
        print("\n" + json.dumps(describe(*sys.argv[1:3])))
    else:
        run(*sys.argv[1:3])
