"""Read a table from delimited text or ARFF."""

import os
from array import array
from collections.abc import Collection, Iterator
from itertools import batched, chain, islice
from math import inf
from random import Random
from statistics import multimode
from sys import intern
from typing import NamedTuple

from ..i18n.formatting import escape_text
from ..i18n.messages import Argument, Message
from ..validation import validate_choice
from .arff import is_arff, parse_arff
from .cells import EXCEL_ZERO, normalize_name
from .delimited import (
    DELIMITERS,
    NumberedRow,
    Row,
    create_line_error,
    detect_delimiter,
    is_comment,
    split_rows,
)
from .headers import count_cells, find_header
from .numbers import DecimalHints, find_decimal_separators, is_number, parse_cell
from .table import AmbiguousDataError, Table
from .text_files import FilePath, read_text

MAX_FILE_BYTES, MAX_LINES = 100_000_000, 3_000_000
DECIMAL_SEPARATORS = {"point": ".", "comma": ","}
_SEPARATOR_BY_DELIMITER = {",": ".", ";": ","}
_ORANGE_TYPES = {"c", "d", "s", "continuous", "discrete", "string", "time"}


class ReadOptions(NamedTuple):
    """The arguments of `read_csv`, and two more that the commands set."""

    encoding: str = "utf-8"
    header: bool | None = None
    decimal: str | None = None  # a key of DECIMAL_SEPARATORS
    case: str | None = None  # "keep" or "merge" labels that differ only in case
    expected_names: Collection[str] = ()  # A row that has any of these is the header.
    max_cells: int | None = None  # A larger file is sampled.


def read_csv(
    path: FilePath,
    encoding: str = "utf-8",
    header: bool | None = None,
    decimal: str | None = None,
    case: str | None = None,
) -> Table:
    """Read a table. `header`, `decimal` and `case` resolve ambiguities: see docs/tables.md."""
    return read_table(path, ReadOptions(encoding, header, decimal, case))


def read_table(path: FilePath, options: ReadOptions) -> Table:
    """Read the table in the file at `path`."""
    source, example = os.fspath(path), Argument("encoding", "cp1252")
    advice = Message("name its encoding, such as utf-16, as in {example}", example=example)
    if source.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods", ".numbers")):
        advice = Message("open the workbook, and save it as CSV")
    return parse_table(read_text(path, MAX_FILE_BYTES, options.encoding, advice), source, options)


def parse_table(text: str, source: str, options: ReadOptions) -> Table:
    """Parse the table in `text`. `source` is its name in messages."""
    name = escape_text(source)
    if text.count("\n") > MAX_LINES:
        raise ValueError(f"{name} has more than {MAX_LINES:,} lines")
    if is_arff(text):
        names, nominal_columns, rows = parse_arff(text, name)
        table, preamble_line_count = Table(names, [], source), 0
        table.verbatim_columns = nominal_columns  # Each string is a label, even NA or 1.
    else:
        _reject_orange_header(text, name)
        table, preamble_line_count, rows = _parse_header(text, source, options)

    line_count = text.rstrip(f"{DELIMITERS}\n").count("\n") + 1  # Excel may add many empty rows.
    fraction = (options.max_cells or inf) / (line_count * len(table.names))
    if fraction < 1:
        template = "only a random {fraction:.1%} of the file is read ({rows})"
        table.notes.append(Message(template, fraction=fraction, rows=Argument("rows")))
    if skipped_count := preamble_line_count + _append_rows(table, rows, fraction):
        table.notes.append(Message("lines skipped as titles or comments: {n:,}", n=skipped_count))
    if not len(table):
        raise ValueError(Message("{name} has a header but no rows of data", name=name))
    configure_table(table, options)
    return table


def configure_table(table: Table, options: ReadOptions) -> None:
    """Apply the `decimal` and `case` options to `table`."""
    if options.decimal is not None:
        name = validate_choice("decimal separator", options.decimal, DECIMAL_SEPARATORS)
        separator = DECIMAL_SEPARATORS[name]
        table.decimal_hints = table.decimal_hints._replace(explicit=separator)
    table.case = options.case and validate_choice("case", options.case, ("keep", "merge"))


def _parse_header(
    text: str, source: str, options: ReadOptions
) -> tuple[Table, int, Iterator[NumberedRow]]:
    """Return a table with names and no rows, the number of title lines, and the remaining rows."""
    expected_names = set(map(normalize_name, options.expected_names))
    delimiter, escaped_source = detect_delimiter(text, expected_names), escape_text(source)
    rows = split_rows(text, delimiter, escaped_source)
    if not (first_rows := list(islice(rows, 200))):
        raise ValueError(Message("{name} is empty", name=escaped_source))
    sample = [[cell.strip() for cell in row] for _, row in first_rows]
    names, start, is_ambiguous = find_header(sample, options.header, expected_names)
    data_rows, rows = sample[start:], chain(first_rows[start:], rows)
    is_short_header = names and len(names) > len(sample[start - 1])
    if is_short_header and not _has_r_row_names(text, delimiter, data_rows):
        problem = Message("the rows have one more cell: add a name, or quote any comma in a cell")
        raise create_line_error(escaped_source, first_rows[start - 1][0], problem)
    width = max([count_cells(names or data_rows[0]), *multimode(map(count_cells, data_rows))])

    table = Table(_fill_empty_names([*names, *[""] * width][:width]), [], source)
    table.has_header, table.has_row_names = bool(names), names[:1] == [""]
    observed = find_decimal_separators(parse_cell(x) for row in data_rows[:30] for x in row[:30])
    table.decimal_hints = DecimalHints("", observed, _SEPARATOR_BY_DELIMITER.get(delimiter, ""))
    if is_ambiguous:
        template = "line {n} could be column names or data. Is it a header?"
        problem = Message(template, n=first_rows[start - 1][0])
        suggestions = Argument("header", True), Argument("header", False)
        problem = table.prefix_location(None, None, problem)
        table.header_error = AmbiguousDataError(problem, *suggestions)
    elif len(names) > 1 and not all(map(is_number, names)):
        rows = _reject_repeated_header(rows, first_rows[start - 1], escaped_source)
    return table, start - bool(names), rows


def _has_r_row_names(text: str, delimiter: str, rows: list[Row]) -> bool:
    """Return whether each row starts with a row name, which R's write.table gives no header cell.

    By default R quotes them. Otherwise, a number could be a value that a comma has split.
    """
    cells = [row[0] for row in rows]
    are_names = all(cell == str(i) or not is_number(cell) for i, cell in enumerate(cells, 1))
    return f'\n"{cells[0]}"' in text or (delimiter != "," and are_names)


def _reject_orange_header(text: str, source: str) -> None:
    """In the Orange toolkit's format, line 2 has each column's type or labels; line 3, its role."""
    _, types, roles, _ = (line.split("\t") for line in f"{text[:300_000]}\n\n\n".split("\n", 3))
    has_types = all(x.strip() in _ORANGE_TYPES or " " in x for x in types)
    if has_types and _ORANGE_TYPES & {*types[:-1]} and {"", "class", "meta"} & {*roles}:
        problem = "this line and the next hold Orange's types and roles, not data: delete both"
        raise create_line_error(source, 2, problem)


def _reject_repeated_header(
    rows: Iterator[NumberedRow], header: NumberedRow, source: str
) -> Iterator[NumberedRow]:
    for numbered_row in rows:
        if numbered_row[1] == header[1]:
            problem = Message("it repeats the header on line {n}: delete it", n=header[0])
            raise create_line_error(source, numbered_row[0], problem)
        yield numbered_row


def _fill_empty_names(names: list[str]) -> list[str]:
    """Name each unnamed column x1, x2, ... by its position, unless that name is in use."""
    used = set(map(normalize_name, names))
    defaults = [f"column {i}" if f"x{i}" in used else f"x{i}" for i in range(1, len(names) + 1)]
    return [name or default for name, default in zip(names, defaults)]


def _append_rows(table: Table, rows: Iterator[NumberedRow], fraction: float) -> int:
    """Validate `rows`, and add a random `fraction` of them. Return the number of skipped lines."""
    width, line_numbers, skipped_count, rng = len(table.names), array("l"), 0, Random(0)
    error = None  # A line of one cell is a footnote, unless a valid row follows it.
    for batch in batched(rows, 100):  # A small batch fits the CPU cache. Interning saves memory.
        valid_rows = []
        for line, row in batch:
            if len(row) == width or (len(row) > width and not "".join(row[width:]).strip()):
                if error:
                    raise error
                if fraction >= 1 or rng.random() < fraction:
                    line_numbers.append(line)
                    valid_rows.append(row)
                continue
            skipped_count += 1
            if not is_comment(row):
                column = len(row) + 1 if len(row) < width else count_cells(row)
                template = "expected {width} cells, not {n}"
                problem = Message(template, width=width, n=min(len(row), column))
                error = error or create_line_error(escape_text(table.source), line, problem, column)
                if len(row) > 1 or is_number(row[0]):
                    raise error
        for cells, new_cells in zip(table.columns, zip(*valid_rows)):
            if EXCEL_ZERO in new_cells:
                new_cells = tuple("0" if cell == EXCEL_ZERO else cell for cell in new_cells)
            cells += map(intern, map(str.strip, new_cells))
    table.line_numbers = line_numbers
    return skipped_count
