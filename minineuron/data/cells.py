"""The meaning of one cell: a number, a label, a date or a missing value."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from ..i18n.formatting import escape_text
lazy from ..validation import is_boolean

type Cell = str | float  # Text as it was written, or an int or a float, which is never parsed.

MAX_MAGNITUDE = 1e100  # Squares and sums of such numbers still fit in a float.
EXCEL_ZERO = "-   "  # Excel's Comma Style writes 0 as a dash with exactly this padding.
# Unicode minus signs and period.
ASCII_EQUIVALENTS = str.maketrans("\u2212\u2013\uff0d\uff0e", "---.")

# An NA string denotes a missing value.
CATEGORICAL_NA_STRINGS = {"", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "missing"}
# In a column of labels, "na" and "NA" are missing values, but "Na" may be sodium.
_CATEGORICAL_NA_SPELLINGS = {
    "NaN",
    *CATEGORICAL_NA_STRINGS,
    *map(str.upper, CATEGORICAL_NA_STRINGS),
}
_NA_SYMBOLS = {*"-.*_\u2013\u2014", "--", "---", "..", "..."}
_NA_WORDS = {"none", "nil", "unknown", "nd", "n/d", "s/d"}  # Spanish: no disponible, sin datos
_NUMERIC_NA_STRINGS = CATEGORICAL_NA_STRINGS | _NA_SYMBOLS | _NA_WORDS
_SPREADSHEET_ERROR = re.compile(r"(?i)#(N/?[ADV]|[\xa1\xbf]?[^\W\d][\w/]*[!?])|Err:\d{3}")

_MONTH = "(jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*"
_YEAR, _DAY = r"(1[6-9]|20)\d\d", r"(0?[1-9]|[12]\d|3[01])"
DATE_PATTERN = (
    rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?!\d).*|{_YEAR}[-/ ]?q[1-4]|{_YEAR}[-/]\d\d?"
    rf"|\d\d?/{_YEAR}|{_YEAR}(0[1-9]|1[0-2])[0-3]\d|\d\d?:\d\d.*"
    rf"|(\w+,? )?({_DAY}\w*[-/. ]+(de )?{_MONTH}\b|{_MONTH}[-/., ]+\d).*"
)


def convert_to_cell(value: Any) -> Cell:
    """Return a number of any type as an int or a float, None and NaN as "", and others as text."""
    if type(value) not in (int, float):
        if isinstance(value, str) or is_boolean(value) or not hasattr(value, "__float__"):
            text = "" if value is None else str(value).lstrip()
            return "0" if text == EXCEL_ZERO else text.rstrip()
        value = int(value) if hasattr(value, "__index__") else float(value)
    return value if value == value else ""


@lru_cache(maxsize=20_000)  # Rows that are dicts or named tuples repeat every name.
def normalize_name(text: str) -> str:
    """Return the form in which names compare: casefolded, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def parse_float(cell: Cell) -> float | None:
    """Return the value of an int, a float or a Python float literal, up to MAX_MAGNITUDE."""
    if not isinstance(cell, str):
        return float(cell) if abs(cell) <= MAX_MAGNITUDE else None
    try:
        number = float(cell if cell.isascii() else cell.translate(ASCII_EQUIVALENTS))
    except ValueError:
        return None
    return number if abs(number) <= MAX_MAGNITUDE and "_" not in cell else None


def is_missing_label(cell: Cell) -> bool:
    """Return whether `cell` is a missing value in a column of labels."""
    return cell in _CATEGORICAL_NA_SPELLINGS or bool(_SPREADSHEET_ERROR.fullmatch(str(cell)))


def is_missing_number(cell: Cell) -> bool:
    """Return whether `cell` is a missing value in a column of numbers."""
    return str(cell).lower() in _NUMERIC_NA_STRINGS or is_missing_label(cell)


def quote_text(cell: Cell) -> str:
    """Return `cell` for a message: truncated to 40 characters, escaped and quoted."""
    text = str(cell)
    return f"'{escape_text(text if len(text) <= 40 else text[:37] + '...')}'"
