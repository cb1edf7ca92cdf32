"""Argument validation. In each function, `name` identifies the argument in the error message."""

import math
import reprlib
from array import array
from collections.abc import Collection, Sized
from contextlib import suppress
from itertools import chain
from typing import Any

from .activations import ActivationSpec, get_activation
from .i18n.messages import Argument, Message
from .losses import Loss, get_loss_function
from .net import Row, Rows, get_rows, validate_row
from .training import Example

type Name = str | Argument  # An Argument is a parameter name that the CLI displays as its flag.


def validate_integer(name: Name, value: Any, minimum: int = 1, maximum: float = math.inf) -> int:
    """Return `value` as an int in [minimum, maximum]."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        text = reprlib.repr(value)
        raise TypeError(Message("{name} must be an integer, not {value}", name=name, value=text))
    fields = {"name": name, "value": value}
    if value < minimum:
        raise ValueError(Message("{name} must be at least {n}, not {value}", n=minimum, **fields))
    if value > maximum:
        raise ValueError(Message("{name} must be at most {n:,}, not {value}", n=maximum, **fields))
    return int(value)


def validate_positive(name: Name, value: Any, allow_zero: bool = False) -> float:
    """Return `value` as a finite float above 0, or at least 0 with `allow_zero`."""
    number = value
    if type(value) is not float or not math.isfinite(value):
        (number,) = validate_numbers([value], str(name))
    if allow_zero and number < 0:
        raise ValueError(Message("{name} must be 0 or more, not {value}", name=name, value=value))
    if not allow_zero and number <= 0:
        raise ValueError(Message("{name} must be above 0, not {value}", name=name, value=value))
    return float(number)


def validate_choice(name: Name, value: object, choices: Collection[str]) -> str:
    """Return `value` if it is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        fields = {"name": name, "value": reprlib.repr(value), "choices": ", ".join(choices)}
        raise ValueError(Message("unknown {name} {value}: choose from {choices}", **fields))
    return value


def validate_numbers(
    values: Row, name: str, length: int | None = None, item_name: str = "inputs"
) -> list[float]:
    """Return `values` as a list of finite floats, with `length` items if that is given.

    `item_name` is the plural noun for the items in the error message for a wrong length.
    """
    try:
        return validate_row(values, length, item_name)
    except (TypeError, ValueError, OverflowError) as error:
        error_type = TypeError if isinstance(error, TypeError) else ValueError
        raise error_type(f"{name}: {error}") from None


def validate_rows(
    table: Rows, row_length: int | None, name: str = "row", item_name: str = "inputs"
) -> list[list[float]]:
    """Return the rows of `table` as lists of finite floats, each of `row_length` if given."""
    rows = get_rows(table)
    with suppress(TypeError, OverflowError):  # This fast path does not locate an invalid row.
        has_width = row_length is None or set(map(len, rows)) <= {row_length}
        if has_width and set(map(type, rows)) <= {list, tuple}:
            if set(map(type, chain.from_iterable(rows))) == {float}:
                converted = list(map(list, rows))  # This shares the floats, which saves memory.
            else:
                converted = [array("d", row).tolist() for row in rows]
            if math.isfinite(sum(map(sum, converted))):
                return converted
    return [
        validate_numbers(row, f"{name} {i}", row_length, item_name) for i, row in enumerate(rows, 1)
    ]


def validate_targets(
    targets: Rows, row_length: int | None, row_count: int, one_hot: bool = False
) -> list[list[float]]:
    """Return one list of `row_length` floats for each row.

    A scalar becomes a list of one. With `one_hot`, it is a class index and is encoded.
    """
    table = [t if hasattr(t, "__len__") else [t] for t in get_rows(targets)]
    _validate_equal_lengths(range(row_count), table)
    if one_hot and row_length and all(len(t) == 1 for t in table):
        encodings = {k: [float(i == k) for i in range(row_length)] for k in range(row_length)}
        if invalid := [k for (k,) in table if k not in encodings]:
            raise ValueError(f"a class index must be 0 to {row_length - 1}, not {invalid[0]!r}")
        table = [encodings[k] for (k,) in table]
    return validate_rows(table, row_length, "target", "numbers, one for each output")


def validate_loss_targets(
    targets: Rows,
    row_count: int,
    row_length: int,
    loss: str | Loss,
    output_activation: ActivationSpec,
) -> list[list[float]]:
    """Return `validate_targets(...)`, if they are valid for `loss` and `output_activation`."""
    get_loss_function(loss, output_activation)
    targets = get_rows(targets)
    if callable(loss):  # A custom loss defines its own targets, of any width.
        one_hot = output_activation == "softmax" and not any(hasattr(t, "__len__") for t in targets)
        return validate_targets(targets, row_length if one_hot else None, row_count, one_hot)
    table = validate_targets(targets, row_length, row_count, one_hot=output_activation == "softmax")
    _, low, high, _ = get_activation(output_activation)  # the range of its outputs
    for target in min(map(min, table)), max(map(max, table)):
        if not low <= target <= high:
            message = Message(
                "a {output} output stays between {low:g} and {high:g}, so it cannot reach the "
                "target {target:g}: scale the targets, or make the output linear",
                output=output_activation,
                low=low,
                high=high,
                target=target,
            )
            raise ValueError(message)
    if output_activation == "softmax" and any(abs(sum(t) - 1) > 1e-6 for t in table):
        raise ValueError(Message("each softmax target must sum to 1, as [0, 1, 0] does"))
    return table


def validate_examples(rows: Rows, targets: Rows | None) -> list[Example]:
    """Pair each row with its targets, of any type. A scalar target becomes a list."""
    rows = get_rows(rows)
    targets = [[] for _ in rows] if targets is None else get_rows(targets)
    _validate_equal_lengths(rows, targets)
    targets = [[t] if hasattr(t, "__float__") and not hasattr(t, "__len__") else t for t in targets]
    for name, items in ("row", rows), ("target", targets):
        for i, item in enumerate(items):
            if getattr(item, "ndim", 0):
                items[i] = get_rows(item)
            try:
                is_finite = math.isfinite(sum(items[i]))
            except TypeError, OverflowError:  # A custom loss can take rows that are not numbers.
                continue
            if not is_finite:
                validate_numbers(items[i], f"{name} {i + 1}")
    return list(zip(rows, targets))


def _validate_equal_lengths(rows: Sized, targets: Sized) -> None:
    if len(targets) != len(rows):
        raise ValueError(f"there are {len(rows)} rows but {len(targets)} targets")
    if not len(rows):
        raise ValueError("there are no rows")


def is_boolean(value: object) -> bool:
    """Return whether `value` is a bool, of Python's type or of NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def is_boolean_true(value: object) -> bool:
    """Return whether `value` is the bool True. A truthy number is not."""
    return is_boolean(value) and bool(value)
