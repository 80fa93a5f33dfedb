"""Imports tau2 and a user's code, for the agent harness and for the domain server.

Modules here are named twoloop_*, because they share sys.path with the user's own.
"""

import importlib
import importlib.util
import os
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

START_UP_HOOKS = {"sitecustomize", "usercustomize"}


class UsageError(Exception):
    """Something that the user can put right. The message says how."""


def tau2_folder() -> Path:
    """Where the tau2 package is, found without the seconds that importing it takes."""
    spec = importlib.util.find_spec("tau2")
    # Any folder named tau2, such as a data folder, would pass for a package without an origin.
    if spec is None or spec.origin is None:
        raise UsageError(
            f"{sys.executable} has no tau2 package. Set TAU2_PYTHON to a Python that has "
            "tau2-bench v1.0.1 installed, such as /path/to/tau2-bench/.venv/bin/python."
        )
    return Path(spec.origin).parent


def prepare_for_tau2() -> None:
    """Call before tau2 or LiteLLM is imported: both read .env files, log and download on import."""
    tau2_folder()
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

    import dotenv
    from loguru import logger

    # A .env file is where the provider's key lives.
    dotenv.load_dotenv = lambda *_args, **_options: False
    logger.remove()


def import_file(path: Path) -> ModuleType:
    """Imports a file so that its imports of its neighbours work, relative ones included."""
    root, names = path.parent, [] if path.stem == "__init__" else [path.stem]
    while (root / "__init__.py").is_file():
        root, names = root.parent, [root.name, *names]
    sys.path.insert(0, str(root))
    if len(names) > 1 or path.stem == "__init__":
        return importlib.import_module(".".join(names))

    name = f"user_{path.stem}" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise UsageError(f"{path} is not a Python file.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def source_files(*owners: object) -> dict[str, str]:
    """The files that decide behaviour, by module name, for a fingerprint.

    They are every imported module that is not installed or part of tau2, and the modules that
    define `owners` wherever those are.
    """
    installed = [sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")]
    foreign = [folder.resolve() for folder in (*map(Path, installed), tau2_folder())]
    named = {getattr(owner, "__module__", None) for owner in owners}
    files = {}
    for name, module in list(sys.modules.items()):
        # Not getattr: some packages import more of themselves on any attribute access.
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if not isinstance(file, str) or not os.path.isfile(file) or name in START_UP_HOOKS:
            continue
        path = Path(file).resolve()
        packaged = {"site-packages", "dist-packages"} & set(path.parts)
        if name in named or not (packaged or any(map(path.is_relative_to, foreign))):
            files[name] = str(path)
    return files
