"""Split delimited text, such as CSV, into rows of cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from statistics import multimode

from ..i18n.messages import Message
from .cells import normalize_name
from .numbers import is_number

type Row = list[str]
type NumberedRow = tuple[int, Row]  # with the number of the line on which it starts

MAX_COLUMNS = 5_000
DELIMITERS = "\t;,| "  # A space stands for any run of spaces and tabs.
_SENTINEL = "\uffff"  # an extra last line, which ends up inside a quote that is never closed
UNCLOSED_QUOTE = Message("a quote is opened and not closed")


def create_line_error(source: str, line_number: int, problem: str, column: int = 0) -> ValueError:
    """Return an error for `problem` that names the file, the line and optionally the column."""
    template = "line {n}, column {column}" if column else "line {n}"
    location = Message(template, n=line_number, column=column)
    template = "{source}, {location}: {problem}"
    return ValueError(Message(template, source=source, location=location, problem=problem))


def iterate_lines(text: str) -> Iterator[str]:
    """Yield each line with its terminator. Unlike `splitlines`, this does not build a list."""
    return map(re.Match.group, re.finditer(".*\n|.+", text))


def split_rows(text: str, delimiter: str, source: str) -> Iterator[NumberedRow]:
    """Yield the rows that are not blank. `source` is the name of the text in errors."""
    if '\\"' in text and re.search(rf'(?m)\\"(\w|"([{delimiter}]|$))', text):
        text = text.replace('\\"', '""')  # R's write.table escapes a quote with a backslash.
    lines = iterate_lines(text.replace("\n\ufeff", "\n"))  # Concatenated files have several BOMs.
    if delimiter == " ":
        lines = map(str.strip, map(str.expandtabs, lines))
    reader = csv.reader(chain(lines, [_SENTINEL]), delimiter=delimiter, skipinitialspace=True)
    line_number, previous_row = 1, list[str]()
    try:
        for row in reader:
            if len(row) > MAX_COLUMNS:
                raise create_line_error(source, line_number, f"more than {MAX_COLUMNS:,} columns")
            if reader.line_num > line_number:  # A quoted cell spans several lines.
                for column, cell in enumerate(row, 1):
                    if cell.endswith(_SENTINEL) or _has_embedded_row(cell, previous_row, delimiter):
                        raise create_line_error(source, line_number, UNCLOSED_QUOTE, column)
            if "".join(row).strip() not in ("", _SENTINEL):
                yield line_number, row
                previous_row = row
            line_number = reader.line_num + 1
    except csv.Error:
        problem = f"a cell is too long; perhaps {UNCLOSED_QUOTE}"
        raise create_line_error(source, line_number, problem) from None


def _has_embedded_row(cell: str, previous_row: Row, delimiter: str) -> bool:
    """Return whether the multiline `cell` seems to contain a row, because of an unclosed quote.

    Such a line has numbers in the same columns as `previous_row`.
    """
    numeric_mask = [is_number(part.strip()) for part in previous_row]
    rows = [line.split(delimiter) for line in cell.split("\n")[1:] if f"{delimiter} " not in line]
    return any(numeric_mask) and any(list(map(is_number, row)) == numeric_mask for row in rows)


def is_comment(row: Row) -> bool:
    """Return whether `row` starts with a comment marker."""
    return row[0].startswith(("#", "%", "//"))


def detect_delimiter(text: str, expected_names: set[str]) -> str:
    """Return the best of DELIMITERS for `text`.

    The criteria, in order, are: the most `expected_names` in the header, at least two columns, the
    fewest cells with unsplit numbers, and equal row lengths.
    """
    sample = text[:300_000]

    def rank_delimiter(delimiter: str) -> tuple[float, ...]:
        rows = []
        with suppress(ValueError):  # If this delimiter is chosen, the error is raised later.
            for _, row in islice(split_rows(sample, delimiter, ""), 100):
                rows.append([cell.strip() for cell in row])
        rows = [row for row in rows if not is_comment(row)] or rows
        lengths, is_space = list(map(len, rows)), delimiter == " "
        column_count = max(multimode(lengths), default=0)
        consistency = lengths.count(column_count) / max(1, len(rows))
        header = rows[lengths.index(column_count)] if rows else []
        name_count = len(expected_names.intersection(map(normalize_name, header)))
        if column_count < 2 or (is_space and consistency < 0.6):
            return name_count, False, not is_space and delimiter in sample
        cells = [*row[:20] for row in rows[-20:]]
        unsplit_fraction = sum(map(_has_unsplit_number, cells)) / len(cells)
        return name_count, True, -unsplit_fraction, consistency == 1, not is_space, consistency

    return max(DELIMITERS, key=rank_delimiter)


def _has_unsplit_number(cell: str) -> bool:
    """Return whether `cell` is not a number, but contains one beside another delimiter.

    That indicates a wrong delimiter: splitting `1,5;yes` at commas leaves the cell `5;yes`.
    """
    if is_number(cell):
        return False
    has_only_numbers = bool(cell) and all(map(is_number, cell.split()))
    return has_only_numbers or any(map(is_number, re.split("[\t;,|]", cell)))
