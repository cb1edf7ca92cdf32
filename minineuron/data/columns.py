"""Encode a column as inputs of a net: standardized numbers, or one-hot labels."""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum, isnan, sqrt
from typing import NamedTuple, Self

from ..i18n.formatting import format_list
from ..i18n.messages import Message
from .numbers import Notation

type Values = list[Sequence[float]]  # for each column, its unscaled numbers or its label indices


class Column(NamedTuple):
    """The net receives (x - mean) / scale, where x is a number or, for each label, 0 or 1."""

    name: str
    mean: float = 0.0
    scale: float = 1.0
    labels: tuple[str, ...] = ()  # "" is the label of a missing value.
    imputed_value: float | None = None  # It replaces a missing number. None stands for `mean`.
    notation: Notation = Notation()  # the unit and the separators of its numbers
    boolean: bool = False  # The labels were given as False and True, not as text.

    def fit(self, values: Sequence[float], standardize: bool, divisor: float = 1.0) -> Self:
        """Return a copy that standardizes `values`, or else divides them by `divisor`."""
        if self.labels:
            return self
        non_missing = [x for x in values if not isnan(x)] or [0.0]
        minimum = min(non_missing)  # With this offset, equal numbers have a variance of exactly 0.
        mean = minimum + fsum([x - minimum for x in non_missing]) / len(non_missing)
        if not standardize:
            return self._replace(scale=divisor, imputed_value=mean)
        deviation = sqrt(fsum([(x - mean) ** 2 for x in non_missing]) / len(non_missing))
        return self._replace(mean=mean, scale=1.0 if is_constant(non_missing) else deviation or 1.0)

    def encode(self, values: Sequence[float]) -> list[list[float]]:
        """Return one list for each input of the net that this column feeds."""
        mean, scale = self.mean, self.scale
        if self.labels:
            one, zero = (1 - mean) / scale, (0 - mean) / scale
            return [[one if x == k else zero for x in values] for k in range(len(self.labels))]
        missing = 0.0 if self.imputed_value is None else (self.imputed_value - mean) / scale
        return [[missing if isnan(x) else (x - mean) / scale for x in values]]


def encode_rows(columns: Sequence[Column], values: Values) -> list[list[float]]:
    """Return the rows that the net receives for the `values` of `columns`."""
    inputs = [*column.encode(xs) for column, xs in zip(columns, values)]
    return list(map(list, zip(*inputs)))


def is_constant(numbers: Sequence[float]) -> bool:
    """Return whether `numbers` differ only by rounding error, as 0.3 and 0.1 + 0.2 do."""
    minimum, maximum = min(numbers), max(numbers)
    magnitude = max(maximum, -minimum)
    tolerance = min(1e-6 * magnitude, 0.5)  # A difference of 1 is real, as between timestamps.
    return maximum - minimum <= tolerance or (magnitude < 1e-12 and 0 in numbers)


def describe_missing_values(columns: Sequence[Column], values: Values) -> list[str]:
    """Return notes that count the missing values of each column, and say what replaces them."""
    items: dict[str, list[str]] = defaultdict(list)
    for column, xs in zip(columns, values):
        if column.labels:
            counts = {"missing or unseen labels are encoded as zeros: {x}": xs.count(-1)}
        else:
            counts = {"missing numbers are replaced by the training mean: {x}": sum(map(isnan, xs))}
        if "" in column.labels:
            count = xs.count(column.labels.index(""))
            counts["missing labels are a category of their own: {x}"] = count
        for template in filter(counts.get, counts):
            items[template].append(f"{column.name} ({counts[template]:,})")
    return [Message(template, x=format_list(xs, 4)) for template, xs in sorted(items.items())]
