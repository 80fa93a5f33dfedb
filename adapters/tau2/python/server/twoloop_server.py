"""Serves one tau2 domain to the runner. The first request is always `load`."""

# An old Python must get as far as saying that it has no tau2.
from __future__ import annotations

import builtins
import gc
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from twoloop_episodes import Episodes
from twoloop_imports import UsageError, prepare_for_tau2, tau2_folder
from twoloop_pipe import Json, serve

handlers: dict[str, Callable[..., object]] = {}


def choose_data(domain: str, folders: list[str]) -> Path:
    """The first folder that has the domain. Variants, such as telecom-workflow, share its data."""
    names = {domain.lower(), domain.lower().split("-")[0]}
    holding = (f for f in folders if any(Path(f, "tau2/domains", n).is_dir() for n in names))
    return Path(next(holding, folders[0]))


def forgive_byte_order_marks() -> None:
    """tau2 opens its data with the default encoding, and fails on a file saved with a mark."""
    plain = builtins.open

    def lenient(file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
        if mode == "r" and not rest:
            options.setdefault("encoding", "utf-8-sig")
        return plain(file, mode, *rest, **options)

    builtins.open = lenient


def read_guidelines(folders: list[Path], with_tools: bool) -> str | None:
    name = f"tau2/user_simulator/simulation_guidelines{'_tools' if with_tools else ''}.md"
    file = next((folder / name for folder in folders if (folder / name).is_file()), None)
    return file.read_text("utf-8-sig").replace("<PERSONA_GUIDELINES>", "") if file else None


def load(name: str, data: list[str | None]) -> None:
    """`data` lists the folders to try, where None is that of tau2's own checkout."""
    own = tau2_folder().parent.parent / "data"
    folder = choose_data(name, [given or str(own) for given in data])
    os.environ["TAU2_DATA_DIR"] = str(folder)
    prepare_for_tau2()
    import twoloop_grading as grading
    from twoloop_domain import Domain

    forgive_byte_order_marks()
    try:
        domain = Domain(name)
    except FileNotFoundError as error:
        advice = "Point --data or TAU2_DATA_DIR at the data folder of a tau2-bench checkout"
        raise UsageError(f"tau2 cannot find {error.filename or error}. {advice}.") from None

    # Otherwise the collector walks all of tau2 and LiteLLM again while each database is built.
    gc.freeze()

    def describe() -> Json:
        about = domain.describe()
        guidelines = read_guidelines([folder, own], bool(about["userTools"]))
        return about | {"data": str(folder), "userGuidelines": guidelines}

    episodes = Episodes(domain.start)
    handlers.update(
        describe=describe,
        call=episodes.call,
        close=episodes.close,
        grade=lambda task, **episode: grading.grade(domain, domain.tasks[task], **episode),
        idle=lambda task, opening: grading.passes_idle(domain, domain.tasks[task], opening),
    )


if __name__ == "__main__":
    handlers["load"] = load
    serve(handlers)
