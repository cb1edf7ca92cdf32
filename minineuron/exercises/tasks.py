"""Compare a solution with a reference, and identify its mistakes by reproducing its results.

A case is Python source whose last line is an expression. It runs in the namespace of the solution
and in that of the reference. The reference injects a known mistake where `is_injected` is true.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from contextvars import ContextVar
from enum import StrEnum
from io import StringIO
from itertools import combinations, islice
from math import isclose
from typing import Any, NamedTuple

from ..i18n.messages import Message

IMPORT_TASK = Message("loading the file")  # It is reported only if it fails.
MAX_TEXT_LENGTH = 400
MAX_ITEM_COUNT = 50
TOLERANCE = 1e-6

type Namespace = dict[str, Any]

_active_mistakes = ContextVar[Sequence[str]]("active_mistakes", default=())
_queried_mistakes: list[str] = []


class Task(NamedTuple):
    """One part of an exercise, or one check of a student's edits to this package."""

    name: str
    cases: Sequence[str]
    expected: Mapping[str, object] = frozendict()  # by case; if empty, from the reference
    implied_mistake: str = ""  # reported for an unexplained failure if all earlier tasks passed


class Status(StrEnum):
    """The outcome of a task."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_STARTED = "not-started"  # The student has not implemented it.
    ERROR = "error"  # The solution raised an exception.
    TIMEOUT = "timeout"
    CRASHED = "crashed"  # The process that ran it died.
    NOT_RUN = "not-run"  # The checker ended before this task.


class Result(NamedTuple):
    """A task's status, with the details of its smallest failing case."""

    task: str
    status: Status
    input: str | None = None
    expected: object = None
    actual: object = None
    mistakes: Sequence[str] = ()
    error: str | None = None
    file: str | None = None
    line: int | None = None
    output: str = ""  # what the solution printed for `input`
    similar_name: str | None = None  # what the solution defines instead of a missing name


class BoundedOutput(StringIO):
    """A stream that discards all but the first MAX_TEXT_LENGTH characters."""

    def write(self, text: str) -> int:
        """Append as much of `text` as fits."""
        super().write(text[: MAX_TEXT_LENGTH - self.tell()])
        return len(text)


def is_injected(name: str) -> bool:
    """Return whether the mistake `name` is active, and record it as a candidate.

    "name:variant" is one form of the mistake "name".
    """
    if name not in _queried_mistakes:
        _queried_mistakes.append(name)
    return name in _active_mistakes.get()


def evaluate_case(case: str, namespace: Namespace, output: BoundedOutput | None = None) -> object:
    """Run `case` in a copy of `namespace`, and return the value of its last line."""
    statements, _, expression = case.rpartition("\n")
    scope = dict(namespace)
    with redirect_stdout(output), redirect_stderr(output):
        exec(statements, scope)
        return _normalize_result(eval(expression, scope))


def _normalize_result(result: Any, depth: int = 0) -> object:
    """Return `result` as numbers, lists, tuples and text, of bounded size."""
    if result is None or (type(result) is int and abs(result) < 1e15):
        return result
    if not isinstance(result, str | Mapping):
        if isinstance(result, Iterable) and depth < 2:
            items = [_normalize_result(item, depth + 1) for item in islice(result, MAX_ITEM_COUNT)]
            return tuple(items) if isinstance(result, tuple) else items
        with suppress(TypeError):
            return float(result)
    return repr(result)[:MAX_TEXT_LENGTH]


def is_close(actual: object, expected: object) -> bool:
    """Return whether two results have the same structure, and numbers within TOLERANCE."""
    match actual, expected:
        case [*first], [*second]:
            return len(first) == len(second) and all(map(is_close, first, second, strict=True))
        case int(x) | float(x), int(y) | float(y):
            return isclose(x, y, rel_tol=TOLERANCE, abs_tol=TOLERANCE / 100)
    return actual == expected


def get_shape(result: object) -> object:
    """Return the nesting of `result`, with the type of each item. Every number counts as float."""
    if isinstance(result, list | tuple):
        return list(map(get_shape, result))
    return float if isinstance(result, int) else type(result)


def is_rounded(actual: Any, expected: Any, digit_count: int) -> bool:
    """Return whether `actual` is `expected` with each number rounded. A tie can go either way."""
    if isinstance(expected, list | tuple):
        return all(is_rounded(x, y, digit_count) for x, y in zip(actual, expected))
    if not isinstance(expected, float):
        return bool(actual == expected)
    return any(actual == round(expected + offset, digit_count) for offset in (-1e-12, 1e-12))


def identify_mistakes(actual_by_case: Mapping[str, object], reference: Namespace) -> list[str]:
    """Return one or two mistakes with which `reference` reproduces every result, or else []."""
    _queried_mistakes.clear()
    for case in actual_by_case:
        evaluate_case(case, reference)
    candidates = _queried_mistakes.copy()  # Of two with the same effect, the first is named.
    for mistakes in [*combinations(candidates, 1), *combinations(candidates, 2)]:
        with _active_mistakes.set(mistakes), suppress(ArithmeticError):
            if all(is_close(x, evaluate_case(c, reference)) for c, x in actual_by_case.items()):
                return list(dict.fromkeys(name.partition(":")[0] for name in mistakes))
    return []
