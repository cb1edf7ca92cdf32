"""A class list in CSV. Every row and cell is kept, and is written back in the same dialect."""

import csv
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from ..data.cells import normalize_name
from ..data.text_files import decode_file
from ..i18n.formatting import format_list
from ..i18n.messages import Argument, Message, gettext
from ..serialization.csv_output import escape_formula
from ..validation import validate_integer

# A worksheet's random seed = assignment number * ID_HASH_MODULUS + hash of its owner's ID.
ID_HASH_MODULUS = 10**9
MAX_ROSTER_BYTES, MAX_LISTED_COLUMNS = 10_000_000, 20
DELIMITERS = "\t;,|"  # A tie goes to the earlier one: names and decimals often contain commas.
BOM = "\ufeff"
# It excludes a "Total" row, and placeholders such as "-".
_STUDENT_ID = re.compile(r"(?!total(?:[: ]|$))\W*\w", re.IGNORECASE)
_ID_CHARACTER = re.compile(r"[\d@]")  # A student number or an email has one, and a name has none.
# A student number or an email. A username such as lwu2 could follow one with no digit.
_STUDENT_NUMBER = re.compile(r"(?![a-z]{3}).*\d|.*(\d{3}|@)")
_COLUMN_NAME = re.compile(
    r"(?i)\b(id|name|student|e-?mail|login|username|nombre|apellido|alumn[oa]|estudiante)s?\b"
    r"|_id\b|(?-i:[a-z]I[Dd])\b"
)
_NUMBER_OR_EMAIL = re.compile(r"\s*(\d+|[^\s@]+@[^\s@]+)\s*")
_ID_ARGUMENT = Argument("id_column", "NAME")  # CLI messages display it as a flag and its metavar.


class Roster:
    """The rows of the CSV file at `path`. `id_column` names the IDs' column, by default the first.

    `student_ids` maps each student's row index to the ID, and `row_by_id_hash` its hash back.
    `body_start` is the index of the row after the `header`, which is empty if there is none.
    """

    def __init__(self, path: str, encoding: str = "utf-8", id_column: str | None = None):
        self.encoding = encoding
        advice = Message("save it as CSV in UTF-8, or add {x}", x=Argument("encoding", "NAME"))
        with open(path, "rb") as file:
            self._text = decode_file(file, path, MAX_ROSTER_BYTES, encoding, advice)
        try:
            self.delimiter, self.rows = _parse_csv(self._text.removeprefix(BOM))
            self.header, self.body_start = _find_header(self.rows, id_column)
            self.id_index = 0 if id_column is None else self.find_column(id_column)
            self._validate_row_lengths(is_default_header=id_column is None)
            self.student_ids = self.get_id_cells(self.id_index)
            self._validate_ids(is_default_column=id_column is None)
            self.row_by_id_hash = self._index_students()
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def create_seeds(self, assignment_number: int) -> dict[int, str]:
        """Return the ID of the student who receives each seed."""
        validate_integer("with a roster, the seed", assignment_number, 0, 999_999)
        offset = assignment_number * ID_HASH_MODULUS
        return {
            offset + _hash_id(student_id): student_id for student_id in self.student_ids.values()
        }

    def find_column(self, name: str) -> int:
        """Return the index of the only column that is called `name`."""
        indices = _find_column_indices(self.header, name)
        if len(indices) != 1:
            template = "expected one column named {name!r}, not {n}. The columns are: {names}"
            names = format_list(self.header, MAX_LISTED_COLUMNS)
            raise ValueError(gettext(template, name=name, n=len(indices), names=names))
        return indices[0]

    def get_id_cells(self, index: int) -> dict[int, str]:
        """Return the cells that can be IDs, by row index.

        Rows that repeat the header are skipped.
        """
        return {
            i: cell
            for i, row in enumerate(self.rows[self.body_start :], self.body_start)
            if index < len(row)
            and row != self.header
            and _STUDENT_ID.match(cell := row[index].strip())
        }

    def get_canvas_ids(self) -> dict[int, str]:
        """Return the cells of the column named ID, where Canvas exports its user IDs."""
        return {
            i: x
            for k in _find_column_indices(self.header, "ID")
            for i, x in self.get_id_cells(k).items()
        }

    def detect_decimal_separator(self) -> str:
        """Return the separator of most decimals. Without any, it follows from the delimiter."""
        cells = (cell for row in self.rows for i, cell in enumerate(row) if i != self.id_index)
        counts = Counter(m[1] for x in cells if (m := re.fullmatch(r"-?\d+([.,])\d+", x.strip())))
        return max(",." if self.delimiter == ";" else ".,", key=counts.__getitem__)

    def encode_rows(self, rows: Iterable[Sequence[str]]) -> bytes:
        """Return `rows` with this file's delimiter, line ending, encoding and BOM."""
        output, line_ending = io.StringIO(), re.search(r"\r\n?|\n", self._text)
        output.write(BOM if self._text.startswith(BOM) else "")
        terminator = line_ending[0] if line_ending else "\n"
        writer = csv.writer(output, delimiter=self.delimiter, lineterminator=terminator)
        writer.writerows(map(escape_formula, row) for row in rows)
        return output.getvalue().encode(self.encoding, "backslashreplace")

    def _validate_row_lengths(self, is_default_header: bool) -> None:
        """An extra cell means that cells have shifted, or that a title was taken for the header."""
        start, name_count = self.body_start, 1 + _count_nonempty_cells(self.header[1:])
        for i, row in enumerate(self.rows[start:] if self.header else [], start):
            follows_title = is_default_header and i == start
            follows_title &= _count_nonempty_cells(row) > name_count
            if follows_title or _count_nonempty_cells(row[len(self.header) :]):
                template = (
                    "row {n} has more cells than the header in row {header}. Quote any cell that "
                    "contains {delimiter!r}, or select the header with {argument}"
                )
                fields = {"header": start, "delimiter": self.delimiter, "argument": _ID_ARGUMENT}
                raise ValueError(gettext(template, n=i + 1, **fields))

    def _validate_ids(self, is_default_column: bool) -> None:
        if not self.student_ids:
            raise self._create_id_error(gettext("no row has an ID in the ID column"))
        canvas_rows = self.get_canvas_ids().keys()
        if is_default_column and canvas_rows and canvas_rows != self.student_ids.keys():
            problem = gettext("the first column and the column named ID list different students")
            raise self._create_id_error(problem)
        ids = self.student_ids.values()
        is_row_number = any(re.fullmatch(r"0?1\W?", x) for x in ids)
        is_row_number |= not "".join(self.header[:1]).strip() and all(map(str.isdecimal, ids))
        has_id_name = any(map(_COLUMN_NAME.search, self.header[:1]))
        if is_default_column and is_row_number and self.header[1:] and not has_id_name:
            problem = gettext(
                "the first column numbers the rows, which changes with the class list"
            )
            raise self._create_id_error(problem)

    def _index_students(self) -> dict[int, int]:
        row_by_id_hash: dict[int, int] = {}
        for row, student_id in self.student_ids.items():
            if (other := row_by_id_hash.setdefault(_hash_id(student_id), row)) != row:
                template = (
                    "each row needs an ID of its own, but rows {a} and {b} ({ids}) share a seed"
                )
                ids = f"{self.student_ids[other]!r}, {student_id!r}"
                raise self._create_id_error(gettext(template, a=other + 1, b=row + 1, ids=ids))
        if len(self.header) == 1:  # For one column, version 0.3.0 hashed only a prefix of each ID.
            words = {i: x.split("," if "," in x else None)[0] for i, x in self.student_ids.items()}
            counts = Counter(words.values())
            return {_hash_id(x): row for row, x in words.items() if counts[x] == 1} | row_by_id_hash
        return row_by_id_hash

    def _create_id_error(self, problem: str) -> ValueError:
        """Add to `problem` the columns that have distinct values in at least half of the rows."""
        row_count = sum(map(any, self.rows[self.body_start :]))
        names = [
            repr(name)
            for i, name in enumerate(self.header[:MAX_LISTED_COLUMNS])
            if i != self.id_index
            and (cells := self.get_id_cells(i))
            and len(set(cells.values())) == len(cells) >= row_count // 2
        ]
        if names:
            template = "{problem}. Add {argument}; the usable columns are {names}"
            listed = ", ".join(names)
            problem = gettext(template, problem=problem, argument=_ID_ARGUMENT, names=listed)
        return ValueError(problem)


def _hash_id(student_id: str) -> int:
    return int(hashlib.sha256(student_id.encode()).hexdigest(), 16) % ID_HASH_MODULUS


def _parse_csv(text: str) -> tuple[str, list[list[str]]]:
    """Return the best delimiter, and the rows that it gives."""

    def parse_rows(delimiter: str, strict: bool = False) -> list[list[str]]:
        lines = io.StringIO(text, newline="")
        is_typed = bool(re.search(rf'[{delimiter}] +"[^"{delimiter}\r\n]', text))  # 7, "Wu, Li"
        reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=is_typed)
        rows, line = [], 1
        try:
            for row in reader:
                rows.append(row)
                line = reader.line_num + 1
        except csv.Error:
            template = "the row on line {n} has an unbalanced quote, or a cell that is too long"
            raise ValueError(gettext(template, n=line)) from None
        return rows

    def count_unsplit_rows(delimiter: str) -> int:
        """Footers do not count: they are the unsplit rows at the end, if they are a minority."""
        lengths = [len(row) for row in parse_rows(delimiter) if row]
        footer_count = len(list(takewhile(lambda length: length == 1, reversed(lengths))))
        return lengths.count(1) - (footer_count if 2 * footer_count < len(lengths) else 0)

    delimiter = min([x for x in DELIMITERS if x in text] or ",", key=count_unsplit_rows)
    return delimiter, parse_rows(delimiter, strict=True)


def _find_column_indices(row: Sequence[str], name: str) -> list[int]:
    return [i for i, cell in enumerate(row) if normalize_name(cell) == normalize_name(name)]


def _count_nonempty_cells(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_column_name(cell: str, ids: Sequence[str]) -> bool:
    """Return whether `cell` differs from `ids` by a word such as Name, or by having no digit."""
    if _COLUMN_NAME.search(cell) and not all(map(_COLUMN_NAME.search, ids or [""])):
        return True
    return not _ID_CHARACTER.search(cell) and all(map(_STUDENT_NUMBER.match, ids))


def _find_header(rows: Sequence[list[str]], id_column: str | None) -> tuple[list[str], int]:
    """Return (the header or [], the index of the first row after it).

    The header is the row that contains `id_column`, or else the first row after any title.
    """
    indices = [i for i, row in enumerate(rows) if _count_nonempty_cells(row)]
    if not indices:
        raise ValueError(gettext("it is empty"))
    # A spreadsheet exports a title as one cell, padded with empty cells.
    index = next((i for i in indices if len(rows[i]) == 1 or any(rows[i][1:])), indices[0])
    if id_column is not None:
        index = next((i for i in indices if _find_column_indices(rows[i], id_column)), index)
        return rows[index], index + 1
    first_row, first_cells = rows[index], [rows[i][0].strip() for i in indices if i > index]
    ids = list(filter(_STUDENT_ID.match, first_cells))
    has_header = not (len(first_row[0].split()) == 1 and _ID_CHARACTER.search(first_row[0]))
    skipped_rows = rows[: index + has_header]
    ambiguous = [i for i, x in enumerate(skipped_rows) if any(map(_NUMBER_OR_EMAIL.fullmatch, x))]
    is_above_header = not has_header and any(map(_COLUMN_NAME.fullmatch, ids))  # such as CS101
    if is_above_header or (has_header and not _is_column_name(first_row[0], ids)):
        ambiguous.append(index)
    if ambiguous:
        template = (
            "row {n} ({cells}) could be a title, a header or a student. Name the header's ID "
            "column with {argument}; if there is no header, add one"
        )
        cells = format_list(list(map(repr, rows[ambiguous[0]])), 3)
        raise ValueError(gettext(template, n=ambiguous[0] + 1, cells=cells, argument=_ID_ARGUMENT))
    return first_row if has_header else [], index + has_header
