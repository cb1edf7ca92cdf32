"""Run code on floats, and look for side effects that the JIT compiler's generated code would omit.

Generated code repeats the arithmetic of one run and nothing else. So the audit rejects a call such
as `print` or `random`, and a change to a variable that outlives the run. It cannot find every side
effect, which is why a user's code is compiled only on request.

>>> calls = []
>>> audit = Audit(allow_user_code=True)
>>> audit.run(lambda: calls.append(1))
>>> audit.check_side_effects()  # doctest: +ELLIPSIS
Traceback (most recent call last):
minineuron.compiler.errors.NotCompilableError: ...the code changes `calls`...
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from types import CodeType, FrameType, LazyImportType, ModuleType
from typing import Any, NamedTuple

from ..optimizers import Optimizer
from ..value import Value
from .errors import NotCompilableError, find_location, is_package_code
from .primitives import Noise  # a random generator whose calls generated code can repeat

PURE_MODULES = {"builtins", "math", "itertools", "_operator", "_functools", "_abc", "_bisect"}
IMPURE_BUILTINS = {"print", "open", "input", "next", "exec", "eval", "breakpoint"}
CONTAINERS = list, set, dict, deque
BUILTIN_TYPES = (*CONTAINERS, tuple, frozenset, str, float, int)
_NOISE_METHODS = Noise.random.__code__, Noise.gauss.__code__
_MISSING = object()


class Snapshot(NamedTuple):
    """The contents of a namespace, container or closure when the code first reached it."""

    owner: object
    contents: dict[Any, object]
    name: str  # the variable that refers to `owner`, or "" for a namespace
    location: str  # the file and line to report if the contents change


class _FirstRowAuditList[T](list[T]):
    """A list whose iterator disables the slow profiling hook after the first item."""

    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        yield self[0]
        hook = sys.getprofile()
        sys.setprofile(None)
        yield from self[1:]
        sys.setprofile(hook)


class Audit:
    """Observes one run. The objects in `mutable` may change during it."""

    def __init__(self, allow_user_code: bool, mutable: Iterable[object] = ()):
        self._allow_user_code = allow_user_code
        self._error: NotCompilableError | None = None
        self._visited = {id(x): x for x in mutable}  # The reference keeps each id unique.
        self._snapshots: list[Snapshot] = []
        self._nested_functions: set[CodeType] = set()
        self._skipped_frame: FrameType | None = None  # Events are ignored until it returns.
        self._rng_states: dict[Random, tuple[object, ...]] = {}  # of each Noise, before the run

    def run[T](self, function: Callable[..., T], *args: object) -> T:
        """Return function(*args), while the profiling hook reports each call that it makes."""
        profiler = sys.getprofile()
        sys.setprofile(self._handle_event)
        try:
            return function(*args)
        finally:
            sys.setprofile(profiler)

    def restrict_to_first_row[T](self, batch: Sequence[T]) -> Sequence[T]:
        """Return `batch` as a list whose iteration suspends the audit after the first row."""
        return _FirstRowAuditList(batch)

    def check_side_effects(self) -> None:
        """Raise NotCompilableError if there has been a side effect."""
        if self._error:
            raise self._error
        for owner, before, name, location in self._snapshots:
            after = _get_contents(owner)
            for key in after | before:
                old = before.get(key, _MISSING)
                if after.get(key, _MISSING) is not old and type(old) is not LazyImportType:
                    raise NotCompilableError(f"the code changes `{name or key}`", location)

    def restore_variables(self) -> None:
        """Restore the variables that tracing may have overwritten with symbolic floats."""
        for owner, before, _, _ in self._snapshots:
            if isinstance(owner, dict):
                owner.update(before)

    def restore_rng_states(self) -> None:
        """Restore each Noise generator, so that generated code repeats the same samples."""
        for rng, state in self._rng_states.items():
            rng.setstate(state)

    def _handle_event(self, frame: FrameType, event: str, builtin: Any) -> None:
        if self._skipped_frame:
            if event == "return" and frame is self._skipped_frame:
                self._skipped_frame = None
        elif event == "call":
            self._handle_call(frame)
        elif event == "c_call" and builtin is not isinstance and not _mutates_only_args(builtin):
            if isinstance(getattr(builtin, "__self__", None), Random):
                self._reject("the code draws a random number: use Noise", frame)
            elif frame.f_globals is not globals():
                self._reject(f"the code calls `{builtin.__name__}`", frame)

    def _handle_call(self, frame: FrameType) -> None:
        code = frame.f_code
        if id(code) in self._visited and code.co_varnames[:1] != ("self",):
            return
        if code.co_filename.startswith("<frozen importlib"):
            self._skipped_frame = frame  # A lazy import is not a side effect.
        elif code in _NOISE_METHODS:
            self._skipped_frame, rng = frame, frame.f_locals["self"].rng
            if rng not in self._rng_states:
                self._rng_states[rng] = rng.getstate()
        elif self._allow_user_code or is_package_code(frame):
            self._snapshot_frame(frame)
        else:
            self._reject("your own code runs eagerly, unless you pass compiled=True", frame)

    def _reject(self, reason: str, frame: FrameType) -> None:
        self._error = NotCompilableError(reason, find_location(frame))
        sys.setprofile(None)

    def _snapshot_frame(self, frame: FrameType) -> None:
        """Snapshot what a function can reach: its globals, its closure, `self` and its class."""
        code = frame.f_code
        if id(code) not in self._visited:
            self._visited[id(code)] = code
            self._nested_functions.update(c for c in code.co_consts if isinstance(c, CodeType))
            self._snapshot(frame.f_globals, "", frame)
            for name in code.co_names:
                self._snapshot(frame.f_globals.get(name), name, frame)
            if code not in self._nested_functions:  # Such a closure does not outlive the run.
                self._snapshot_with_members(frame, frame)
        if code.co_varnames[:1] == ("self",):
            instance = frame.f_locals.get("self")
            if code.co_name == "__init__":  # An object that the run creates may change.
                self._visited[id(instance)] = instance
            elif id(instance) not in self._visited and hasattr(instance, "__dict__"):
                self._snapshot_with_members(instance, frame)
                self._snapshot_with_members(type(instance), frame)

    def _snapshot_with_members(self, owner: object, frame: FrameType) -> None:
        self._snapshot(owner, "", frame)
        for name, member in _get_contents(owner).items():
            self._snapshot(member, name, frame)

    def _snapshot(self, owner: object, name: str, frame: FrameType) -> None:
        if id(owner) in self._visited or isinstance(owner, ModuleType | LazyImportType):
            return
        self._visited[id(owner)] = owner
        namespace = getattr(owner, "__dict__", None)
        if type(namespace) is dict and not isinstance(owner, (Value, *CONTAINERS)):
            owner, name = namespace, ""
        self._snapshots.append(Snapshot(owner, _get_contents(owner), name, find_location(frame)))


def _get_contents(owner: object) -> dict[Any, object]:
    """Return a shallow copy, as a dict, of a container's items or an object's variables."""
    match owner:
        case dict():
            return dict(owner)
        case list() | set() | deque():
            return dict(enumerate(owner))
        case FrameType():
            return {name: owner.f_locals.get(name) for name in owner.f_code.co_freevars}
        case Value():
            return {"data": owner.data}
        case Optimizer():  # Its other fields change in every step.
            return {"rule": owner.rule, **getattr(owner, "__dict__", {})}
    return dict(getattr(owner, "__dict__", {}))


def _mutates_only_args(builtin: Any) -> bool:
    """Return whether a function written in C can change nothing but its arguments."""
    owner = getattr(builtin, "__self__", None)
    if isinstance(owner, BUILTIN_TYPES) or any(owner is kind for kind in BUILTIN_TYPES):
        return True
    is_listed = builtin.__module__ in PURE_MODULES and builtin.__name__ not in IMPURE_BUILTINS
    return is_listed or builtin.__name__ == "__new__"
