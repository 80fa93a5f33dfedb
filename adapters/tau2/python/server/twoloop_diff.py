"""Where two database states differ, in the same form as the bundled airline gives."""

import json
from collections.abc import Iterator

MAX_VALUE_CHARACTERS = 1000

Difference = tuple[str, object, object]


def differences(expected: object, actual: object, path: str = "") -> Iterator[Difference]:
    """Lists of another length or order are given whole.

    2 equals 2.0, since arguments that come as JSON do not keep them apart.
    """
    prefix = f"{path}." if path else ""
    if expected == actual:
        return
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            if key in expected and key in actual:
                yield from differences(expected[key], actual[key], f"{prefix}{key}")
            else:
                yield f"{prefix}{key}", expected.get(key), actual.get(key)
    elif (
        isinstance(expected, list)
        and isinstance(actual, list)
        and len(expected) == len(actual)
        and not same_but_for_order(expected, actual)
    ):
        for index, (left, right) in enumerate(zip(expected, actual, strict=True)):
            yield from differences(left, right, f"{prefix}{index}")
    else:
        yield path, expected, actual


def same_but_for_order(expected: object, actual: object) -> bool:
    if not isinstance(expected, list) or not isinstance(actual, list) or len(expected) != len(actual):
        return False
    return all(expected.count(item) == actual.count(item) for item in expected)


def shortened(value: object) -> object:
    text = json.dumps(value, default=str)
    fits = len(text) <= MAX_VALUE_CHARACTERS and "NaN" not in text and "Infinity" not in text
    return value if fits else f"{text[:MAX_VALUE_CHARACTERS]}…"
