"""Run code on tracers (symbolic floats), without storing a tracer in any of the model's objects.

The traced code receives a copy of each parameter's fields. The copy is private to the tracing
thread, so other threads, and all code after the trace, see only floats. Unlike a deep copy of the
model, it also reaches the Values that a loss refers to through closures and global variables.
"""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain, count
from threading import RLock
from typing import Any

from ..optimizers import Optimizer
from ..value import Value, sort_topologically
from .audit import Audit
from .errors import NotCompilableError, find_location, require
from .primitives import RECORD_SAMPLE
from .tape import Tape

SPARSE_ZERO_FRACTION = 0.3  # An input that is 0 in more of the rows than this counts as sparse.
_LOCK = RLock()  # A trace replaces the classes of objects that another thread may audit.
_COPIES = ContextVar[dict[str, dict[int, object]]]("copies")  # field -> id(object) -> value
_COPIED_FIELDS = "data", "grad", "rate", *Optimizer.__slots__


@cache
def _create_copying_class(base: type) -> type:
    """Return a subclass of `base` in which a tracing thread writes to a copy of each field."""

    def create_property(name: str) -> property:
        slot = getattr(base, name)

        def get_field(self: object) -> object:
            copies = _COPIES.get(None)
            if copies and id(self) in copies[name]:
                return copies[name][id(self)]
            return slot.__get__(self)

        def set_field(self: object, value: object) -> None:
            if copies := _COPIES.get(None):
                copies[name][id(self)] = value
            else:
                slot.__set__(self, value)

        return property(get_field, set_field)

    fields = {name: create_property(name) for name in _COPIED_FIELDS if hasattr(base, name)}
    return type(base.__name__, (base,), {"__slots__": (), **fields})


@contextmanager
def trace(tape: Tape, audit: Audit) -> Iterator[Callable[[Iterable[object]], None]]:
    """Enter a trace. Yield a function that makes the fields of Values and Optimizers copy-on-write.

    `tape` records the operations and random samples, and `audit` detects side effects. The code has
    already run on floats, so any error is due to tracers. It is raised as a NotCompilableError.
    """
    originals: dict[int, tuple[object, type]] = {}

    def enable_copy_on_write(objects: Iterable[object]) -> None:
        for item in objects:
            if id(item) not in originals:
                original_class: type = type(item)
                originals[id(item)] = item, original_class
                item.__class__ = _create_copying_class(original_class)

    copies: dict[str, dict[int, object]] = {name: {} for name in _COPIED_FIELDS}
    with _COPIES.set(copies), RECORD_SAMPLE.set(tape.record_sample):
        try:
            yield enable_copy_on_write
        except NotCompilableError as error:
            tape.error = tape.error or error
        except Exception as error:
            traceback = error.__traceback__
            while traceback and traceback.tb_next:
                traceback = traceback.tb_next
            location = find_location(traceback and traceback.tb_frame)
            tape.error = tape.error or NotCompilableError(f"tracing failed ({error})", location)
        finally:
            for item, original_class in originals.values():
                item.__class__ = original_class
    try:
        if tape.error:
            raise tape.error
        audit.check_side_effects()
    except NotCompilableError:
        audit.restore_variables()
        raise


@contextmanager
def lock_compiler() -> Iterator[None]:
    """Exclude other threads' audits and traces, and pause the garbage collector, for speed."""
    with _LOCK:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_enabled:
                gc.enable()


def find_all_leaf_values() -> list[Value]:
    """Return every leaf Value (autograd scalar) in the process, as a function may read any."""
    values = [x for x in gc.get_objects() if issubclass(type(x), Value)]
    return [value for value in values if getattr(value, "op", True) is None]


class InputPattern:
    """An unpacking pattern such as [x1, [x2, x3]], with a variable for each number of a sample.

    `samples` are the input rows, or their targets. All must have the same nested shape.
    """

    def __init__(self, samples: Sequence[Any], prefix: str):
        self._fresh_names = (f"{prefix}{i}" for i in count(1))
        self._sparse_names: list[str] = []
        self._names = self._create_names(samples)
        self.unpacking_target = str(self._names).replace("'", "")

    def _create_names(self, column: Sequence[Any]) -> Any:
        subset = column[:: 1 + len(column) // 100]
        if _are_numbers(column):
            name = next(self._fresh_names)
            if subset.count(0.0) > SPARSE_ZERO_FRACTION * len(subset):
                self._sparse_names.append(name)
            return name
        are_lists = set(map(type, column)) <= {list, tuple}
        require(are_lists, "each row and its targets must be lists of numbers")
        require(len(set(map(len, column))) == 1, "the rows differ in length")
        if _are_numbers(chain.from_iterable(column)):  # Transposing every row would be slow.
            column = subset
        return list(map(self._create_names, zip(*column)))

    def create_tracers(self, tape: Tape) -> Any:
        """Return a sample whose numbers are tracers."""

        def convert(names: Any) -> Any:
            return list(map(convert, names)) if type(names) is list else tape.variable(names)

        tape.sparse_inputs += self._sparse_names
        return convert(self._names)


def _are_numbers(items: Iterable[object]) -> bool:
    return all(issubclass(item_type, int | float) for item_type in set(map(type, items)))


def create_variable_names(parameters: list[Value]) -> list[str]:
    """Return the parameters' names if all are like w1 or b1, and so safe in code.

    Otherwise return w1, w2, ...
    """
    names = [str(p.name) for p in parameters]
    if len(set(names)) == len(names) and all(map(re.compile("[wb][0-9]+").fullmatch, names)):
        return names
    return [f"w{i + 1}" for i in range(len(names))]


def find_branching_derivative(y: Value) -> str:
    """Return the name of an operation in the graph of `y` whose derivative rule branches, or ""."""
    for op, node in {node.op: node for node in sort_topologically(y)}.items():
        assert op
        tracer = Tape().variable("x")
        try:
            op.derivatives(*[tracer if isinstance(x, Value) else x for x in (*node.args, node)])
        except NotCompilableError:
            return op.name
    return ""
