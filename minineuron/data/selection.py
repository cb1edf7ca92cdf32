"""Select a table's rows, inputs and target. Each column's text is parsed once.

An Argument in a message is a parameter of `train` that the user can pass to change the outcome.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import filterfalse
from math import isnan
from typing import NamedTuple

from ..i18n.formatting import format_list
from ..i18n.messages import Argument, Message, join_messages
from ..validation import validate_choice
from .cells import DATE_PATTERN, is_missing_number, quote_text
from .columns import Column, Values, describe_missing_values, is_constant
from .examples import reject_summary_labels, select_examples
from .labels import Labels
from .numbers import MAX_NUMERIC_LABELS, parse_column
from .table import AmbiguousDataError, Table, raise_ambiguities
from .targets import Target

type ColumnKeys = str | int | Sequence[str | int]  # one column or several, by name or position
type ColumnValues = tuple[Column, Sequence[float]]  # The floats are numbers or label indices.

MAX_LABELS = 100
MAX_SPELLINGS = 50 * MAX_LABELS  # Merging more spellings is slow, and leaves too many labels.
MIN_ROWS_FOR_HEURISTICS = 10  # for detecting row numbers, target leakage and rare classes
_IDENTIFIER = r"(?i:(.*[ _.-])?id|row[ _.]?names?|unnamed: 0(\.\d+)?)|.*[a-z]I[dD]"


class DataOptions(NamedTuple):
    """The arguments of `minineuron.train` that select, split and encode the data."""

    target: str | int | None = None
    task: str | None = None  # "classes" for classification, or "regression"
    ignore: ColumnKeys = ()
    keep: ColumnKeys = ()  # columns that are exempt from automatic exclusion
    text: ColumnKeys = ()  # numeric columns to read as categorical
    case: str | None = None  # "keep" or "merge" labels that differ only in case
    features: str | Sequence[str] = ()  # the formulas of computed inputs
    test: float | Table | None = None  # the fraction to hold out, or a test set
    scale: bool = True
    rows: int | None = None  # the size of a random sample
    image: Sequence[int] | None = None  # (width, height), if the inputs are pixels
    seed: int = 0


class Selection:
    """The usable rows of a table, with its `inputs` and its `target` read as numbers."""

    def __init__(self, table: Table, options: DataOptions, are_pixels: bool):
        ignored, self._kept_indices, self._categorical_indices = (
            set(table.find_columns([keys] if isinstance(keys, str | int) else keys))
            for keys in (options.ignore, options.keep, options.text)
        )
        requested = [] if options.target is None else table.find_columns([options.target])
        ignored -= set(requested)
        indices = [i for i in range(len(table.names)) if i not in ignored]
        if len(indices) < 2 or len(table) < 2:
            raise ValueError(Message("training needs two rows, an input column and a target"))
        (target,) = requested or indices[-1:]
        self._input_indices = [i for i in indices if i != target]
        self._are_pixels, self.table, self.notes = are_pixels, copy(table), list(table.notes)
        if options.case:
            self.table.case = validate_choice("case", options.case, ("keep", "merge"))
        if target in self._kept_indices:  # A label such as NA is then a class, not a missing value.
            self.table.verbatim_columns = table.verbatim_columns | {target}
        if ignored:
            names = format_list([table.names[i] for i in ignored])
            self.notes.append(Message("ignored: {names}", names=names))
        self._parse_rows(target, options.task)
        numbers = [parsed.values for parsed in self._parsed.values()]
        label_indices = {0, *range(len(table.names)) - self._parsed.keys()} - self._kept_indices
        reject_summary_labels(self.table, numbers, label_indices, "keep")

        ambiguities = []  # They are collected, to be resolved all at once.
        self.targets: Sequence[float] = ()
        column = Column("")
        try:
            column, self.targets = self._read_target(target, options.task)
        except AmbiguousDataError as error:
            ambiguities.append(error)
        self.target = Target(*column)
        self._read_inputs(ambiguities)

    def _parse_rows(self, target: int, task: str | None) -> None:
        """Parse the numeric columns, and remove the rows that are not examples."""
        table = self.table
        self._parsed = {
            i: parse_column(table.columns[i], table.decimal_hints)
            for i in (*self._input_indices, target)
            if (i == target and task == "regression") or table.is_numeric(i)
        }
        numbers = [parsed.values for parsed in self._parsed.values()]
        rows = select_examples(table, target, numbers, self.notes)
        if len(rows) < len(table):
            self.table = table.select_rows(rows)
            for index, parsed in self._parsed.items():
                self._parsed[index] = parsed._replace(values=[parsed.values[i] for i in rows])

    def _read_target(self, index: int, task: str | None) -> ColumnValues:
        table, name = self.table, quote_text(self.table.names[index])
        if index in self._categorical_indices and task == "regression":
            problem = Message("regression needs a numeric target: omit {x}", x=Argument("text"))
            raise ValueError(table.prefix_location(None, index, problem))
        task = "classes" if index in self._categorical_indices else task
        self.task_type_reason = Message("as requested")  # the report's reason for choosing the task
        if task is not None:
            validate_choice("task", task, ("classes", "regression"))
        elif index not in self._parsed:
            task, self.task_type_reason = "classes", Message("as it is text")
        if task != "classes":
            column, values = self._read_numbers(index)
            distinct = set(values)
            has_few_values = len(distinct) <= min(MAX_NUMERIC_LABELS, max(2, len(table) // 2))
            # Numbers with a `notation`, such as $1,500, are not class labels.
            is_formatted = column.notation.unit or column.notation.thousands
            if not task and has_few_values and not is_formatted and _are_integers(distinct):
                self.task_type_reason = Message("as it has only a few integers")
            elif not is_constant(values):
                if not task:
                    self.task_type_reason = Message("so this is regression")
                return column, values
        labels = table.find_labels(index)
        count = len(labels.names)
        if count == 1 or task == "regression":
            raise ValueError(Message("the target {name} is the same in every row", name=name))
        if count > MAX_LABELS or count == len(table) > MIN_ROWS_FOR_HEURISTICS:
            template = "the target {name} has {n:,} classes, which is too many: check {target}"
            raise ValueError(Message(template, name=name, n=count, target=Argument("target")))
        column, values = self._read_labels(index, labels)
        rare = [quote_text(column.labels[int(k)]) for k, n in Counter(values).items() if n == 1]
        if rare and len(values) >= 2 * MIN_ROWS_FOR_HEURISTICS:
            template = "only one row has the class {names}: is it a typo?"
            self.notes.append(Message(template, names=format_list(rare)))
        is_boolean = index in table.boolean_columns and column.labels == ("False", "True")
        return column._replace(boolean=is_boolean), values

    def _read_inputs(self, ambiguities: list[AmbiguousDataError]) -> None:
        self.inputs: list[Column] = []
        self.values: Values = []
        excluded = defaultdict[tuple[str, bool], list[str]](list)
        for index in self._input_indices:
            try:
                result = self._read_input(index)
            except AmbiguousDataError as error:
                ambiguities.append(error)
                continue
            if isinstance(result, str):
                can_keep = index in self._parsed or self._can_be_labels(index)
                excluded[result, can_keep].append(quote_text(self.table.names[index]))
            else:
                self.inputs.append(result[0])
                self.values.append(result[1])
        raise_ambiguities(ambiguities)
        notes: list[str] = []
        for (reason, can_keep), names in excluded.items():
            note = Message("excluded as {reason}: {x}", reason=reason, x=format_list(names, 4))
            template = "{note} ({keep})"
            notes.append(Message(template, note=note, keep=Argument("keep")) if can_keep else note)
        if not self.inputs:
            problem = Message("every input column was excluded")
            raise ValueError(join_messages("; ", [problem, *notes]))
        self.table.find_columns(x.name for x in self.inputs)  # It rejects duplicate names.
        self.notes += notes + describe_missing_values(self.inputs, self.values)

    def _read_input(self, index: int) -> ColumnValues | str:
        """Return the column and its values, or the reason for excluding it."""
        table = self.table
        is_required = index in self._kept_indices or index in self._categorical_indices
        if not is_required and (reason := _detect_identifier_or_dates(table, index)):
            return reason
        is_excludable, result = not (is_required or self._are_pixels), None
        if index in self._parsed and index not in self._categorical_indices:
            result = _, values = self._read_numbers(index)
            non_missing = list(filterfalse(isnan, values))
            if is_excludable and len(non_missing) == len(values) and is_constant(non_missing):
                return Message("constant")
            if len(non_missing) < len(values) and len(set(non_missing)) < 2:
                result = None  # Such a column is binary, with the labels present and missing.
        if result is None:
            if is_excludable and len(set(table.columns[index])) > MAX_SPELLINGS:
                return Message("names or free text")
            labels = table.find_labels(index)
            if is_excludable and len(labels.names) == 1:
                return Message("constant")
            count = len(set(labels.names) - {""})
            nonempty_count = len(table) - table.columns[index].count("")
            is_mostly_unique = 2 * count > max(20, nonempty_count) or count == nonempty_count > 4
            is_free_text = count > MAX_LABELS or is_mostly_unique
            if is_excludable and is_free_text:
                return Message("names or free text")
            if count > MAX_LABELS:
                problem = Message("over {n} labels are too many", n=MAX_LABELS)
                raise ValueError(table.prefix_location(None, index, problem))
            result = self._read_labels(index, labels)
        if is_excludable and len(self._input_indices) > 1 and len(table) >= MIN_ROWS_FOR_HEURISTICS:
            self._check_leakage(index, *result)
        return result

    def _read_numbers(self, index: int) -> ColumnValues:
        parsed, suggestions = self._parsed[index], []  # the arguments that would resolve a problem
        if index in self._input_indices and len(self._input_indices) > 1:
            suggestions.append(self.table.create_column_argument("ignore", index))
        if parsed.problems and self._can_be_labels(index):
            suggestions.append(self.table.create_column_argument("text", index))
        self.table.validate_cells(index, parsed, *suggestions)
        return Column(self.table.names[index], notation=parsed.notation), parsed.values

    def _read_labels(self, index: int, labels: Labels) -> ColumnValues:
        if labels.merged:
            template = "merged into a more frequent spelling ({case}): {names}"
            names = format_list(list(map(quote_text, labels.merged)), 4)
            self.notes.append(Message(template, case=Argument("case"), names=names))
        return self.table.read_labels(index, labels)

    def _can_be_labels(self, index: int) -> bool:
        return len(set(self.table.columns[index])) <= MAX_LABELS

    def _check_leakage(self, index: int, column: Column, values: Sequence[float]) -> None:
        """Raise an error if the column resembles a row number, or maps one-to-one to classes."""
        if not column.labels and _are_integers(values) and self._is_row_number(values):
            problem = Message("it counts or orders the rows. Is it only a row number?")
        elif self.target.labels and _is_bijection(column, values, self.targets):
            problem = Message("it matches the classes one to one. Does it only restate the target?")
        else:
            return
        suggestions = [self.table.create_column_argument(x, index) for x in ("ignore", "keep")]
        raise AmbiguousDataError(self.table.prefix_location(None, index, problem), *suggestions)

    def _is_row_number(self, values: Sequence[float]) -> bool:
        """Return whether `values` are unique, duplicate rows aside, and consecutive or sorted."""
        unique = list(dict.fromkeys(values))
        if len(unique) < max(MIN_ROWS_FOR_HEURISTICS, len(values) / 2):
            return False
        ordered = sorted(unique)
        is_consecutive = ordered[-1] - ordered[0] + 1 == len(ordered)
        is_regular = is_consecutive or unique in (ordered, ordered[::-1])
        return is_regular and len(unique) == len(set(zip(*self.table.columns)))


def is_identifier(table: Table, index: int) -> bool:
    """Return whether a column is named as an identifier, or is an unnamed index of integers."""
    cells = table.columns[index]
    is_row_index = index == 0 and table.has_row_names and all(str(x).isdecimal() for x in cells)
    return is_row_index or bool(re.fullmatch(_IDENTIFIER, table.names[index]))


def _detect_identifier_or_dates(table: Table, index: int) -> Message | None:
    """Return the reason to exclude a column of identifiers or dates, and None for any other."""
    if is_identifier(table, index):
        return Message("an identifier")
    cells = table.columns[index]
    sample = [cell for cell in cells[:: 1 + len(cells) // 30] if not is_missing_number(cell)]
    if sample and all(isinstance(x, str) and re.fullmatch(DATE_PATTERN, x) for x in sample):
        return Message("dates, which are not read")
    return None


def _are_integers(numbers: Iterable[float]) -> bool:
    return all(x % 1 == 0 for x in numbers)


def _is_bijection(column: Column, values: Sequence[float], class_indices: Sequence[float]) -> bool:
    """Return whether each value occurs with exactly one class, and each class with one value."""
    missing = column.labels.index("") if "" in column.labels else None
    pairs, class_count = set(), len(set(class_indices))
    for x, k in zip(values, class_indices):
        if x != missing and not isnan(x):
            pairs.add((x, k))
        if len(pairs) > class_count:  # Most columns fail within a few rows.
            return False
    return class_count == len(dict(pairs)) == len({k for _, k in pairs})
