"""Synthetic tables that several test files use."""

from random import Random

from minineuron import Table, train
from minineuron.data.numbers import parse_column
from minineuron.data.preparation import PreparedData
from minineuron.data.selection import DataOptions


def create_noise_table(rows=100, columns=10):
    """Return random inputs and a random class, so that there is nothing to learn."""
    rng = Random(12)
    cells = [[*(rng.random() for _ in range(columns)), rng.choice("ab")] for _ in range(rows)]
    return Table([*(f"c{i}" for i in range(columns)), "kind"], cells)


CODE_LIKE_NAMES = ['"""\nimport os; 1/0 #', "=SUM(A1) {x}", "<b>año</b> \\", "\x1b[2J'"]


def create_code_like_model():
    """Return a model whose column names and labels need escaping in code, and input rows for it."""
    rows = [[i / 7, CODE_LIKE_NAMES[i % 2], CODE_LIKE_NAMES[1 + i % 3]] for i in range(30)]
    return train(Table(CODE_LIKE_NAMES[:3], rows), epochs=2).model, [row[:2] for row in rows]


def create_table_with_column(name, cell, row_count=40, target=lambda i: i % 2):
    """Return a table of the columns `name` = `cell(i)`, a random x, and y = `target(i)`."""
    rng = Random(19)
    return Table([name, "x", "y"], [[cell(i), rng.random(), target(i)] for i in range(row_count)])


def prepare_table(table, **options):
    """Return `table` encoded, scaled and split, as `train(table, **options)` would use it."""
    return PreparedData(table, DataOptions(**options))


def read_numbers(table, index):
    """Return the numbers in the column at `index`, with NaN for a missing value."""
    # `decimal_hints` says whether the decimal separator is a period or a comma.
    parsed = parse_column(table.columns[index], table.decimal_hints)
    table.validate_cells(index, parsed)
    return list(parsed.values)
