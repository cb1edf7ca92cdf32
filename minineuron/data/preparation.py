"""Prepare a table for training: add derived features, split the rows, and fit the scaling."""

from collections.abc import Sequence
from itertools import zip_longest
from math import hypot, isnan, sqrt
from typing import NamedTuple

from ..i18n.messages import Argument, Message, join_messages
from ..net import create_rng
from ..validation import validate_integer, validate_positive
from .columns import Column, Values, describe_missing_values, encode_rows, is_constant
from .examples import reject_summary_labels, select_examples
from .images import ImageFormat
from .schema import Schema
from .selection import DataOptions, Selection
from .splits import group_duplicates, split_stratified
from .table import Table, convert_to_table

MAX_INPUTS = 10_000
MIN_WIDE_COLUMNS = 16  # From this many, sparse columns keep their zeros, which compiled code skips.
MAX_ROWS, MAX_VALUES = 50_000, 1_000_000  # A larger table is sampled, to bound the training time.


class Split(NamedTuple):
    """The training set or the test set."""

    indices: list[int]  # into each column of `PreparedData.values`
    rows: list[list[float]]  # encoded for the net
    targets: list[float]  # class indices, or unscaled numbers


class PreparedData:
    """The selected columns of a table, with its rows split into `train` and `test`.

    `values` has the unscaled input and feature columns. `notes` are messages for the user.
    """

    train: Split
    test: Split

    def __init__(self, table: Table, options: DataOptions):
        image, features = options.image, options.features
        if not (features or options.ignore or options.target is not None):
            image = image or table.image_size
        selection = Selection(table, options, are_pixels=bool(image))
        formulas = [features] if isinstance(features, str) else map(str, features)
        inputs, column_names = tuple(selection.inputs), tuple(table.names)
        self.schema = Schema(inputs, selection.target, tuple(map(Column, formulas)), column_names)
        values = selection.values
        self.values = values + self.schema.compute_features(values, selection.table)
        self.targets = selection.targets
        self.task_type_reason = selection.task_type_reason  # why classification or regression
        self.notes, self.is_scaled, self.seed = selection.notes, options.scale, options.seed
        input_count = len(self.schema.input_names)
        validate_integer("the number of inputs", input_count, maximum=MAX_INPUTS)
        if image:
            self._set_image_format(image, input_count)
        self._sample_rows(options.rows, input_count)

        groups, values = group_duplicates(self.values), self.values[: len(inputs)]
        # A truth table has every combination of binary inputs, each with a single target.
        is_complete = len(groups) == 2 ** len(inputs) and all(len(set(xs)) == 2 for xs in values)
        examples = [*self.values, self.targets]
        self.is_truth_table = is_complete and len(groups) == len(group_duplicates(examples))
        if isinstance(options.test, Table) or hasattr(options.test, "columns"):
            self._append_test_table(convert_to_table(options.test), len(groups))
        else:
            self._split_holdout(options.test, groups)

    def apply_split(self, train_indices: list[int], test_indices: list[int]) -> None:
        """Set `train` and `test`. The scaling and the imputation see only the training rows."""
        schema, input_count = self.schema, len(self.schema.inputs)
        values: Values = [[xs[i] for i in train_indices] for xs in self.values]
        targets = [self.targets[i] for i in train_indices]
        divisors = _find_divisors(values, bool(schema.image)) if self.is_scaled else []
        columns = tuple(
            column.fit(xs, standardize=self.is_scaled and not divisor, divisor=divisor or 1.0)
            for column, xs, divisor in zip_longest(schema.columns, values, divisors)
        )
        target = schema.target.fit(targets, self.is_scaled)._replace(imputed_value=None)
        inputs, features = columns[:input_count], columns[input_count:]
        self.schema = schema._replace(inputs=inputs, derived_features=features, target=target)
        rows = encode_rows(columns, self.values)
        self.train, self.test = (
            Split(indices, [rows[i] for i in indices], [self.targets[i] for i in indices])
            for indices in (train_indices, test_indices)
        )

    def create_folds(self, fold_count: int) -> list[list[int]]:
        """Return the indices of the training rows, in `fold_count` stratified folds."""
        indices = self.train.indices
        fold_count = validate_integer(Argument("folds"), fold_count, 2, 100)
        groups = group_duplicates([[xs[i] for i in indices] for xs in self.values])
        class_indices = self.train.targets if self.schema.target.labels else [0] * len(indices)
        folds = split_stratified(groups, class_indices, [1 / fold_count] * fold_count, self.seed)
        if not all(folds):
            raise ValueError(Message("there are too few distinct rows for {n} folds", n=fold_count))
        return [[indices[i] for i in fold] for fold in folds]

    def collect_points(self) -> tuple[list[list[float]], list[str | float], list[int]]:
        """Return the unscaled rows with no missing value, their targets, and the test indices."""
        columns, labels = self.values[: len(self.schema.inputs)], self.schema.target.labels
        rows = {i: list(row) for i, row in enumerate(zip(*columns)) if not any(map(isnan, row))}
        targets = [labels[int(self.targets[i])] if labels else self.targets[i] for i in rows]
        test_indices = set(self.test.indices)
        return list(rows.values()), targets, [k for k, i in enumerate(rows) if i in test_indices]

    def _set_image_format(self, size: Sequence[int], input_count: int) -> None:
        if len(size) != 2:
            raise ValueError(f"image must be (width, height), not {size!r:.40}")
        width, height = (validate_integer("each side of an image", side) for side in size)
        if not width * height == input_count == len(self.values):
            expected = f"{width * height} numeric inputs"
            raise ValueError(f"a {width}x{height} image needs {expected}, not {input_count}")
        max_value = max(x for xs in self.values for x in xs if not isnan(x))
        self.schema = self.schema._replace(image=ImageFormat(width, height, max_value))

    def _sample_rows(self, requested: int | None, input_count: int) -> None:
        total, sample_size = len(self.targets), min(MAX_ROWS, MAX_VALUES // input_count)
        if requested is not None:
            sample_size = validate_integer(Argument("rows"), requested, minimum=2)
        if total > sample_size:
            template = "only a random {n:,} of the {total:,} rows are used ({rows})"
            self.notes.append(Message(template, n=sample_size, total=total, rows=Argument("rows")))
            indices = sorted(create_rng(self.seed).sample(range(total), sample_size))
            self.values = [[xs[i] for i in indices] for xs in self.values]
            self.targets = [self.targets[i] for i in indices]

    def _split_holdout(self, fraction: float | None, groups: list[list[int]]) -> None:
        indices, duplicate_count = list(range(len(self.targets))), len(self.targets) - len(groups)
        if fraction is None:
            fraction = 0 if self.is_truth_table or len(groups) < 10 else 0.2
            if duplicate_count and not fraction:
                template = "with only {n} distinct rows, there is no test set"
                self.notes.append(Message(template, n=len(groups)))
        if validate_positive(Argument("test"), fraction, allow_zero=True) >= 1:
            template = "{test} is the fraction of the rows to hold out, below 1, not {x:g}"
            raise ValueError(Message(template, test=Argument("test"), x=fraction))
        if not fraction:
            return self.apply_split(indices, [])
        if duplicate_count:
            template = "duplicate rows, which stay on one side of the split: {n:,}"
            self.notes.append(Message(template, n=duplicate_count))
        class_indices = self.targets if self.schema.target.labels else [0] * len(indices)
        train, test = split_stratified(groups, class_indices, [1 - fraction, fraction], self.seed)
        self.apply_split(train or indices, test if train else [])

    def _append_test_table(self, table: Table, distinct_count: int) -> None:
        """Train on all rows so far, and test on those of `table` that do not duplicate them.

        Duplicates are kept only if under half of the training rows are distinct, and over half of
        the test rows duplicate them.
        """
        schema, train_size, notes = self.schema, len(self.targets), list(table.notes)
        table = schema.assign_names(table)
        (target,) = table.find_columns([schema.target.name], by_position=False)
        values = schema.read_values(table, strict=False)
        numbers = [xs for column, xs in zip(schema.inputs, values) if not column.labels]
        rows = select_examples(table, target, numbers, notes, schema.target.labels)
        values = [[xs[i] for i in rows] for xs in values]
        notes += describe_missing_values(schema.inputs, values)
        self.values = [[*old, *new] for old, new in zip(self.values, values)]
        table = table.select_rows(rows)
        used_indices = table.find_columns(x.name for x in (*schema.inputs, schema.target))
        numbers = [[xs[i] for i in rows] for xs in numbers]
        reject_summary_labels(table, numbers, {*range(len(table.names))} - {*used_indices})
        self.targets = [*self.targets, *table.transform_column(target, schema.target)]

        test = list(range(train_size, len(self.targets)))
        unseen = sorted(*group for group in group_duplicates(self.values) if group[0] >= train_size)
        if 2 * distinct_count < train_size and 2 * len(unseen) < len(test):
            template = "duplicates of training rows kept, as few rows are distinct: {n:,}"
            notes.append(Message(template, n=len(test) - len(unseen)))
        elif not unseen:
            raise ValueError(Message("every test row is also a training row"))
        elif unseen != test:
            template = "duplicates of training rows excluded: {n:,}"
            notes.append(Message(template, n=len(test) - len(unseen)))
            test = unseen
        self.notes += [join_messages(", ", [Message("in the test file"), note]) for note in notes]
        self.apply_split(list(range(train_size)), test)


def _find_divisors(values: Values, is_image: bool) -> list[float]:
    """Return the divisor of each column that is not centered, and 0 for one to be standardized."""
    if is_image:
        return [max((abs(x) for xs in values for x in xs if not isnan(x)), default=0)] * len(values)
    return list(map(_find_sparse_divisor, values)) if len(values) >= MIN_WIDE_COLUMNS else []


def _find_sparse_divisor(xs: Sequence[float]) -> float:
    """Return the root mean square of the nonzero numbers if a quarter of `xs` are 0, or else 0."""
    if 4 * xs.count(0) < len(xs):
        return 0
    nonzero = [x for x in xs if abs(x) > 0]  # This excludes NaN.
    return 0 if is_constant([0, *nonzero]) else hypot(*nonzero) / sqrt(len(nonzero))
