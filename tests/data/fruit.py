"""One small table of fruit, and functions that write it as text."""

NAMES = ["tamaño", "weight", "town", "kind"]
TOWNS, KINDS = ["León", "New York"], ["piña", "pear", "fig"]
ROWS = [[f"{i % 5 + 0.25}", f"{-1.5 * (i % 7)}", TOWNS[i % 2], KINDS[i % 3]] for i in range(24)]


def format_rows(rows=(NAMES, *ROWS), delimiter=",", end="\n", format_cell=str):
    """Return `rows` as delimited text."""
    return "".join(delimiter.join(map(format_cell, row)) + end for row in rows)


def replace_cell(row, column, cell, header=True):
    """Return the table as CSV, with one cell replaced."""
    rows = list(map(list, ROWS))
    rows[row][column] = cell
    return format_rows([NAMES] * header + rows)
