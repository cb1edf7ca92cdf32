"""Traceable replacements for indexing and for `random`, so that a loss can be compiled.

The compiler traces a loss by running it on tracers: symbolic floats that record each operation.

>>> pick([[1, 2], [3, 4]], 1)
[3, 4]
>>> Noise(seed=5).random() == Noise(seed=5).random()
True
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any

from ..net import create_rng
from ..ops import Number, Op, Operand
from ..value import Value

type Sampler = Callable[[], float]

# During a trace, this records a call of a sampler and returns a tracer for its result.
RECORD_SAMPLE = ContextVar[Callable[[Sampler], Number] | None]("record_sample", default=None)


def pick[T](table: Sequence[T], i: Number) -> T:
    """Return table[i], in a form that can be compiled if `i` depends on the input row.

    The entries of `table` are Values (autograd scalars), or lists of them.
    """
    i = i.data if isinstance(i, Value) else i
    if not isinstance(i, Operand):  # It is a concrete number, not a tracer.
        return table[int(_validate_index(i, len(table)))]
    index = _validate_index_op(i, len(table))
    # This is None unless the generated code stores `table` as one list, which it can index.
    entry: T | None = index.tape.record_lookup(table, index)
    return _select_entry(index, table) if entry is None else entry


def _validate_index(i: float, length: float) -> float:
    if isinstance(i, str) or not (0 <= i < length and i % 1 == 0):
        raise ValueError(f"pick needs an integer from 0 to {length - 1:.0f}, not {i!r}")
    return float(i)


def _select_entry(index: Number, entries: Sequence[Any]) -> Any:
    """Return entries[index] for a tracer `index`. Lists are selected item by item."""
    if not isinstance(entries[0], list | tuple):
        return _select_op(index, *entries)
    if len(set(map(len, entries))) > 1:
        raise ValueError("pick's entries differ in length")
    return [_select_entry(index, column) for column in zip(*entries)]


# Op takes a name, the function y = f(*args), and a function of (*args, y) for each dy/d(arg).
_validate_index_op = Op("index", _validate_index, lambda i, length, y: [0.0, 0.0])
_is_zero_op = Op("is_zero", lambda x: 1.0 if x == 0.0 else 0.0, lambda x, y: [0.0])
_select_op = Op(
    "select",
    lambda index, *entries: entries[int(index)],
    lambda index, *args: [0.0, *[_is_zero_op(index - k) for k in range(len(args) - 1)]],
)


class Noise:
    """Random numbers for a loss. Compiled and eager runs draw the same sequence."""

    def __init__(self, seed: int | None = 0):
        self.rng = create_rng(seed)

    def random(self) -> Number:
        """Return a sample from the uniform distribution on [0, 1)."""
        return _sample(self.rng.random)

    def gauss(self, mean: Number = 0.0, spread: Number = 1.0) -> Number:
        """Return a sample from the normal distribution whose standard deviation is `spread`."""
        return mean + spread * _sample(partial(self.rng.gauss, 0.0, 1.0))


def _sample(sampler: Sampler) -> Number:
    record = RECORD_SAMPLE.get()
    return record(sampler) if record else sampler()
