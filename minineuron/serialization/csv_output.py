"""Format CSV that is safe to open in a spreadsheet and to print on a terminal."""

import re
from collections.abc import Iterable, Sequence

from ..data.numbers import is_number
from ..i18n.formatting import escape_text

# It matches any character other than a letter, a digit, one of `_.,` or a negative number's sign.
# A search is fastest if it starts with one character class.
_NEEDS_ESCAPING = re.compile(r"[^\w.,](?!(?<=-)[0-9.]+(?:,|\Z))")


def format_csv(rows: Iterable[Sequence[object]]) -> str:
    """Return `rows` as comma-separated lines, with formulas and control characters escaped."""
    return "".join(map(_format_row, rows))


def escape_formula(cell: str) -> str:
    """Prefix an apostrophe if a spreadsheet would evaluate `cell`. A single + or - is kept.

    >>> [escape_formula(cell) for cell in ("=1+1", "-A1", "-2,5", "-")]
    ["'=1+1", "'-A1", '-2,5', '-']
    """
    text = cell.strip()
    is_formula = len(text) > 1 and text[0] in "=+-@" and not is_number(text)
    return f"'{cell}" if is_formula else cell


def _format_row(row: Sequence[object]) -> str:
    line = ",".join(map(str, row))
    has_comma_in_cell = line.count(",") >= len(row)
    if has_comma_in_cell or _NEEDS_ESCAPING.search(line):  # Other rows skip this, for speed.
        line = ",".join(map(_format_cell, map(str, row)))
    return line + "\n"


def _format_cell(cell: str) -> str:
    cell = escape_formula("\n".join(map(escape_text, cell.split("\n"))))
    # Some spreadsheets split at semicolons, so those are quoted too.
    return '"' + cell.replace('"', '""') + '"' if any(c in cell for c in ',;"\n') else cell
