"""Find where a table starts in a file, and whether its first row is a header."""

from collections.abc import Sequence
from itertools import chain, pairwise
from statistics import multimode

from .cells import is_missing_number, normalize_name
from .delimited import Row, is_comment
from .numbers import is_number, is_numeric

MAX_TITLE_ROWS = 30


def count_cells(row: Row) -> int:
    """Return the width of `row`, without the empty cells that trailing delimiters leave."""
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def find_header(
    rows: Sequence[Row], header: bool | None, expected_names: set[str]
) -> tuple[Row, int, bool]:
    """Return (the column names or [], the index of the first data row, is_ambiguous).

    `header` states whether there is a header. If it is None, a row that contains one of
    `expected_names` is the header, and otherwise `_detect_header` decides.
    """
    row_length = max(multimode(map(len, rows)))
    # Titles may precede the table, but a line that starts with a number is a malformed row.
    start = next(
        i for i, r in enumerate(rows) if len(r) == row_length or (r[1:] and is_number(r[0]))
    )
    if header is False:
        return [], start, False
    last_index = _find_first_data_row(rows, min(start + 1, MAX_TITLE_ROWS))
    candidates = [
        _extract_names(row, row_length, rows[-1]) for row in rows[: max(last_index, start) + 1]
    ]
    match_counts = [len(expected_names.intersection(map(normalize_name, xs))) for xs in candidates]

    def rank_candidate(i: int) -> tuple[int, bool, int, bool]:
        """A header has the expected names, the table's width, and more cells than a title."""
        names = candidates[i]
        # A row between `start` and `last_index` may be one cell short.
        fits_table = count_cells(names) <= row_length <= len(names) + (start <= i < last_index)
        name_count = 1 + sum(map(bool, names[1:]))  # The cell above row names is often empty.
        name_count = 0 if i == last_index else name_count  # That row is probably data.
        return match_counts[i], fits_table, name_count, not is_comment(rows[i])

    index = max(range(len(candidates)), key=rank_candidate)
    names = candidates[index]
    data_rows = [row for row in rows[index + 1 :] if len(row) >= row_length and row != rows[index]]
    is_header = header or match_counts[index] > 0 or _detect_header(names, data_rows)
    return ([], start, False) if is_header is False else (names, index + 1, is_header is None)


def _find_first_data_row(rows: Sequence[Row], default: int) -> int:
    """Return the index of the first full row with a number, or else with a label that recurs."""
    width, indices = max(multimode(map(count_cells, rows))), range(min(len(rows), MAX_TITLE_ROWS))
    numeric = (i for i in indices if count_cells(rows[i]) >= width and any(map(is_number, rows[i])))
    labeled = (i for i in indices if _has_recurring_cell(rows[i], rows[i + 1 :]))
    return next(chain(numeric, labeled), default)


def _has_recurring_cell(row: Row, later_rows: Sequence[Row]) -> bool:
    return any(x and x == y for other in later_rows for x, y in zip(row, other))


def _extract_names(row: Row, row_length: int, last_row: Row) -> Row:
    """Return the names that `row` would give as the header."""
    if is_comment(row) and row[0].lstrip("#%/")[:1] in ("", " "):  # NumPy writes "# x,y".
        if first_name := row[0].lstrip("#%/ "):
            row = [first_name, *row[1:]]
        elif len(row) > max(1, row_length):  # The comment marker is a cell of its own.
            row = row[1:]
    if len(row) == row_length - 1 > 1 and last_row[-1]:  # R writes no cell above its row names.
        return ["", *row]
    return row


def _detect_header(row: Row, data_rows: Sequence[Row]) -> bool | None:
    """Return whether `row` is a header, or None if that is ambiguous.

    A header cell is text above a numeric column, or a value that does not recur in its column.
    """
    numbers = [cell for cell in row if is_number(cell)]
    pairs = zip(row[:200], zip(*data_rows))
    text_cells = [(x, column) for x, column in pairs if not (is_number(x) or is_missing_number(x))]
    has_word_above_numbers = any(is_numeric(column) for _, column in text_cells)
    if _may_be_names(numbers):
        return True if has_word_above_numbers else None
    if numbers:  # If the labels of a column are frequent, a row of data has a cell that recurs.
        has_labels = any(len(column) >= max(10, 4 * len(set(column))) for _, column in text_cells)
        is_unlike_data = has_labels and not _has_recurring_cell(row, data_rows)
        return None if has_word_above_numbers or is_unlike_data else False
    recurrences = [normalize_name(x) in map(normalize_name, column) for x, column in text_cells]
    if has_word_above_numbers or not any(recurrences):
        return True
    return False if all(recurrences) else None


def _may_be_names(numbers: Row) -> bool:
    """Return whether `numbers` are increasing years, or 0, 1, 2, ... as pandas writes names."""
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in numbers):
        return False
    xs = list(map(int, numbers))
    are_years = xs[0] >= 1800 and xs[-1] <= 2100 and all(0 < b - a <= 10 for a, b in pairwise(xs))
    return are_years or xs == list(range(len(xs)))
