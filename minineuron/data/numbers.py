"""Parse numbers with units, currency signs, thousands separators and a decimal point or comma."""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence, Set
from contextlib import suppress
from itertools import batched
from math import nan
from typing import NamedTuple

from ..i18n.formatting import escape_text
from ..i18n.messages import Message
from .cells import ASCII_EQUIVALENTS, MAX_MAGNITUDE, Cell, is_missing_number, parse_float

MAX_NUMERIC_LABELS = 12  # Up to this many distinct numbers in a column may be labels.
AMBIGUOUS_DECIMAL_MESSAGE = Message("could have a decimal or a thousands separator")

_CURRENCY = r"[A-Z]{0,2}[$\xa3\xa5\u20a0-\u20bf]|(?:EUR|USD|GBP|CHF|Rs\.?) "
_NUMBER = re.compile(
    rf"(?P<sign>-)?\+?(?P<prefix>{_CURRENCY})?\s*(?P<minus>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,'\u2019\s]*\d)?\.?)(?P<exponent>[eE][-+]?\d+)?"
    rf"\s*(?P<suffix>{_CURRENCY}|%|[\xb0\xba] ?[CF]?|[^\W\d_]{{1,8}}(?:/[a-z]+)?[23]?\.?)?"
)
# Accounting formats write -$5 as ($5) or $(5), and $0 as $ -.
_ACCOUNTING_NEGATIVE = re.compile(rf"((?:{_CURRENCY})?\s*)\((.+)\)(\s*(?:{_CURRENCY})?)")
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY})\s*-|-\s*({_CURRENCY})")
_DIGITS_TO_NINE = str.maketrans("012345678", "9" * 9)  # It maps 1.234,5 to its format, 9.999,9.
_OTHER_SEPARATOR = {".": ",", ",": "."}
_VALID_DIGITS = {  # by decimal separator: 1,234.5 or 1.234,5
    separator: re.compile(rf"([1-9]\d{{0,2}}([{other}'\u2019\s]\d{{3}})+|\d*)([{separator}]\d*)?")
    for separator, other in _OTHER_SEPARATOR.items()
}
_DECIMAL_POINT = re.compile(r"(?m)\.(?!\d{3}$)|\b0\.|\d{4}\.")  # as in 1.5, 0.125 or 1234.567


class Notation(NamedTuple):
    """The unit and the separators of a column's numbers. A field is empty if none occurs."""

    unit: str = ""
    decimal: str = ""
    thousands: str = ""


class DecimalHints(NamedTuple):
    """A table's evidence for its decimal separator. Any field may be empty."""

    explicit: str = ""  # the `decimal` argument
    observed: Set[str] = frozenset()  # in the cells that are valid with only one separator
    conventional: str = ""  # the separator that usually goes with the file's delimiter
    default: str = ""  # for text that is not from a file


class ParsedCell(NamedTuple):
    """A number's value with each decimal separator.

    `digits` is its mantissa as written. If that is valid with only one decimal separator,
    `separator` is that one, and the two values are equal.
    """

    with_point: float
    with_comma: float
    unit: str = ""
    digits: str = ""
    separator: str = ""


class ParsedColumn(NamedTuple):
    """A column's values, with NaN for a missing one, and the problem of each invalid cell."""

    values: Sequence[float]
    notation: Notation
    problems: dict[Cell, Message]


def parse_cell(cell: Cell) -> ParsedCell | None:
    """Parse a number such as $1,500 or 12,5 kg. Return None if `cell` is not one."""
    if not isinstance(cell, str):
        return None if parse_float(cell) is None else ParsedCell(cell, cell)
    if len(cell) >= 400:
        return None
    if "-" in cell and (zero := _ACCOUNTING_ZERO.fullmatch(cell)):
        cell = f"{zero[1] or zero[2]}0"
    elif "(" in cell and (negative := _ACCOUNTING_NEGATIVE.fullmatch(cell)):
        cell = "-" + "".join(negative.groups())
    match = _NUMBER.fullmatch(cell.translate(ASCII_EQUIVALENTS))
    if not match or (match["sign"] and match["minus"]):
        return None
    digits, sign, values = match["digits"], match["sign"] or match["minus"] or "", {}
    for separator, valid_digits in _VALID_DIGITS.items():
        if valid_digits.fullmatch(digits):
            mantissa = re.sub(rf"[^\d{separator}]", "", digits).replace(",", ".")
            if (value := parse_float(sign + mantissa + (match["exponent"] or ""))) is not None:
                values[separator] = value
    if not values:
        return None
    unit, separators = ((match["prefix"] or "") + (match["suffix"] or "")).strip(), list(values)
    only_separator = separators[0] if len(separators) == 1 else ""
    return ParsedCell(values[separators[0]], values[separators[-1]], unit, digits, only_separator)


def is_number(cell: Cell) -> bool:
    """Return whether `cell` is a number in any supported notation."""
    return _parse_unit(cell) is not None


def _parse_unit(cell: Cell) -> str | None:
    """Return the unit of `cell`: "" for a number without one, and None for other text."""
    if parse_float(cell) is not None:
        return ""
    number = parse_cell(cell)
    return number.unit if number else None


def is_numeric(cells: Sequence[Cell]) -> bool:
    """Return whether a column is meant as numbers, although some cells may be invalid."""
    counts = Counter(cells[:: 1 + len(cells) // 2000])
    units = {cell: _parse_unit(cell) for cell in counts if not is_missing_number(cell)}
    non_numeric_counts = [counts[cell] for cell, unit in units.items() if unit is None]
    may_have_typo = 1 in non_numeric_counts  # Text that occurs once may be a mistyped number.
    if len(units) <= MAX_NUMERIC_LABELS and len(set(units.values())) > 1 and not may_have_typo:
        return False  # These are labels, such as 1st, 2nd, 3rd or 1, 2, 3+.
    return 2 * sum(non_numeric_counts) < sum(counts[cell] for cell in units)


def find_decimal_separators(numbers: Iterable[ParsedCell | None]) -> set[str]:
    """Return the decimal separators of the `numbers` that are valid with only one."""
    return {number.separator for number in numbers if number and number.separator}


def parse_column(
    cells: Sequence[Cell], hints: DecimalHints, known_notation: Notation | None = None
) -> ParsedColumn:
    """Parse a column of numbers.

    `known_notation` is its notation in the training table, if any.
    """
    with suppress(ValueError, OverflowError):  # Most columns hold only floats or float literals.
        values = array("d", map(float, cells))
        text = "\n".join([cell for cell in cells if type(cell) is str])
        is_unambiguous = "." not in text or _DECIMAL_POINT.search(text)
        needs_checks = "_" in text or (known_notation and known_notation.unit == "%")
        if is_unambiguous and not needs_checks and sum(map(abs, values)) <= MAX_MAGNITUDE:
            decimal = "." if any(x % 1 for x in values) else ""
            return ParsedColumn(values, Notation(decimal=decimal), {})

    with_point, with_comma, problems = array("d"), array("d"), {}
    unit = known_notation.unit if known_notation else None
    # After training, the unit may be omitted or differ in case.
    equivalent_units = ("", known_notation.unit.casefold()) if known_notation else ()
    by_format: dict[str, ParsedCell] = {}  # one number for each format
    for batch in batched(cells, 50_000):  # The batch size bounds the memory.
        parsed = dict.fromkeys(batch, ParsedCell(nan, nan))
        for cell in parsed:
            if number := parse_cell(cell):
                parsed[cell] = number
                by_format[number.digits.translate(_DIGITS_TO_NINE) + number.separator] = number
                if number.with_point and unit is None:  # Zero needs no unit.
                    unit = number.unit
                is_equivalent = number.unit.casefold() in equivalent_units
                if number.with_point and number.unit != unit and not is_equivalent:
                    problem = Message("is not in the column's unit: {x}", x=escape_text(unit or ""))
                    problems[cell] = problem if unit else Message("has a unit, unlike other cells")
                elif (
                    unit == "%" != number.unit and type(cell) is str and 0 < number.with_point <= 1
                ):
                    problems[cell] = Message("could be a fraction or a percentage: add the % sign")
            elif not is_missing_number(cell):
                problems[cell] = Message("is not a number")
        with_point.extend([parsed[cell].with_point for cell in batch])
        with_comma.extend([parsed[cell].with_comma for cell in batch])

    numbers = by_format.values()
    separator = _choose_decimal_separator(numbers, hints, known_notation or Notation())
    if not separator:
        candidates = zip(cells, with_point, with_comma)
        problems |= {cell: AMBIGUOUS_DECIMAL_MESSAGE for cell, a, b in candidates if abs(a - b) > 0}
    symbols = _find_symbols(numbers)
    separators = separator, _OTHER_SEPARATOR.get(separator, "")
    notation = Notation(unit or "", *(x if x in symbols else "" for x in separators))
    return ParsedColumn(with_comma if separator == "," else with_point, notation, problems)


def _find_symbols(numbers: Iterable[ParsedCell]) -> set[str]:
    return set(".,").intersection("".join(number.digits for number in numbers))


def _choose_decimal_separator(
    numbers: Collection[ParsedCell], hints: DecimalHints, known_notation: Notation
) -> str:
    """Return the decimal separator for those `numbers` that are like 1.234, or "" if ambiguous."""
    symbols = _find_symbols(x for x in numbers if not x.separator)
    # For 1.234, a cell such as 1.5 or 1.234,5 is proof. 2,5 is not, because it may be a typo.
    proven = find_decimal_separators(x for x in numbers if symbols <= set(x.digits))
    if len(proven) == 1 or hints.explicit:
        return proven.pop() if len(proven) == 1 else hints.explicit
    observed = find_decimal_separators(numbers).union(hints.observed)
    _, decimal, thousands = known_notation
    if separator := decimal or _OTHER_SEPARATOR.get(thousands):
        return separator if (observed or symbols - {thousands}) <= {separator} else ""
    if not observed:
        return hints.default
    separator, *others = observed.union(hints.conventional)
    # Without the delimiter's support, the result must have one precision, unlike 850 and 1.2.
    precisions = {len(x.digits.partition(separator)[2]) for x in numbers}
    is_supported = hints.conventional or hints.default or len(precisions) == 1
    return separator if is_supported and not others else ""
