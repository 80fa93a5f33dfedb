"""The live state of episodes, kept only as a cache: each request says all that came before it."""

from collections.abc import Callable

from twoloop_pipe import Json

Execute = Callable[[Json], Json]
# An airline database takes about 26 MiB.
MAX_LIVE = 32


class Episodes:
    """Rebuilds an episode that it does not hold, after a restart or an eviction, from its calls."""

    def __init__(self, start: Callable[[str], Execute]) -> None:
        self._start = start
        self._live: dict[int, tuple[Execute, int]] = {}

    def call(self, episode: int, task: str, earlier: list[Json], call: Json, limit: int) -> Json:
        """The call's result, cut off just past `limit` bytes: enough to show that it is too long."""
        execute, count = self._live.pop(episode, (None, 0))
        if execute is None or count != len(earlier):
            execute = self._start(task)
            for past in earlier:
                execute(past)
        result = execute(call)
        self._live[episode] = (execute, len(earlier) + 1)
        if len(self._live) > MAX_LIVE:
            del self._live[next(iter(self._live))]
        return {**result, "content": result["content"][: limit + 1]}

    def close(self, episode: int) -> None:
        self._live.pop(episode, None)
