"""A table of named columns, and the conversion of one column's cells to numbers.

A numeric column's `notation` is its unit, and its decimal and thousands separators.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from math import isnan
from typing import Any, Self

from ..i18n.formatting import escape_text, format_list
from ..i18n.messages import Argument, Message, join_messages
from ..net import get_rows
from ..validation import is_boolean
from .cells import (
    CATEGORICAL_NA_STRINGS,
    convert_to_cell,
    is_missing_label,
    normalize_name,
    quote_text,
)
from .columns import Column, Values, encode_rows
from .labels import Labels, find_labels, match_labels
from .numbers import AMBIGUOUS_DECIMAL_MESSAGE, DecimalHints, ParsedColumn, is_numeric, parse_column


class Table:
    """Named columns: `Table(["size", "kind"], [[1.5, "small"], [9, "large"]])`."""

    def __init__(self, names: Sequence[str], rows: Iterable[Any], source: str = ""):
        self.names = [unicodedata.normalize("NFC", " ".join(str(name).split())) for name in names]
        self.source = source  # the name of its file or built-in dataset
        keys = getattr(getattr(rows, "dtype", None), "names", None)  # of a NumPy record array
        keys = list(keys or getattr(rows, "columns", ()))  # or of a DataFrame
        rows = [_order_cells(x, getattr(x, "_fields", keys), self.names) for x in get_rows(rows)]
        for number, row in enumerate(rows, 1):
            if isinstance(row, str) or not hasattr(row, "__len__"):
                raise TypeError(f"row {number} must be a list of cells, not {row!r}")
            if len(row) != len(names):
                template = "row {n}: expected {width} cells ({names}), but got {count}"
                fields = {"width": len(names), "names": escape_text(format_list(self.names))}
                raise ValueError(Message(template, n=number, count=len(row), **fields))
        columns = list(zip(*rows)) or [() for _ in names]
        self.columns = [list(map(convert_to_cell, cells)) for cells in columns]
        self.boolean_columns = {i for i, xs in enumerate(columns) if any(map(is_boolean, xs[:99]))}
        self.image_size: tuple[int, int] | None = None  # (width, height), if the rows are images
        self.case: str | None = None  # "keep" or "merge", for labels that differ only in case
        self.decimal_hints = DecimalHints(default=".")  # candidates for the decimal separator
        # The reader of a file sets the following.
        self.line_numbers: Sequence[int] = ()
        self.has_header = True
        self.has_row_names = False  # The first column has no name, as pandas and R write it.
        # In these columns, each distinct string is a label, and only "" is a missing value.
        self.verbatim_columns: set[int] = set()
        self.notes: list[str] = []  # messages for the user, such as a count of skipped lines
        self.header_error: AmbiguousDataError | None = None  # if the first row may be data

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows: {escape_text(format_list(self.names))}>"

    def examples(self, target: str | int | None = None) -> tuple[list[list[float]], list[float]]:
        """Return unscaled rows, and the column `target`, by default the last.

        Text becomes one-hot inputs, or class indices.
        """
        (index,) = [len(self.names) - 1] if target is None else self.find_columns([target])
        columns, values = self.read_all_columns([index])
        del columns[index]
        targets = list(values.pop(index))
        return encode_rows(columns, values), targets

    def validate_header(self) -> None:
        """Raise `header_error`, if it is set. No column name is reliable until it is resolved."""
        if self.header_error:
            raise self.header_error

    def select_rows(self, indices: Sequence[int]) -> Self:
        """Return a table of the rows at `indices`."""
        table, line_numbers = copy(self), self.line_numbers or range(1, len(self) + 1)
        table.columns = [[cells[i] for i in indices] for cells in self.columns]
        table.line_numbers = [line_numbers[i] for i in indices]
        return table

    def find_columns(self, keys: Iterable[str | int], by_position: bool = True) -> list[int]:
        """Return the index of each key: a column's name or, failing that, its position from 1."""
        self.validate_header()
        indices_by_name, indices = defaultdict(list), []
        for index, name in enumerate(self.names):
            indices_by_name[normalize_name(name)].append(index)
        for key in map(str, keys):
            matches = indices_by_name.get(normalize_name(key), [])
            if len(matches) > 1:
                template = "columns {a} and {b} are both called {name}: rename one"
                a, b = matches[0] + 1, matches[1] + 1
                raise ValueError(Message(template, a=a, b=b, name=quote_text(key)))
            if not matches and by_position and key.isdecimal() and 0 < int(key) <= len(self.names):
                matches = [int(key) - 1]
            if not matches:
                template = "there is no column {name}; the columns are {names}"
                names = format_list(list(map(escape_text, self.names)), 12)
                raise ValueError(Message(template, name=quote_text(key), names=names))
            indices += matches
        return indices

    def describe_row(self, row: int) -> Message:
        """Return the line of the file on which `row` starts, or else its number from 1."""
        template = "line {n}" if self.source and self.line_numbers else "row {n}"
        return Message(template, n=self.line_numbers[row] if self.line_numbers else row + 1)

    def prefix_location(self, row: int | None, column: int | None, problem: str) -> Message:
        """Return `problem`, prefixed with the file, the line and the column."""
        location = [escape_text(self.source)] if self.source else []
        if row is not None:
            location.append(self.describe_row(row))
        if column is not None:
            name = quote_text(self.names[column])
            location.append(Message("column {n} ({name})", n=column + 1, name=name))
        return join_messages(": ", [join_messages(", ", location), problem])

    def create_column_argument(self, parameter: str, index: int) -> Argument:
        """Return an argument that selects a column, by position if its name would need quotes."""
        name = self.names[index]
        needs_name = str(index + 1) in self.names  # A name outranks a position.
        return Argument(
            parameter, name if needs_name or re.fullmatch(r"(?a)\w+", name) else index + 1
        )

    def is_numeric(self, index: int) -> bool:
        """Return whether the column at `index` is inferred to be numeric."""
        return index not in self.verbatim_columns and is_numeric(self.columns[index])

    def validate_cells(self, index: int, parsed: ParsedColumn, *suggestions: Argument) -> None:
        """Raise an error for the first cell of the column at `index` that has a problem."""
        for row, cell in enumerate(self.columns[index] if parsed.problems else ()):
            if problem := parsed.problems.get(cell):
                if problem is AMBIGUOUS_DECIMAL_MESSAGE:
                    suggestions = Argument("decimal", "point"), Argument("decimal", "comma")
                message = join_messages(" ", [quote_text(cell), problem])
                raise AmbiguousDataError(self.prefix_location(row, index, message), *suggestions)

    def find_labels(self, index: int) -> Labels:
        """Return the labels of the column at `index`."""
        if index not in self.verbatim_columns:
            return find_labels(self.columns[index], self.case)
        names = set(map(str, self.columns[index]))
        return Labels(tuple(sorted(names, key=lambda x: (not x, normalize_name(x), x))), [], [])

    def read_labels(self, index: int, labels: Labels) -> tuple[Column, Sequence[float]]:
        """Return the Column for `labels`, and each cell's label index.

        Raise AmbiguousDataError if frequent labels differ only in case.
        """
        if labels.ambiguous:
            names = format_list(list(map(quote_text, labels.ambiguous)))
            template = "{names} differ only in case or zeros. Are they distinct labels?"
            problem = Message(template, names=names)
            suggestions = Argument("case", "keep"), Argument("case", "merge")
            raise AmbiguousDataError(self.prefix_location(None, index, problem), *suggestions)
        column = Column(self.names[index], labels=labels.names)
        return column, match_labels(self.columns[index], labels.names)

    def transform_column(self, index: int, column: Column, strict: bool = True) -> Sequence[float]:
        """Read a column as it was in training.

        An unseen label is an error if `strict` or if all are unseen. Otherwise its index is -1.
        """
        cells = self.columns[index]
        if not column.labels:
            parsed = parse_column(cells, self.decimal_hints, column.notation)
            self.validate_cells(index, parsed)
            return parsed.values
        values = match_labels(cells, column.labels)
        strict = strict or set(values) == {-1}
        for row, cell in [(i, cells[i]) for i, k in enumerate(values) if strict and k < 0]:
            if not (is_missing_label(cell) or normalize_name(str(cell)) in CATEGORICAL_NA_STRINGS):
                template = "{label} was not seen in training, which had {labels}"
                labels = format_list([escape_text(label) for label in column.labels if label])
                problem = Message(template, label=quote_text(cell), labels=labels)
                raise ValueError(self.prefix_location(row, index, problem))
        return values

    def read_all_columns(self, target_indices: Sequence[int]) -> tuple[list[Column], Values]:
        """Read every column and row. A missing number or target is an error."""
        self.validate_header()
        columns, values = [], []
        for index, cells in enumerate(self.columns):
            if self.is_numeric(index):
                parsed = parse_column(cells, self.decimal_hints)
                self.validate_cells(index, parsed)
                column, xs = Column(self.names[index], notation=parsed.notation), parsed.values
            else:
                column, xs = self.read_labels(index, self.find_labels(index))
            is_label_required = index in target_indices and column.labels
            for row, x in enumerate(xs):
                if isnan(x) or (is_label_required and not column.labels[int(x)]):
                    problem = Message("the value is missing: supply it, or use the train command")
                    raise ValueError(self.prefix_location(row, index, problem))
            columns.append(column)
            values.append(xs)
        return columns, values


class AmbiguousDataError(ValueError):
    """An ambiguity in the data. Passing any one of the arguments in `suggestions` resolves it."""

    def __init__(self, problem: str, *suggestions: Argument):
        self.suggestions = suggestions
        if suggestions:
            template = "Add {a} or {b}" if len(suggestions) > 1 else "Add {a}"
            advice = Message(template, a=suggestions[0], b=suggestions[-1])
            problem = join_messages("\n    ", [problem, advice])
        super().__init__(problem)


def raise_ambiguities(errors: Iterable[AmbiguousDataError]) -> None:
    """Raise `errors` as one error, without those whose suggestions repeat an earlier one's."""
    messages_by_suggestions: dict[object, str] = {}
    for error in errors:
        messages_by_suggestions.setdefault(error.suggestions or error, error.args[0])
    messages = list(messages_by_suggestions.values())
    if len(messages) > 1:
        messages.insert(0, Message("the table has {n} ambiguities.", n=len(messages)))
    if messages:
        raise AmbiguousDataError(join_messages("\n  ", messages))


def convert_to_table(data: object) -> Table:
    """Return a Table unchanged, or a DataFrame as a Table."""
    if isinstance(data, Table):
        return data
    if not (hasattr(data, "itertuples") and hasattr(data, "columns")):
        raise TypeError("expected a Table: use read_csv(path), dataset(name) or Table(names, rows)")
    return Table(list(data.columns), list(data.itertuples(index=False, name=None)))


def _order_cells(row: Any, keys: Sequence[object], names: Sequence[str]) -> Any:
    """Return `row` in the order of `names`, by name if it is a mapping or its `keys` require it."""
    indices = {normalize_name(name): i for i, name in enumerate(names)} if keys else {}
    key_indices = (indices.get(normalize_name(str(key))) for key in keys)
    shifts = [i - j for i, j in enumerate(key_indices) if j is not None]
    if shifts and (any(shifts) or len(keys) != len(names)):
        row = dict(zip(keys, row))
    if not hasattr(row, "keys"):
        return row
    cells = {normalize_name(str(name)): cell for name, cell in row.items()}
    if len(cells) < len(row.keys()):
        raise ValueError("a row has two names that differ only in case or spacing: rename one")
    if missing := [name for name in names if normalize_name(name) not in cells]:
        raise ValueError(f"a row has no value for {escape_text(format_list(missing))}")
    return [cells[normalize_name(name)] for name in names]
